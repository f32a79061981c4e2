import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Drawn, Tag } from "#messages";
import { Canvas } from "../canvas/Canvas";
import { Camera } from "../canvas/camera";
import { PlainCard, plainPainter } from "../canvas/PlainCard";
import type { Box, Link } from "../canvas/scene";
import { Icon } from "../ui/Icon";
import { usePlayer } from "./player";

const LARGEST_ZOOM = 1.8;
// Above and below there are also the title and the zoom buttons.
const MARGIN = { x: 22, y: 42 };
/** Below this a whole picture cannot be read, so the view follows the active part instead. */
const LEAST_WHOLE_ZOOM = 0.5;

export function Picture({ drawn }: { drawn: Drawn }): VNode {
  const player = usePlayer();
  const { title, layout, scene, looks, boxLooks, badges, tags } = drawn;
  // Even a small scene fills its canvas, to be read from the back of a room.
  const [camera] = useState(() => new Camera(LARGEST_ZOOM, MARGIN));
  const isLit = (box: Box): boolean => Boolean(boxLooks[box.id]?.includes("is-lit"));

  useLayoutEffect(() => camera.fit(scene), [camera, layout]);
  useLayoutEffect(() => {
    if (!camera.size.peek().width) return;
    if (camera.isFitted) camera.fit(scene);
    camera.reveal(scene.boxes.filter(isLit), LEAST_WHOLE_ZOOM);
  }, [camera, drawn, camera.size.value]);

  const paint = useMemo(() => plainPainter(isLit), [drawn]);
  const look = useMemo(() => {
    const byLink = new Map(scene.links.map((link, place) => [link, looks[place]]));
    return (link: Link): string => byLink.get(link) ?? "";
  }, [drawn]);
  const card = (box: Box): VNode => (
    <PlainCard box={box} look={boxLooks[box.id]} onClick={() => player.do("go_to_box", { id: box.id })}>
      {badges[box.id] && <span class="jt-badge">{badges[box.id]}</span>}
    </PlainCard>
  );
  const kinds = (["marriage", "fill-in"] as const).filter((kind) =>
    scene.links.some((link) => link.kind === kind),
  );
  return (
    <Canvas
      label={title}
      scene={scene}
      camera={camera}
      card={card}
      paint={paint}
      look={look}
      overlay={tags.map((tag, place) => <LinkTag key={place} tag={tag} />)}
    >
      <div class="jt-picture-title">
        <strong>{title}</strong>
        {kinds.map((kind) => (
          <span key={kind} class={`jt-key is-${kind}`}>
            {kind}
          </span>
        ))}
      </div>
    </Canvas>
  );
}

function LinkTag({ tag: { x, y, text, angle, isLit } }: { tag: Tag }): VNode {
  return (
    <span class={`jt-link-tag ${isLit ? "is-lit" : ""}`} style={{ left: `${x}px`, top: `${y}px` }}>
      {text}
      {angle !== null && <Icon name="arrow" degrees={angle} />}
    </span>
  );
}
