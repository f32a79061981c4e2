import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { linkId } from "../../canvas/scene";
import { Button, LinkButton } from "../../ui/Button";
import { Select } from "../../ui/fields";
import { Table } from "../../ui/Table";
import { Remark } from "../analysis/Result";
import { useBench } from "../bench";
import { LEARNING } from "../files/LearnFromData";
import { pickTable } from "../files/LoadTable";
import { type Arc, type Rule, strengthText, useArcs } from "./arcs";

const RULES: [Rule, string][] = [
  ["free", "Free"],
  ["pinned", "Pinned"],
  ["forbidden", "Forbidden"],
  ["forbidden one way", "Not this way"],
];

/** A table of the learnt arcs. Those with a rule at the last search come first, then the rest from the weakest. */
export function ArcList(): VNode {
  const bench = useBench();
  const origin = bench.kernel.trait("_origin").value;
  const arcs = useArcs();
  // A row does not move when it is given a rule.
  const ruled = useMemo(
    () => new Set([...arcs].flatMap(([id, { rule }]) => (rule === "free" ? [] : [id]))),
    [origin?.search],
  );
  if (!origin) {
    return (
      <div class="jt-strip">
        <span class="jt-hint">Arcs have a strength once they are learnt from a table.</span>
        {bench.canEdit.value && <Button onClick={() => pickTable(bench, LEARNING)}>Learn from data…</Button>}
      </div>
    );
  }
  const rank = (arc: Arc): number => (ruled.has(linkId(arc)) ? -1 : arc.isGiven ? 2 : (arc.strength ?? 0));
  const listed = [...arcs.values()].sort((a, b) => rank(a) - rank(b));
  return (
    <div class="jt-scroller jt-result">
      <Remark>
        Strength is the share of resamples of {origin.source} that support the arc. The data cannot tell the
        direction of ⇢. {origin.hasNewRules && <b>Learn again to apply your rules.</b>}
      </Remark>
      <Table label="Arcs" headings={["Arc", "Strength", "Rule"]}>
        {listed.map((arc) => (
          <ArcRow key={linkId(arc)} arc={arc} />
        ))}
      </Table>
    </div>
  );
}

function ArcRow({ arc }: { arc: Arc }): VNode {
  const bench = useBench();
  const { source, target } = arc;
  const [from, to] = [bench.title(source), bench.title(target)];
  const share = arc.isGiven ? 0 : (arc.strength ?? 0);
  const isUnstated = bench.network.value.unstatedArcs.some(([a, b]) => a === source && b === target);
  const chosen = bench.selectedLink.value;
  const show = (): void => {
    bench.select(
      [],
      bench.network.value.links.find((link) => linkId(link) === linkId(arc)),
    );
    bench.camera.reveal([source, target].flatMap((name) => bench.box(name) ?? []));
  };
  return (
    <tr
      class={chosen && linkId(chosen) === linkId(arc) ? "is-chosen" : ""}
      onPointerEnter={() => bench.hover([source, target])}
      onPointerLeave={() => bench.hover([])}
    >
      <td>
        <LinkButton onClick={show}>
          {from} {isUnstated ? "⇢" : "→"} {to}
        </LinkButton>
      </td>
      <td class="jt-number jt-share" style={{ "--jt-share": `${100 * share}%` }}>
        {strengthText(arc)}
      </td>
      <td class="jt-number">
        <Select
          label={`Rule for ${from} → ${to}`}
          choices={RULES}
          value={arc.rule}
          isDisabled={!bench.canEdit.value}
          onChoose={(rule) => bench.kernel.do("rule_on_arc", { source, target, rule })}
        />
      </td>
    </tr>
  );
}
