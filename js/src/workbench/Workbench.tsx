import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { boundsOf } from "../canvas/scene";
import { Frame } from "../ui/Frame";
import { type Bench, useBench } from "./bench";
import { Fallbacks } from "./Fallbacks";
import { showHelp } from "./Help";
import { LessonCover } from "./LessonCover";
import { Notes } from "./Notes";
import { NetworkPane } from "./network/NetworkPane";
import { Side } from "./Side";
import { StatusLine } from "./StatusLine";
import { followWithPicture } from "./saved-picture";
import { StructurePicture } from "./structure/StructurePane";
import { Toolbar } from "./Toolbar";

export function Workbench(): VNode {
  const bench = useBench();
  const { kernel, only, isTooLarge } = bench;
  const lesson = kernel.trait("_lesson").value;
  const [renewPicture] = useState(() => followWithPicture(kernel));
  return (
    <Frame
      beforeSave={renewPicture}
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
        {isTooLarge.value && <Fallbacks />}
        <div class="jt-body">
          <div class="jt-column jt-main">
            {!only || only === "network" ? <NetworkPane /> : <StructurePicture />}
          </div>
          {!only && <Side />}
        </div>
        <StatusLine />
        <Notes />
      </div>
      {bench.dialog.value}
    </Frame>
  );
}

function onShortcut(bench: Bench, event: KeyboardEvent): boolean {
  const key = event.key.toLowerCase();
  const isTyping = (event.target as Element).matches("textarea, input[type=text]:not([data-is-idle=true])");
  const isCommand = event.ctrlKey || event.metaKey;
  const find = (event.currentTarget as Element).querySelector<HTMLElement>(".jt-find input");
  if (isCommand && key === "f" && find) find.focus();
  else if (isTyping) return false;
  else if (isCommand && (key === "z" || key === "y")) stepHistory(bench, key === "y" || event.shiftKey);
  else if (key === "?") showHelp(bench);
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
    if (!network.value.boxes.length) return 480;
    const { top, bottom } = boundsOf(network.value);
    return Math.round(
      Math.max(Math.min(520, innerHeight - 200), 380, Math.min(bottom - top + 60, 760, innerHeight - 240)),
    );
  }, [network.value.layoutNumber]);
}
