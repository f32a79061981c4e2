import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { PaneMessages } from "#messages";
import { boundsOf } from "../canvas/scene";
import type { Kernel } from "../kernel/kernel";
import { Frame } from "../ui/Frame";
import { Bench, BenchContext, useBench } from "./bench";
import { ErrorBarLegend } from "./ErrorBars";
import { Fallbacks } from "./Fallbacks";
import { acceptDrops } from "./files/FileMenu";
import { FocusView } from "./focus/FocusView";
import { Help } from "./Help";
import { LessonCover } from "./LessonCover";
import { MonitorList } from "./list/MonitorList";
import { followMoves } from "./moves";
import { Notes } from "./Notes";
import { NetworkPane } from "./network/NetworkPane";
import { SidePane } from "./SidePane";
import { StatusLine } from "./StatusLine";
import { followWithPicture } from "./saved-picture";
import { StructureView } from "./structure/StructurePane";
import { TimeRow } from "./TimeRow";
import { Toolbar } from "./Toolbar";

const HEIGHTS = { least: 340, empty: 480, usual: 520, most: 760 };
// JupyterLab's bars, the workbench's own, and a cell of three lines above it.
const AROUND_THE_PICTURE = 290;

/** A workbench: its toolbar, the network, the side pane and the status line. */
export function workbenchOn(kernel: Kernel<PaneMessages>, bench = new Bench(kernel)): VNode {
  return (
    <BenchContext.Provider value={bench}>
      <Workbench />
    </BenchContext.Provider>
  );
}

function Workbench(): VNode {
  const bench = useBench();
  const { kernel, only, isTooLarge } = bench;
  const lesson = kernel.trait("_lesson").value;
  const [renewPicture] = useState(() => followWithPicture(kernel));
  useLayoutEffect(() => followMoves(bench), [bench]);
  useLayoutEffect(() => bench.followRenames(), [bench]);
  useLayoutEffect(() => acceptDrops(bench), [bench]);
  return (
    <Frame
      beforeSave={kernel.transport.host?.document ? () => caughtUp(kernel) : renewPicture}
      height={useHeight(bench)}
      onKey={(event) => !lesson && onShortcut(bench, event)}
    >
      {lesson && <LessonCover key={lesson.reference} {...lesson} />}
      <div
        class="jt-cover"
        hidden={Boolean(lesson)}
        onPointerLeave={renewPicture}
        onKeyDownCapture={(event) => bench.keys.catchKey(event)}
        onPasteCapture={(event) => bench.keys.catchPaste(event)}
      >
        {!only && <Toolbar />}
        <div class="jt-body">
          <div class="jt-column jt-main" ref={bench.mainColumn}>
            <MainPane />
            {/* What comes and goes stands below the picture, whose top then never moves. */}
            <Notes />
            {bench.hasErrorBars.value && <ErrorBarLegend />}
            {isTooLarge.value && <Fallbacks />}
          </div>
          {!only && <SidePane />}
        </div>
        <TimeRow />
        <StatusLine />
      </div>
      {bench.dialog.value}
    </Frame>
  );
}

/** Resolves once every gesture so far has been answered, and so is in the document. */
function caughtUp({ isBusy }: Kernel<PaneMessages>): Promise<void> {
  let stop: () => void;
  return new Promise<void>((resolve) => {
    stop = isBusy.subscribe((busy) => busy || resolve());
  }).then(() => stop());
}

function MainPane(): VNode {
  const { only, isListed, trail } = useBench();
  if (only && only !== "network") return <StructureView />;
  if (isListed.value) return <MonitorList />;
  return trail.centre.value === undefined ? <NetworkPane /> : <FocusView name={trail.centre.value} />;
}

function onShortcut(bench: Bench, event: KeyboardEvent): boolean {
  const key = event.key.toLowerCase();
  const isTyping = (event.target as Element).matches("textarea, input[type=text]:not([data-is-idle=true])");
  const isCommand = event.ctrlKey || event.metaKey;
  const find = (event.currentTarget as Element).querySelector<HTMLElement>(
    bench.isListed.value ? ".jt-list input" : ".jt-find input",
  );
  if (isCommand && key === "f" && find) find.focus();
  else if (isTyping) return false;
  else if (isCommand && (key === "z" || key === "y")) stepHistory(bench, key === "y" || event.shiftKey);
  else if (key === "escape" && bench.notice.value) bench.kernel.do("dismiss_notice");
  else if (key === "?") bench.showDialog(<Help />);
  else return false;
  return true;
}

function stepHistory({ kernel, canUndo, canRedo, canEdit }: Bench, isRedo: boolean): void {
  // While the kernel is behind, only it knows whether there is a step to take.
  const hasStep = kernel.isBusy.value || (isRedo ? canRedo : canUndo).value;
  if (canEdit.value && hasStep) kernel.do(isRedo ? "redo" : "undo");
}

/** Chosen once for each new layout, so that drawing never makes the widget jump. */
function useHeight({ network }: Bench): number {
  return useMemo(() => {
    const room = Math.max(HEIGHTS.least, innerHeight - AROUND_THE_PICTURE);
    if (!network.value.boxes.length) return Math.min(HEIGHTS.empty, room);
    const { top, bottom } = boundsOf(network.value);
    return Math.round(Math.min(Math.max(HEIGHTS.usual, bottom - top + 60), HEIGHTS.most, room));
  }, [network.value.layoutNumber]);
}
