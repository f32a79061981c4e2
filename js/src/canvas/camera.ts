import { batch, computed, signal } from "@preact/signals";
import { clamp } from "../ui/basics";
import { zoomStep } from "./legibility";
import { type Bounds, type Box, boundsOf, contains, overlaps, type Point, type Scene } from "./scene";

export interface View extends Point {
  zoom: number;
}

export type ScreenPoint = Pick<MouseEvent, "clientX" | "clientY">;

export const ZOOMS = { least: 0.005, readable: 0.8, most: 3 };
/** The corner that the zoom buttons take, in pixels. */
const BUTTONS = { width: 100, height: 38 };
const WHEEL_REST_MS = 200;

/** Which part of a scene a canvas shows. A point of the scene lands at `point * zoom + (x, y)`. */
export class Camera {
  readonly view = signal<View>({ x: 0, y: 0, zoom: 1 });
  private readonly isWheeling = signal(false);
  private wheelRests?: ReturnType<typeof setTimeout>;
  /** The zoom that text is sized for. */
  readonly step = computed(() => zoomStep(this.view.value.zoom, this.isWheeling.value));
  readonly size = signal({ width: 0, height: 0 });
  element: HTMLElement | null = null;
  /** Whether the user's last press was on the picture, and came after its last fit. */
  isInUse = false;
  /** The scene to keep fitted as the canvas changes size, until the user chooses a view. */
  private fitted: Scene | null = null;

  constructor(
    private readonly largestFit = 1.1,
    private readonly margin: Point = { x: 22, y: 22 },
  ) {}

  get isFitted(): boolean {
    return this.fitted !== null;
  }

  get bounds(): Bounds {
    const [{ x, y, zoom }, { width, height }] = [this.view.value, this.size.value];
    return { left: -x / zoom, top: -y / zoom, right: (width - x) / zoom, bottom: (height - y) / zoom };
  }

  /** The width and height that a fitted scene may take. */
  get room(): [number, number] {
    const { width, height } = this.size.peek();
    return [width - 2 * this.margin.x, height - 2 * this.margin.y];
  }

  get centre(): Point {
    const { left, top, right, bottom } = this.bounds;
    return { x: (left + right) / 2, y: (top + bottom) / 2 };
  }

  pointOf(event: ScreenPoint): Point {
    const { x, y, zoom } = this.view.peek();
    const frame = this.element?.getBoundingClientRect() ?? { left: 0, top: 0 };
    return { x: (event.clientX - frame.left - x) / zoom, y: (event.clientY - frame.top - y) / zoom };
  }

  resize(width: number, height: number): void {
    // A hidden tab has no size; the view waits for it to come back.
    if (!width || !height) return;
    // A message that comes or goes below the picture must not move what the user is aiming at.
    const staysPut = this.isInUse && width === this.size.peek().width;
    this.size.value = { width, height };
    if (this.fitted && !staysPut) this.fit(this.fitted);
  }

  moveTo(view: View): void {
    this.fitted = null;
    this.view.value = view;
  }

  /** What a later change of size fits, without moving now. */
  remember(scene: Scene): void {
    if (this.fitted) this.fitted = scene;
  }

  fit(scene: Scene): void {
    if (scene.boxes.length) this.frame(boundsOf(scene), this.largestFit);
    else this.moveTo({ x: 0, y: 0, zoom: 1 });
    if (this.hidesUnderButtons(scene))
      this.frame(boundsOf(scene), this.largestFit, 0, BUTTONS.height - this.margin.y);
    this.fitted = scene;
    this.isInUse = false;
  }

  /** Bring boxes into view at a size that can be read, unless they are so already. `head` is taken at the top. */
  reveal(boxes: Box[], leastZoom = 0, head = 0): void {
    if (!boxes.length || !this.size.peek().width) return;
    const [wanted, shown, { zoom }] = [boundsOf({ boxes }), this.bounds, this.view.peek()];
    const free = Math.max(0, head - this.margin.y);
    if (zoom < leastZoom) this.frame(wanted, ZOOMS.readable, free);
    else if (!contains({ ...shown, top: shown.top + head / zoom }, wanted)) this.frame(wanted, zoom, free);
  }

  closeUp({ x, y }: Point): void {
    this.frame({ left: x, right: x, top: y, bottom: y }, ZOOMS.readable);
  }

  zoomBy(factor: number, about: Point = this.centre): void {
    const old = this.view.peek();
    const zoom = clamp(old.zoom * factor, ZOOMS.least, ZOOMS.most);
    this.moveTo({ zoom, x: old.x + about.x * (old.zoom - zoom), y: old.y + about.y * (old.zoom - zoom) });
  }

  /** One of many small zooms in quick succession, by a wheel or a pinch. */
  wheelBy(factor: number, about: Point): void {
    clearTimeout(this.wheelRests);
    this.wheelRests = setTimeout(() => {
      this.isWheeling.value = false;
    }, WHEEL_REST_MS);
    batch(() => {
      this.isWheeling.value = true;
      this.zoomBy(factor, about);
    });
  }

  panBy(dx: number, dy: number): void {
    const { x, y, zoom } = this.view.peek();
    this.moveTo({ x: x + dx, y: y + dy, zoom });
  }

  private hidesUnderButtons({ boxes }: Scene): boolean {
    const [{ x, y, zoom }, { width, height }] = [this.view.peek(), this.size.peek()];
    const [left, top] = [(width - BUTTONS.width - x) / zoom, (height - BUTTONS.height - y) / zoom];
    return boxes.some((box) => overlaps(box, { left, top, right: Infinity, bottom: Infinity }));
  }

  /** `head` and `foot` are kept free above and below, besides the margin. */
  private frame({ left, top, right, bottom }: Bounds, mostZoom: number, head = 0, foot = 0): void {
    const [width, height] = [this.size.peek().width, this.size.peek().height + head - foot];
    const [across, down] = this.room;
    const fitting = Math.min(across / (right - left), (down - head - foot) / (bottom - top));
    const zoom = clamp(fitting, ZOOMS.least, mostZoom);
    this.moveTo({ zoom, x: (width - (left + right) * zoom) / 2, y: (height - (top + bottom) * zoom) / 2 });
  }
}
