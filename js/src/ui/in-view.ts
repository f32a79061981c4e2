// With less of the frame in view than this, the user is looking at something else.
const LEAST_SEEN = 120;

/**
 * Lifts a part of a frame by as much as lies below the window. Returns how to stop.
 * `position: sticky` cannot do this, as a notebook wraps each output in a scrolling box of its own.
 */
export function keepInView(element: HTMLElement): () => void {
  const frame = element.closest(".jt-frame") as HTMLElement;
  const sight = new IntersectionObserver((entries) => {
    const { boundingClientRect: whole, intersectionRect: seen } = entries.at(-1) as IntersectionObserverEntry;
    const hidden = whole.top + element.offsetTop + element.offsetHeight - seen.bottom;
    element.style.translate = hidden > 0 && seen.height >= LEAST_SEEN ? `0 ${-hidden}px` : "";
  });
  // An observer reports once for each new start.
  const measure = (): void => {
    sight.disconnect();
    if (element.childElementCount) sight.observe(frame);
  };
  const [sizes, ended] = [new ResizeObserver(measure), new AbortController()];
  sizes.observe(frame);
  for (const type of ["scroll", "resize"])
    addEventListener(type, measure, { capture: true, signal: ended.signal });
  return () => {
    ended.abort();
    sizes.disconnect();
    sight.disconnect();
  };
}
