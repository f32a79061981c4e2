import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Drawn, Tag } from "#messages";
import { Canvas } from "../canvas/Canvas";
import { Camera, type View } from "../canvas/camera";
import { PlainCard, plainPainter } from "../canvas/PlainCard";
import type { Box, Link, Scene } from "../canvas/scene";
import { Icon } from "../ui/Icon";
import { LEGIBLE_ZOOM, legibleView, MARGIN } from "./legible-view";
import { usePlayer } from "./player";

const LARGEST_ZOOM = 1.8;
const paint = plainPainter((box) => Boolean(box.look?.includes("is-lit")));
const lookOf = (link: Link): string => link.look ?? "";

/** One picture of a lesson's step, whose view follows the boxes that the step is about. */
export function Picture({ drawn }: { drawn: Drawn }): VNode {
  const player = usePlayer();
  const { title, layout, scene } = drawn;
  // Even a small scene fills its canvas, to be read from the back of a room.
  const [camera] = useState(() => new Camera(LARGEST_ZOOM, MARGIN));

  // A view that the user chose lasts until the layout changes.
  const own = useRef<{ layout: number; view: View; size: object } | null>(null);
  useLayoutEffect(() => {
    const [size, old] = [camera.size.peek(), camera.view.peek()];
    if (!size.width) return;
    const isSameLayout = own.current?.layout === layout;
    const isUsers = isSameLayout && !camera.isFitted && old !== own.current?.view;
    if (!isUsers) camera.fit(scene);
    if (isUsers || camera.view.peek().zoom < LEGIBLE_ZOOM) {
      const kept = isUsers || (isSameLayout && size === own.current?.size) ? old : null;
      camera.moveTo(legibleView(scene, activeBoxes(scene), size, kept));
    }
    if (!isUsers) own.current = { layout, view: camera.view.peek(), size };
  }, [camera, drawn, camera.size.value]);

  const { about } = player.outline.value;
  const card = (box: Box): VNode => (
    <PlainCard
      box={box}
      look={box.look}
      onClick={about.includes(box.id) ? () => player.goToBox(box.id) : undefined}
    >
      {box.badge && <span class="jt-pill jt-badge">{box.badge}</span>}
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
      look={lookOf}
      overlay={scene.links.map(
        ({ tag, look }, place) => tag && <LinkTag key={place} {...tag} isLit={look === "lit"} />,
      )}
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

/** The step's subject, and then what else is lit. With neither, a tree's root or a graph's middle. */
function activeBoxes({ boxes }: Scene): Box[] {
  const active = ["is-subject", "is-lit"].flatMap((look) => boxes.filter((box) => box.look?.includes(look)));
  if (active.length) return active;
  if (boxes[0]?.kind === "clique") return boxes.slice(0, 1);
  const mean = (axis: "x" | "y"): number => boxes.reduce((sum, box) => sum + box[axis], 0) / boxes.length;
  const [x, y] = [mean("x"), mean("y")];
  const distance = (box: Box): number => Math.hypot(box.x - x, box.y - y);
  return boxes.toSorted((a, b) => distance(a) - distance(b)).slice(0, 1);
}

function LinkTag({ x, y, text, angle, isLit }: Tag & { isLit: boolean }): VNode {
  return (
    <span class={`jt-pill jt-link-tag ${isLit ? "is-lit" : ""}`} style={{ left: `${x}px`, top: `${y}px` }}>
      {text}
      {angle !== null && <Icon name="arrow" degrees={angle} />}
    </span>
  );
}
