import type { VNode } from "preact";
import { Button, LinkButton } from "../ui/Button";
import { useAnswer, useBench } from "./bench";

/** The panel below a network that is too large for its tree: why, what stands in, and the other methods. */
export function Fallbacks(): VNode {
  const bench = useBench();
  const { problem, fallback, approximation, answered } = bench.status.value;
  const { value: offer } = useAnswer("list_fallbacks", {});
  const choice = (name: string, hint: string, isDisabled = false): VNode => (
    <Button
      key={name}
      isPressed={name === fallback}
      isDisabled={isDisabled}
      hint={hint}
      onClick={() => bench.kernel.do("choose_fallback", { fallback: name === fallback ? null : name })}
    >
      {name}
    </Button>
  );
  const total = bench.network.value.boxes.length;
  const partly = answered
    ? `Exact for ${answered} of ${total} variables; the others are too costly.`
    : "No answer.";
  const isDoubtful = problem !== null || approximation?.isConverged === false;
  return (
    <div class={`jt-fallbacks jt-form ${isDoubtful ? "is-doubtful" : ""}`}>
      <p role="alert">
        <b>{problem ? partly : (approximation?.summary ?? "Exact, by conditioning.")}</b> {problem}
        {approximation?.hasErrors && " Error bars span two standard errors each way."}
      </p>
      {offer && (
        <div class="jt-choices">
          <span>Exact:</span>
          {choice("conditioning", offer.conditioning, !offer.canCondition && fallback !== "conditioning")}
          <span class="jt-hint">{offer.conditioning}</span>
          <LinkButton onClick={() => bench.select(offer.worstClique)}>
            Show the worst clique ({offer.worstCells} cells)
          </LinkButton>
        </div>
      )}
      {offer && (
        <div class="jt-choices">
          <span>Approximate:</span>
          {offer.methods.map(([name, description]) => choice(name, description))}
        </div>
      )}
    </div>
  );
}
