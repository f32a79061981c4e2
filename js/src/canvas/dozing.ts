/**
 * Cytoscape asks for every frame for as long as it lives, even out of sight. That keeps the page awake and
 * takes processor time from the kernel. It has no option for this, so the renderer is driven directly.
 */
import type { Core } from "cytoscape";

/** Textures that are still being sharpened by then ask for a redraw, which wakes the loop. */
const IDLE_FRAMES = 3;

interface Renderer {
  destroyed?: boolean;
  requestedFrame: boolean;
  renderLoopStarted: boolean;
  startRenderLoop(): void;
  redraw(options?: unknown): void;
  beforeRender(callback: (willDraw: boolean) => void, priority: number): void;
}

/** Ends the loop of frames once there is nothing to draw, and starts it again when there is. */
export function dozeWhenIdle(cy: Core): void {
  const renderer = (cy as unknown as { renderer(): Renderer }).renderer();
  const { redraw } = renderer;
  renderer.redraw = (options) => {
    redraw.call(renderer, options);
    renderer.startRenderLoop();
  };
  let idleFrames = 0;
  renderer.beforeRender((willDraw) => {
    idleFrames = willDraw ? 0 : idleFrames + 1;
    if (idleFrames === IDLE_FRAMES) endLoop(cy, renderer);
  }, 0);
}

/**
 * The loop ends only on finding the renderer destroyed. It is about to ask for its next frame, so one callback
 * just before its own and one just after make that so for nobody else.
 */
function endLoop(cy: Core, renderer: Renderer): void {
  requestAnimationFrame(() => {
    if (!renderer.requestedFrame) renderer.destroyed = true;
  });
  queueMicrotask(() =>
    requestAnimationFrame(() => {
      if (cy.destroyed() || !renderer.destroyed) return;
      renderer.destroyed = renderer.renderLoopStarted = false;
    }),
  );
}
