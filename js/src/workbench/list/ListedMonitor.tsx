import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Box } from "../../canvas/scene";
import { IconButton } from "../../ui/Button";
import { useBench } from "../bench";
import { Bars } from "../network/Bars";
import { findingLook } from "../network/Monitor";

/** A monitor's place in the list. It is filled only near the view, so a click redraws few bars. */
export function ListedMonitor({ box, tag }: { box: Box; tag: string | undefined }): VNode {
  const place = useRef<HTMLLIElement>(null);
  const [isNear, setNear] = useState(false);
  useLayoutEffect(() => {
    const element = place.current as HTMLElement;
    const sight = new IntersectionObserver((entries) => setNear(entries.at(-1)?.isIntersecting ?? false), {
      root: element.closest(".jt-scroller"),
      rootMargin: "400px",
    });
    sight.observe(element);
    return () => sight.disconnect();
  }, []);
  return (
    <li ref={place} style={{ minHeight: `${box.height}px` }}>
      {isNear && <Filled box={box} tag={tag} />}
    </li>
  );
}

function Filled({ box, tag }: { box: Box; tag: string | undefined }): VNode {
  const bench = useBench();
  const [name, title] = [box.id, bench.title(box.id)];
  const finding = bench.findings.value.get(name);
  const isPinned = bench.pinned.value.includes(name);
  const isMarked = bench.notice.value?.marked.includes(name);
  const togglePin = (): void => {
    const others = bench.pinned.value.filter((other) => other !== name);
    bench.pinned.value = isPinned ? others : [...others, name];
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: it has the role of a monitor in the network.
    <div
      role="group"
      class={`jt-monitor ${findingLook(finding)} ${isMarked ? "is-marked" : ""}`}
      aria-label={name}
      onPointerEnter={() => bench.hover([name])}
      onPointerLeave={() => bench.hover([])}
    >
      <div class="jt-tags">
        {isMarked && <span class="is-clash">clash</span>}
        {tag && <span class="is-analysis">{tag}</span>}
        {finding && <span class="is-finding">{finding.kind}</span>}
      </div>
      <div class="jt-header">
        <button
          type="button"
          class="jt-title"
          title={`Show ${title} in the network`}
          onClick={() => bench.goTo(name)}
        >
          {title}
        </button>
        <IconButton
          icon="pin"
          label={`Pin ${name}`}
          hint="Pin as a target"
          isPressed={isPinned}
          onClick={togglePin}
        />
      </div>
      <Bars box={box} finding={finding} />
    </div>
  );
}
