import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { keepInView } from "../ui/in-view";
import { ConnectionNote, Note } from "../ui/Note";
import { useBench } from "./bench";
import { DraftOffer } from "./files/Drafts";

/** Messages stand below everything else, where they move and cover nothing, unless that is out of view. */
export function Notes(): VNode {
  const bench = useBench();
  const { notice, problem, isTooLarge, saveFailure, draft } = bench.status.value;
  const notes = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => keepInView(notes.current as HTMLElement), []);
  const dismiss = (): void => {
    bench.camera.element?.focus({ preventScroll: true });
    bench.kernel.do("dismiss_notice");
  };
  return (
    <div class="jt-notes" ref={notes}>
      <ConnectionNote />
      {draft && !bench.only && bench.canEdit.value && <DraftOffer draft={draft} />}
      {saveFailure && <Note text={saveFailure} />}
      {problem && !isTooLarge && <Note text={problem} />}
      {notice && <Note text={notice.text} isError={notice.is_error} onDismiss={dismiss} />}
    </div>
  );
}
