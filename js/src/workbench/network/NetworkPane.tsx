import { computed, type ReadonlySignal, useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useCallback, useLayoutEffect, useMemo } from "preact/hooks";
import { Canvas } from "../../canvas/Canvas";
import type { StyledLink } from "../../canvas/elements";
import { type Box, type Link, linkId, withMoves } from "../../canvas/scene";
import { STARTERS, useModelKind } from "../../kinds/models";
import { Button, LinkButton } from "../../ui/Button";
import { markedLook, paintedTags } from "../analysis/marks";
import { type Bench, useBench } from "../bench";
import { LEARNING } from "../files/LearnFromData";
import { pickTable } from "../files/LoadTable";
import { classesOf, strengthText, useArcs } from "../learnt/arcs";
import { LearntBar } from "../learnt/LearntBar";
import { addVariable, choose, onNetworkKey, typeSketch } from "./actions";
import { Monitor } from "./Monitor";
import { monitorPainter } from "./monitor-painter";
import { SelectionBar } from "./SelectionBar";
import { SketchField } from "./SketchField";

const EXAMPLES = [
  ["asia", "Chest clinic"],
  ["burglary", "Burglar alarm"],
  ["student", "Student"],
  ["oil_wildcatter", "Oil drilling"],
] as const;

const card = (box: Box): VNode => <Monitor box={box} />;

/** The canvas on which the network is shown and drawn. */
export function NetworkPane(): VNode {
  const bench = useBench();
  const { camera } = bench;
  const [picture, dragged] = [bench.network.value, bench.dragged.value];
  const arcs = useArcs();
  const styled = useMemo(() => {
    const unstated = new Set(picture.unstatedArcs.map(([source, target]) => linkId({ source, target })));
    const style = (link: Link): StyledLink => {
      const arc = arcs.get(linkId(link));
      const classes = `${arc ? classesOf(arc) : ""} ${unstated.has(linkId(link)) ? "undirected" : ""}`;
      return { ...link, classes, caption: arc && strengthText(arc) };
    };
    return arcs.size || unstated.size ? { ...picture, links: picture.links.map(style) } : picture;
  }, [picture, arcs]);
  const scene = useMemo(() => (dragged ? withMoves(styled, dragged) : styled), [styled, dragged]);
  // Edits leave the view where it is, and so does a visit to the list.
  useLayoutEffect(() => {
    if (bench.fittedLayout !== picture.layoutNumber) camera.fit(picture);
    bench.fittedLayout = picture.layoutNumber;
  }, [bench, picture.layoutNumber]);
  useLayoutEffect(() => camera.remember(picture), [camera, picture]);

  const [chosen, selected, path] = [bench.selectedLink.value, bench.selected.value, bench.notice.value?.path];
  // Undo or a new search may take the selected link away.
  useLayoutEffect(() => {
    if (chosen && !picture.links.some((link) => linkId(link) === linkId(chosen)))
      bench.selectedLink.value = null;
  }, [picture]);
  const marks = bench.marks.value;
  const look = useCallback(
    (link: Link): string => {
      if (!link.lag && path?.some((name, index) => name === link.source && path[index + 1] === link.target))
        return "marked";
      if (chosen && linkId(chosen) === linkId(link)) return "chosen";
      const isOwn = selected.length === 1 && (selected[0] === link.source || selected[0] === link.target);
      return markedLook(marks, link) || (isOwn ? "lit" : "");
    },
    [chosen, selected, path, marks],
  );
  const paint = useMemo(() => monitorPainter(bench), [bench]);
  const wanted = useMemo(() => wantedOpen(bench), [bench]);
  const notes = useComputed(() => new Map([...bench.lastMoves.value, ...paintedTags(bench.marks.value)]));
  const typedIn = useComputed(() => [bench.renaming.value, bench.asked.value]);

  return (
    <>
      <Canvas
        label="Network"
        scene={scene}
        camera={camera}
        card={card}
        paint={paint}
        wantedOpen={wanted}
        typedIn={typedIn}
        notes={notes}
        look={look}
        overlay={<LinkPreview />}
        onKey={(event) => onNetworkKey(bench, event)}
        onDoubleClick={(point) => bench.canEdit.value && addVariable(bench, point)}
        onBoxSelect={(boxes) => bench.select([...new Set([...selected, ...boxes.map(({ id }) => id)])])}
        onTap={({ box, link }, event) => {
          if (box) return choose(bench, box.id, event.shiftKey);
          bench.linking.value = null;
          bench.select([], bench.canEdit.value ? link : null);
        }}
      >
        {picture.boxes.length === 0 && <Welcome />}
        {bench.only && <SelectionBar />}
        {bench.sketch.value !== null && bench.canEdit.value && <SketchField />}
      </Canvas>
      <LearntBar />
    </>
  );
}

function LinkPreview(): VNode | null {
  const bench = useBench();
  const { source, point } = bench.linking.value ?? {};
  const box = bench.box(source);
  return box && point ? (
    <svg class="jt-preview" aria-hidden="true">
      <line x1={box.x} y1={box.y + box.height / 2} x2={point.x} y2={point.y} />
      <circle cx={point.x} cy={point.y} r={4} />
    </svg>
  ) : null;
}

function Welcome(): VNode {
  const bench = useBench();
  const current = useModelKind();
  if (!bench.editable.value) return <div class="jt-welcome jt-vbox">This network has no variables.</div>;
  return (
    <>
      <div class="jt-welcome jt-vbox">
        <strong>Double-click anywhere to add a variable</strong>
        <span>Then drag from the handle below it to another, to draw {current.link[0]}.</span>
        <span>
          Or paste or <LinkButton onClick={() => typeSketch(bench, "")}>type a line</LinkButton> such as{" "}
          <code>{current.sketch}</code>.
        </span>
        <span>
          Or drop a table here, to{" "}
          <LinkButton onClick={() => pickTable(bench, LEARNING)}>learn from data</LinkButton>.
        </span>
        <span class="jt-examples jt-choices">
          Examples:
          {EXAMPLES.map(([name, title]) => (
            <LinkButton key={name} onClick={() => bench.kernel.do("open_example", { name })}>
              {title}
            </LinkButton>
          ))}
        </span>
      </div>
      <div class="jt-selection jt-overlay">
        {STARTERS.map(({ key, title, kind }) => (
          <Button
            key={key}
            isPressed={kind === current}
            onClick={() => bench.kernel.do("start_network", { kind: key })}
          >
            {title}
          </Button>
        ))}
      </div>
    </>
  );
}

/** The variables whose monitors should be open from afar, the most wanted first. */
function wantedOpen({ selected, pinned, findings }: Bench): ReadonlySignal<string[]> {
  return computed(() => [
    // Several are selected to be moved or copied, and not to be read.
    ...(selected.value.length === 1 ? selected.value : []),
    ...pinned.value.toReversed(),
    ...[...findings.value.keys()].reverse(),
  ]);
}
