import type { VNode } from "preact";
import { parentOf } from "../../canvas/scene";
import { useModelKind } from "../../kinds/models";
import { roleOf } from "../../kinds/roles";
import { Button, IconButton } from "../../ui/Button";
import { plural } from "../../ui/numerals";
import { useBench } from "../bench";
import { ArcRules } from "../learnt/LearntBar";
import { addLaggedArc, copy, deleteSelection, paste } from "./actions";

/** What can be done with the selection. Every button here also has a key or a gesture. */
export function SelectionBar(): VNode | null {
  const bench = useBench();
  const [names, link, linking] = [bench.selected.value, bench.selectedLink.value, bench.linking.value];
  const kind = useModelKind();
  if (linking && !linking.point) {
    return (
      <div class="jt-selection jt-overlay" role="status">
        <span class="jt-hint jt-clipped">
          Choose the variable that {bench.title(linking.source)} links to, or press Escape.
        </span>
      </div>
    );
  }
  const drawn = bench.lastDrawn.value;
  if (drawn && kind.takesTime && bench.notice.value?.path.length) {
    return (
      <div class="jt-selection jt-overlay">
        <span class="jt-hint jt-clipped">That arc would close a cycle.</span>
        <Button onClick={() => addLaggedArc(bench, drawn.source, drawn.target)}>
          Draw it from the previous step
        </Button>
      </div>
    );
  }
  const [name] = names.length === 1 ? names : [];
  const isCentre = name === bench.trail.centre.value && !bench.isListed.value;
  const focusButton = name !== undefined && (
    <Button
      hint="Show it among its neighbours (F)"
      isPressed={isCentre}
      onClick={() => (isCentre ? bench.showInNetwork(name) : bench.focusOn(name))}
    >
      Focus
    </Button>
  );
  if (!bench.canEdit.value) {
    if (name === undefined) return null;
    // A finger cannot hover, so the monitor's own buttons are out of its reach.
    const { opener } = roleOf(bench.box(name));
    return (
      <div class="jt-selection jt-overlay">
        {focusButton}
        {!bench.only && opener && <Button onClick={() => bench.inspect(name, opener[1])}>{opener[0]}</Button>}
      </div>
    );
  }
  if (!names.length && !link) return null;

  const duplicate = (): void => {
    copy(bench);
    paste(bench);
  };
  const what = link
    ? `${bench.title(parentOf(link))} ${kind.link[1]} ${bench.title(link.target)}`
    : names.length > 1
      ? plural(names.length, "variable")
      : bench.title(names[0] as string);
  return (
    <div class="jt-selection jt-overlay">
      <span class="jt-hint jt-clipped">{what}</span>
      {link && <ArcRules link={link} />}
      {focusButton}
      {name !== undefined && !bench.only && (
        <Button onClick={() => bench.inspect(name, "table")}>Edit</Button>
      )}
      <kind.SelectionTools link={link} names={names} />
      {!link && <IconButton icon="copy" label="Duplicate" onClick={duplicate} />}
      <IconButton icon="trash" label="Delete" onClick={() => deleteSelection(bench)} />
    </div>
  );
}
