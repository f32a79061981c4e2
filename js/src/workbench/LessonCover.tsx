import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Button } from "../ui/Button";
import { focused } from "../ui/focus";
import { useBench } from "./bench";

/** The lesson that is shown in place of the workbench until it is closed. It is a widget of its own. */
export function LessonCover({ reference, remark }: { reference: string; remark: string }): VNode {
  const { kernel } = useBench();
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const shown = new AbortController();
    const el = place.current as HTMLElement;
    // The button that opened it is hidden now. A change from Python must not take the focus from its cell.
    if (focused() === document.body || el.closest(".jt")?.contains(focused())) {
      el.previousElementSibling?.querySelector("button")?.focus({ preventScroll: true });
    }
    const nested = kernel.transport.host?.nest?.(reference, { el, signal: shown.signal });
    (nested ?? Promise.reject(new Error("this host cannot nest widgets"))).catch((error: Error) => {
      el.textContent = `The lesson cannot be shown here (${error.message}). Use jt.Lesson in a cell.`;
    });
    return () => shown.abort();
  }, [kernel, reference]);
  return (
    <>
      <div class="jt-toolbar">
        <Button icon="left" onClick={() => kernel.do("close_lesson")}>
          Workbench
        </Button>
        <span class="jt-hint">{remark}</span>
      </div>
      <div class="jt-nested jt-scroller" ref={place} />
    </>
  );
}
