import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { PaneMessages } from "#messages";
import { linkId } from "../../canvas/scene";
import type { Arguments } from "../../kernel/messages";
import { useModelKind } from "../../kinds/models";
import { Button } from "../../ui/Button";
import { named, Select } from "../../ui/fields";
import { Described } from "../analysis/Described";
import { Remark } from "../analysis/Result";
import { NO_TARGET, TargetChoice, useTarget } from "../analysis/Target";
import { useAnswer, useBench } from "../bench";
import { pickTable } from "../files/LoadTable";

type Redone = Arguments<PaneMessages, "check_predictions">["redone"];

const TESTS = { everything: "Cross-validate", tables: "Keep the arcs", nothing: "Test as it is" };
const NO_TABLE = "No table is loaded. Choose one with a column for each variable, named after it.";

/** The question of how well the network predicts a target, in the rows of a table. */
export function Predictions(): VNode {
  const bench = useBench();
  const origin = bench.kernel.trait("_origin").value;
  // Typing a case selects and pins other variables, which must not change what a classifier is scored on.
  const [chosen, choose] = useState<{ name: string; search?: number } | null>(null);
  const wantedTarget = chosen && chosen.search === origin?.search ? chosen.name : origin?.target;
  const shared = useTarget();
  const target = origin?.target ? (bench.box(wantedTarget ?? undefined) ?? bench.box(origin.target)) : shared;
  const [wanted, setRedone] = useState<Redone>("everything");
  const [counts, setCounts] = useState<string | null>(null);
  const [groups, setGroups] = useState<string | null>(null);
  const [attempt, setAttempt] = useState(0);
  const { network } = bench;
  const { canRefit } = useModelKind();
  const redone = canRefit ? wanted : "nothing";
  const refits = redone !== "nothing";
  // Cross-validation is slow, and neither findings nor positions bear on it.
  const shape = useMemo(
    () => [
      network.value.boxes.map(({ id, lines, states }) => [id, lines, states]),
      network.value.links.map(linkId),
    ],
    [network.value],
  );
  const numbers = refits ? bench.priors.value : bench.kernel.revision.value;
  const rules = [origin?.search, origin?.hasNewRules, origin?.hasOtherTables];
  const version = useMemo(() => ({}), [JSON.stringify([shape, rules]), numbers, attempt]);
  const answer = useAnswer(
    "check_predictions",
    target ? { target: target.id, redone, counts, groups } : null,
    version,
  );

  const askAnew = (): void => {
    setCounts(null);
    setGroups(null);
    setAttempt((attempt) => attempt + 1);
  };
  const pick = (): void => pickTable(bench, { purpose: "validation", onLoad: askAnew });
  const { source, upload, likeCounts = [], likeGroups = [] } = answer.value ?? {};
  const tests = (Object.keys(TESTS) as Redone[]).filter(
    (test) => ({ everything: canRefit, tables: origin, nothing: true })[test],
  );
  const countings = ["", ...likeCounts];
  return (
    <>
      <div class="jt-strip">
        <TargetChoice target={target} onChoose={(name) => choose({ name, search: origin?.search })} />
        <Select
          label="Kind of test"
          choices={named(tests, (test) => TESTS[test])}
          value={redone === "tables" && !origin ? "everything" : redone}
          onChoose={setRedone}
        />
      </div>
      {!target || answer.value === null ? (
        <Remark>{target ? NO_TABLE : NO_TARGET}</Remark>
      ) : (
        <Described answer={{ ...answer, value: answer.value?.description }} />
      )}
      <div class="jt-strip is-foot">
        {source && <span class="jt-hint">Rows of {source}</span>}
        {likeCounts.length > 0 && (
          <Select
            label="What a row stands for"
            prompt="Choose…"
            choices={countings.map((name, n) => [n, name ? `As many cases as in ${name}` : "One case each"])}
            value={counts === null ? null : countings.indexOf(counts)}
            onChoose={(n) => setCounts(countings[n] ?? "")}
          />
        )}
        {refits && likeGroups.length > 0 && (
          <Select
            label="Rows that stay in one fold"
            choices={named(["", ...likeGroups], (name) =>
              name ? `Group by ${name}` : "Group rows automatically",
            )}
            value={groups}
            onChoose={(name) => setGroups(name || null)}
          />
        )}
        {answer.error && <Button onClick={askAnew}>Try again</Button>}
        <Button isPrimary={answer.value === null} onClick={pick}>
          {source ? "Another table…" : "Choose a table…"}
        </Button>
        {origin && upload != null && (
          <Button onClick={() => bench.kernel.ask("forget_table", { number: upload }).then(askAnew)}>
            Back to {origin.source}
          </Button>
        )}
      </div>
    </>
  );
}
