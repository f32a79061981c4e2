import type { VNode } from "preact";
import { IconButton } from "../ui/Button";
import { ConnectionNote } from "../ui/ConnectionNote";
import { useBench } from "./bench";
import { DraftOffer } from "./files/Drafts";

/** Messages stand below everything else, where they move and cover nothing. */
export function Notes(): VNode {
  const bench = useBench();
  const { notice, problem, isTooLarge, saveFailure, draft } = bench.status.value;
  const dismiss = (): void => {
    bench.camera.element?.focus({ preventScroll: true });
    bench.kernel.do("dismiss_notice");
  };
  return (
    <div class="jt-notes">
      <ConnectionNote />
      {draft && !bench.only && bench.canEdit.value && <DraftOffer draft={draft} />}
      {[saveFailure, !isTooLarge && problem].filter(Boolean).map((text) => (
        <div class="jt-note is-error" role="alert" key={String(text)}>
          <span>{text}</span>
        </div>
      ))}
      {notice && (
        <div class={`jt-note ${notice.is_error ? "is-error" : ""}`} role="alert">
          <span>{notice.text}</span>
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
