/** The sizes that keep text at 9 px or more. From afar a card closes, and shows what it has room for. */
import { MONITOR } from "#messages";
import { domainOf } from "../kinds/domains";
import { total } from "../ui/basics";
import { type Bounds, type Box, boundsOf, contains, grown, meet, type Scene } from "./scene";

/** In pixels of the screen. It is still 9 between two steps of the zoom. */
export const LEAST_TEXT = 9.3;
/** Below this zoom, a monitor's rows cannot hold the least text. */
export const COMPACT_ZOOM = 0.58;
/** From this zoom on, a few monitors may all stay open. */
const ALL_OPEN_ZOOM = 0.45;
const STEPS_TO_DOUBLE = { atRest: 12, wheeling: 3 };

// These are in pixels of the screen too, and follow the stylesheets.
const CLOSED = { monitorHeight: 24, terseHeight: 15, otherHeight: 13, monitorWidth: 74 };
const OPEN = { mostWidth: 190, header: 17, row: 13, tags: 11 };
/** In the scene's units, as palette.ts has Cytoscape draw it. */
const ARROWHEAD = 15;
/** How far past the scene an open card may reach, and still be within a fitted view. */
const MARGIN = 20;
/** The places that an open card tries, as shares of how far it can go and still cover its closed self. */
const SLIDES = { across: [0, -0.5, 0.5, -1, 1], up: [0, 0.25, 0.5, 0.75, 1] };
const LETTER = 6;
const LEAST_LABEL = 28;
const GAP = 3;
const MOST_GROWTH = 42;
const MOST_HELD_OPEN = 8;

/** Text is sized for the nearest of a few zooms, so that most frames of a zoom change only a transform. */
export function zoomStep(zoom: number, isWheeling: boolean): number {
  // A coarse step errs on the side of larger text.
  const [steps, round] = isWheeling
    ? [STEPS_TO_DOUBLE.wheeling, Math.floor]
    : [STEPS_TO_DOUBLE.atRest, Math.round];
  return Math.min(1, 2 ** (round(steps * Math.log2(zoom)) / steps));
}

/** A closed card's greatest width on the screen, which is 0 if its name has no room. A terse one has no reading. */
export interface Room {
  width: number;
  isTerse: boolean;
}

/** The room that each card has without touching another. */
export function roomsOf(boxes: readonly Box[], zoom: number): Map<Box, Room> {
  const full = boxes.map((box) => closedSpan(box, zoom));
  const widths = boxes.map((_, index) => widthOf(index, boxes, full, zoom));
  const spans = boxes.map((box, index) => closedSpan(box, zoom, !widths[index]));
  return new Map(
    boxes.map((box, index) => [
      box,
      { width: widths[index] || widthOf(index, boxes, spans, zoom), isTerse: !widths[index] },
    ]),
  );
}

type Span = [top: number, bottom: number];

function widthOf(index: number, boxes: readonly Box[], spans: Span[], zoom: number): number {
  const [box, [top, bottom]] = [boxes[index] as Box, spans[index] as Span];
  // A separator's names are in its cliques too.
  if (box.kind === "separator") return 0;
  let growth = MOST_GROWTH;
  boxes.forEach((other, place) => {
    const [otherTop, otherBottom] = spans[place] as Span;
    if (other === box || otherTop >= bottom || otherBottom <= top) return;
    growth = Math.min(growth, (Math.abs(other.x - box.x) - (box.width + other.width) / 2) * zoom - GAP);
  });
  const room = Math.floor(box.width * zoom + growth);
  return room >= Math.min(LEAST_LABEL, LETTER * (box.lines.join().length + 1)) ? room : 0;
}

/** A monitor grows downwards, and any other card both ways. */
function closedSpan({ kind, y, height }: Box, zoom: number, isTerse = false): Span {
  const least = kind !== "monitor" ? CLOSED.otherHeight : isTerse ? CLOSED.terseHeight : CLOSED.monitorHeight;
  const shown = Math.max(height * zoom, least);
  const top = y * zoom - (kind === "monitor" ? height * zoom : shown) / 2;
  return [top, top + shown];
}

/** The part of a closed card that has text. */
function closedBounds(box: Box, room: Room, zoom: number): Bounds {
  const content = Math.max(CLOSED.monitorWidth, LETTER * lettersOf(box.lines.join()));
  // A mean stands in the middle, as the name does. A state and its percentage reach the card's sides.
  const half = Math.max(domainOf(box).summary ? 0 : box.width * zoom, Math.min(room.width, content)) / 2;
  const [top, bottom] = closedSpan(box, zoom, room.isTerse);
  return { left: box.x * zoom - half, right: box.x * zoom + half, top, bottom };
}

/** A text's length in average letters. */
export function lettersOf(text: string): number {
  return total(
    [...text].map((letter) => (letter > "\u2e80" ? 1.8 : letter === letter.toLowerCase() ? 1 : 1.25)),
  );
}

