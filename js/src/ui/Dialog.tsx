import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Button";
import { focused } from "./focus";

interface Props {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** Covers the widget but not the notebook. The focus comes in, and goes back when it closes. */
export function Dialog({ title, onClose, children }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const before = focused();
    (box.current?.querySelector<HTMLElement>("input, textarea, select") ?? box.current)?.focus({
      preventScroll: true,
    });
    return () => before?.focus({ preventScroll: true });
  }, []);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    onClose();
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: Escape and the Close button do the same.
    <div class="jt-veil" onMouseDown={(event) => event.target === event.currentTarget && onClose()}>
      <div
        class="jt-dialog jt-float"
        role="dialog"
        aria-label={title}
        tabIndex={-1}
        ref={box}
        onKeyDown={onKeyDown}
      >
        <div class="jt-heading">
          <strong>{title}</strong>
          <IconButton icon="close" label="Close" onClick={onClose} />
        </div>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
        <div class="jt-form" tabIndex={0}>
          {children}
        </div>
      </div>
    </div>
  );
}
