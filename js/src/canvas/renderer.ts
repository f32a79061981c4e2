/** What Cytoscape has no option for. No other file reaches into its renderer. */
import type { Core } from "cytoscape";

/** Textures that are still being sharpened by then ask for a redraw, which wakes the loop. */
const IDLE_FRAMES = 3;

interface Renderer {
  destroyed?: boolean;
  requestedFrame: boolean;
  renderLoopStarted: boolean;
  startRenderLoop(): void;
  invalidateContainerClientCoordsCache(): void;
  redraw(options?: unknown): void;
  beforeRender(callback: (willDraw: boolean) => void, priority: number): void;
}

function rendererOf(cy: Core): Renderer {
  return (cy as unknown as { renderer(): Renderer }).renderer();
}

/** Cytoscape remembers where it is on the page, which goes wrong when an output above it grows. */
export function forgetPlace(cy: Core): void {
  rendererOf(cy).invalidateContainerClientCoordsCache();
}

/**
 * Cytoscape asks for every frame for as long as it lives, even out of sight, which takes about a tenth of a core.
 * It has no public way to pause. This ends its loop once there is nothing to draw, and starts it when there is.
 */
export function dozeWhenIdle(cy: Core): void {
  const renderer = rendererOf(cy);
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