export function openHeight(box: Box): number {
  return OPEN.header + OPEN.row * (box.states ? Math.floor((box.height - MONITOR.header) / MONITOR.row) : 1);
}

/** Where an open card is on the screen before it is moved, or a little more. */
function openBounds(box: Box, zoom: number): Bounds {
  const { openWidth, hasRows, labels } = domainOf(box);
  const letters = Math.max(0, ...(hasRows ? (labels ?? box.states ?? []) : []).map(lettersOf));
  const content = Math.max(
    openWidth,
    LETTER * box.caption.length,
    LETTER * (lettersOf(box.lines.join()) + 1),
    (OPEN.row - 3.4) * (0.6 * letters + 4.6),
  );
  const half = Math.min(OPEN.mostWidth, Math.max(content, box.width * zoom)) / 2;
  const [top, closedBottom] = closedSpan(box, zoom);
  const bottom = Math.max(closedBottom, top + openHeight(box)) + (box.caption ? OPEN.tags : 0);
  return { left: box.x * zoom - half, right: box.x * zoom + half, top, bottom };
}

/** Where a card opens: how far aside and up it is moved, and whether it then hides no card and no arrowhead. */
export interface Opening {
  aside: number;
  rise: number;
  bounds: Bounds;
  isClear: boolean;
}

/**
 * The opening of each card. It does not depend on what else is open, so nothing
 * moves under a pointer. With no rooms, as over a painting, each opens where it is.
 */
export function openings(scene: Scene, rooms: Map<Box, Room>, zoom: number): (box: Box) => Opening {
  const found = new Map<Box, Opening>();
  const closed = new Map([...rooms].map(([box, room]) => [box, closedBounds(box, room, zoom)]));
  const heads = rooms.size ? scene.links.flatMap((link) => arrowhead(link, zoom)) : [];
  const { left, top, right, bottom } = boundsOf(scene);
  const view = grown(between(left * zoom, top * zoom, right * zoom, bottom * zoom), MARGIN);
  const find = (box: Box): Opening => {
    const [open, own] = [openBounds(box, zoom), closed.get(box)];
    let best = { aside: 0, rise: 0, bounds: open, isClear: true };
    if (!own || box.kind !== "monitor") return best;
    const obstacles = [...heads, ...[...closed.values()].filter((other) => other !== own)];
    let least = Infinity;
    for (const up of SLIDES.up)
      for (const across of SLIDES.across) {
        const [aside, rise] = [
          across * Math.max(0, open.right - Math.max(own.right, (box.x + box.width / 2) * zoom)),
          up * (open.bottom - own.bottom),
        ];
        const bounds = between(open.left + aside, open.top - rise, open.right + aside, open.bottom - rise);
        const hidden =
          obstacles.filter((other) => meet(bounds, other)).length + Number(!contains(view, bounds));
        if (hidden < least) [least, best] = [hidden, { aside, rise, bounds, isClear: !hidden }];
      }
    return best;
  };
  return (box) => found.get(box) ?? (found.set(box, find(box)).get(box) as Opening);
}

function between(x1: number, y1: number, x2: number, y2: number): Bounds {
  // A plain object, since the sides of a DOMRect are slower to read.
  return new DOMRect(x1, y1, x2 - x1, y2 - y1).toJSON();
}

/** It stops short of its tip, which touches the card that it points at. */
function arrowhead({ kind, route }: Scene["links"][number], zoom: number): Bounds[] {
  const [from, tip] = route.slice(-2);
  if (!from || !tip || kind === "edge") return [];
  const back = ARROWHEAD / Math.hypot(from[0] - tip[0], from[1] - tip[1]);
  const [x, y] = [tip[0] + back * (from[0] - tip[0]), tip[1] + back * (from[1] - tip[1])];
  const reach = (ARROWHEAD * zoom) / 2;
  return [grown(between(x * zoom, y * zoom - 1, tip[0] * zoom, tip[1] * zoom - 1), reach, 0)];
}

/** The first few of `wanted` that can be open together, and hide nothing. The rest read as closed cards do. */
export function heldOpen(wanted: readonly Box[], opening: (box: Box) => Opening): Box[] {
  const held: Box[] = [];
  for (const box of new Set(wanted)) {
    if (held.length === MOST_HELD_OPEN) break;
    const { bounds, isClear } = opening(box);
    if (isClear && !held.some((other) => meet(bounds, opening(other).bounds))) held.push(box);
  }
  return held;
}

/** A few monitors need not close while all of them have room to be open. */
export function allFitOpen(scene: Scene, zoom: number): boolean {
  const { boxes } = scene;
  return (
    zoom >= ALL_OPEN_ZOOM &&
    boxes.every(({ kind }) => kind === "monitor") &&
    heldOpen(boxes, openings(scene, new Map(), zoom)).length === boxes.length
  );
}
