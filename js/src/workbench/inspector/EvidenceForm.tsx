import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { ShownFinding } from "#messages";
import type { Box } from "../../canvas/scene";
import { useModelKind } from "../../kinds/models";
import { Button } from "../../ui/Button";
import { FieldsForm, Input, Tick, useDomId } from "../../ui/fields";
import { short } from "../../ui/numerals";
import { type Bench, useAnswer, useBench } from "../bench";
import { intervene } from "../causes";
import { NumberForm } from "../network/NumberForm";

type Kind = Exclude<ShownFinding["kind"], "observed">;

const KINDS: Record<Kind, [title: string, meaning: string]> = {
  "ruled out": ["Rule states out", "The variable is known not to be in the ticked states."],
  likelihood: [
    "Likelihood",
    "How likely an unreliable report is under each state. Only ratios count, and the prior still matters.",
  ],
  "target marginal": [
    "Target marginal",
    "The variable ends with exactly these probabilities, whatever else is found (Jeffrey's rule).",
  ],
  intervened: [
    "Intervene",
    "Force the variable into a state. Its incoming arcs are cut, so its causes learn nothing.",
  ],
};

/** The inspector's Evidence tab: a typed value, states ruled out, soft evidence or an intervention. */
export function EvidenceForm({ box }: { box: Box }): VNode {
  const bench = useBench();
  const group = useDomId();
  const [name, states] = [box.id, box.states ?? []];
  const finding = bench.findings.value.get(name);
  const isTyped = (other: Kind): unknown => typedWeights(bench, name, other, states).peek();
  const all = Object.keys(KINDS) as Kind[];
  const [kind, setKind] = useState<Kind>(
    all.find(isTyped) ?? (finding && finding.kind !== "observed" ? finding.kind : "ruled out"),
  );
  const weights = finding?.kind === kind ? finding.weights : undefined;
  const time = bench.time.value;
  const lacking = [!useModelKind().takesInterventions && "intervened", time && "target marginal"];
  const kinds = all.filter((other) => !lacking.includes(other));

  const { value: values } = useAnswer("read_values", { name }, bench.network.value);
  const current = finding && (
    <div class="jt-item jt-current">
      <span>Now: {finding.text}</span>
      <Button onClick={() => bench.kernel.do("retract", { name })}>Retract</Button>
    </div>
  );
  const isNumber = values && values.kind !== "words";

  return (
    <div class="jt-form jt-scroller">
      {time && <p class="jt-hint">A finding is for step {time.step}. An intervention holds at every step.</p>}
      {isNumber && <NumberForm name={name} unit={values.unit} isForced={kind === "intervened"} />}
      {isNumber && current}
      <div role="radiogroup" aria-label="Kind of evidence" class="jt-choices">
        {kinds.map((other) => (
          <Tick key={other} group={group} isOn={other === kind} onChange={() => setKind(other)}>
            {KINDS[other][0]}
          </Tick>
        ))}
      </div>
      <p class="jt-hint">{KINDS[kind][1]}</p>
      {kind === "ruled out" &&
        states.map((state, index) => (
          <Tick
            key={state}
            isOn={weights?.[index] === 0}
            onChange={() => bench.kernel.do("toggle_ruled_out", { name, state })}
          >
            {state}
          </Tick>
        ))}
      {kind === "intervened" && (
        <div class="jt-choices">
          {states.map((state, index) => (
            <Button
              key={state}
              isPressed={weights?.[index] === 1}
              onClick={() => intervene(bench, name, () => bench.kernel.do("intervene", { name, state }))}
            >
              Force {state}
            </Button>
          ))}
        </div>
      )}
      {(kind === "likelihood" || kind === "target marginal") && (
        <Numbers key={kind} name={name} states={states} kind={kind} weights={weights} />
      )}
      {!isNumber && current}
      {time && bench.kernel.offers("paste_series") && <Series key={name} name={name} />}
    </div>
  );
}

function Series({ name }: { name: string }): VNode {
  const bench = useBench();
  const typed = bench.renames.typed<string>(name, "series");
  const apply = async (): Promise<void> => {
    const text = typed.value ?? "";
    const { error } = await bench.kernel.do("paste_series", { name, text });
    if (error === undefined && typed.peek() === text) typed.value = null;
  };
  return (
    <FieldsForm button="Observe the series" onSubmit={apply}>
      <label>
        <span>Series</span>
        <textarea
          class="jt-field"
          rows={4}
          placeholder="Paste a column: a line for each step from 0, and an empty one for a gap."
          value={typed.value ?? ""}
          onInput={(event) => {
            typed.value = event.currentTarget.value;
          }}
        />
      </label>
    </FieldsForm>
  );
}

interface NumbersProps {
  name: string;
  states: string[];
  kind: "likelihood" | "target marginal";
  weights?: number[];
}

function typedWeights(bench: Bench, name: string, kind: Kind, states: string[]): Signal<string[] | null> {
  return bench.renames.typed(name, JSON.stringify([kind, states]));
}

function Numbers({ name, states, kind, weights }: NumbersProps): VNode {
  const bench = useBench();
  const isMarginal = kind === "target marginal";
  const start = weights ?? (isMarginal ? bench.part(bench.beliefs.peek(), name) : []);
  const fresh = (): string[] => states.map((_, index) => short(start[index] ?? 1, weights ? 12 : 4));
  const typed = typedWeights(bench, name, kind, states);
  const untouched = useMemo(fresh, [String(weights)]);
  const texts = typed.value ?? untouched;
  const apply = async (): Promise<void> => {
    const { error } = await bench.kernel.do("set_soft_finding", {
      name,
      kind: isMarginal ? "marginal" : "likelihood",
      texts: states.map((state, index) => [state, texts[index] ?? ""]),
    });
    if (error === undefined && typed.peek() === texts) typed.value = null;
  };
  return (
    <FieldsForm button="Apply" onSubmit={apply}>
      {states.map((state, index) => (
        <label key={state}>
          <span>{state}</span>
          <Input
            inputMode="decimal"
            value={texts[index]}
            onType={(value) => {
              typed.value = texts.with(index, value);
            }}
          />
        </label>
      ))}
    </FieldsForm>
  );
}
