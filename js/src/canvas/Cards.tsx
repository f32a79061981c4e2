import { type Signal, useComputed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { CanvasProps } from "./Canvas";
import type { Camera } from "./camera";
import { allFitOpen, COMPACT_ZOOM, heldOpen, type Opening, openings, type Room, roomsOf } from "./legibility";
import { type Box, boxesNamed, overlaps } from "./scene";

interface Props extends Pick<CanvasProps, "scene" | "camera" | "card" | "wantedOpen" | "typedIn"> {
  /** The boxes that get HTML. Over a painting there are none, except those that are open. */
  cards: Box[] | null;
  pointed: Signal<string | null>;
}

/** The HTML layer. From afar a card is closed, unless it is pointed at, has the keyboard or is wanted open. */
export function Cards({ scene, cards, camera, card, wantedOpen, typedIn, pointed }: Props): VNode {
  const focused = useSignal<string | null>(null);
  const compactStep = useComputed(() => (camera.step.value < COMPACT_ZOOM ? camera.step.value : 0));
  const zoom = cards ? compactStep.value : camera.step.value;
  const rooms = useMemo(() => roomsOf((zoom && cards) || [], zoom), [cards, zoom]);
  const areAllOpen = useMemo(() => allFitOpen(scene, zoom), [scene, zoom]);
  const opening = useMemo(() => openings(scene, areAllOpen ? new Map() : rooms, zoom), [scene, rooms, zoom]);
  const held = (): Box[] =>
    areAllOpen ? scene.boxes : heldOpen(boxesNamed(scene, wantedOpen?.value ?? []), opening);
  const inUse = (): Box[] => boxesNamed(scene, [focused.value, pointed.value, ...(typedIn?.value ?? [])]);
  const open = new Set(zoom ? [...held(), ...inUse()] : []);
  return (
    <>
      {(cards ?? scene.boxes.filter((box) => open.has(box))).map((box) => (
        <Holder
          key={box.id}
          box={box}
          camera={camera}
          room={rooms.get(box)}
          opening={open.has(box) ? opening(box) : undefined}
          isPointed={Boolean(zoom) && pointed.value === box.id}
          card={card}
          pointed={pointed}
          focused={focused}
        />
      ))}
    </>
  );
}

/** The buttons that stand at an open card's right. */
const TOOLS_WIDTH = 18;

interface HolderProps extends Pick<Props, "camera" | "card" | "pointed"> {
  box: Box;
  /** From afar, a card has an opening if it is open, and is otherwise closed to fit its room. */
  room?: Room;
  opening?: Opening;
  isPointed: boolean;
  focused: Signal<string | null>;
}

function Holder({ box, camera, room, opening, isPointed, card, pointed, focused }: HolderProps): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const tapOpens = useRef(false);
  const isOpen = opening !== undefined;
  const isClosed = !isOpen && room !== undefined;
  const looks = [
    isOpen && "is-compact is-open",
    isClosed && "is-compact is-closed",
    isClosed && room.isTerse && "is-terse",
    isClosed && !room.width && "is-mute",
    isPointed && "is-pointed",
  ];
  const step = isOpen && camera.step.value;
  const width = isOpen && camera.size.value.width;
  useLayoutEffect(() => {
    if (isOpen && overlaps(box, camera.bounds)) return keepInView(holder.current as HTMLElement, camera);
  }, [step, width, isPointed, box.x, box.y]);
  const leave = (place: Signal<string | null>): void => {
    if (place.peek() === box.id) place.value = null;
  };
  // An element that is removed hears of no leaving.
  useLayoutEffect(() => () => [pointed, focused].forEach(leave), []);
  return (
    <div
      ref={holder}
      class={`jt-holder ${looks.filter(Boolean).join(" ")}`}
      style={{
        "--jt-room": room?.width ? `${room.width}px` : undefined,
        "--jt-aside": opening && `${opening.aside}px`,
        "--jt-rise": opening && `${opening.rise}px`,
      }}
      onPointerEnter={(event) => {
        if (event.pointerType !== "touch") pointed.value = box.id;
      }}
      onPointerLeave={(event) => event.pointerType !== "touch" && leave(pointed)}
      onPointerDownCapture={(event) => {
        // A finger cannot point, so its first tap only opens the card. Safari's click does not tell a finger.
        tapOpens.current = event.pointerType === "touch" && isClosed;
      }}
      onClickCapture={(event) => {
        if (!event.detail) return;
        if (tapOpens.current) {
          event.stopPropagation();
          pointed.value = box.id;
        } else if (isOpen && pointed.value !== box.id) {
          // Only a finger gets here. The card stays open under it, even if it has just retracted the finding.
          focused.value = box.id;
        }
      }}
      onFocusIn={(event) => {
        if (!(event.target as Element).matches(":focus-visible")) return;
        focused.value = box.id;
        camera.reveal([box]);
      }}
      onFocusOut={(event) => holder.current?.contains(event.relatedTarget as Node) || leave(focused)}
    >
      {card(box)}
    </div>
  );
}

/** Shifts an open card off the canvas's edges. Returns how to put it back. */
function keepInView(holder: HTMLElement, camera: Camera): () => void {
  const card = (holder.firstElementChild as HTMLElement).getBoundingClientRect();
  const frame = (camera.element as HTMLElement).getBoundingClientRect();
  const shift = (before: number, after: number): string =>
    `${(Math.max(0, before + 2) || Math.min(0, after - 2)) / camera.view.peek().zoom}px`;
  holder.style.setProperty(
    "--jt-shift-x",
    shift(frame.left - card.left, frame.right - card.right - TOOLS_WIDTH),
  );
  holder.style.setProperty("--jt-shift-y", shift(frame.top - card.top, frame.bottom - card.bottom));
  return () => {
    for (const axis of "xy") holder.style.removeProperty(`--jt-shift-${axis}`);
  };
}
