/**
 * A double-click's second half counts only on the button that took its first. The first may have put another
 * in that place: the next row's bin, a dialog's answer, or whatever lay under a note.
 */
export function guardDoubleClicks(frame: HTMLElement): void {
  let first: Element | null = null;
  const guard = (event: MouseEvent): void => {
    const button = (event.target as Element).closest("button");
    if (event.detail < 2) {
      if (event.type === "mousedown") first = button;
    } else if (button !== first || button?.hasAttribute("data-removes")) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  for (const type of ["mousedown", "click", "dblclick"] as const) frame.addEventListener(type, guard, true);
}
