import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Frame } from "../ui/Frame";
import { ConnectionNote, Note } from "../ui/Note";
import { Controls } from "./Controls";
import { Picture } from "./Picture";
import { type Player, usePlayer } from "./player";
import { Toolbar } from "./Toolbar";
import { Working } from "./Working";

export function Lesson(): VNode {
  const player = usePlayer();
  const { kernel } = player;
  const view = player.view.value;
  const [height] = useState(() => Math.max(440, Math.min(620, innerHeight - 330)));
  const dismiss = (): void => {
    player.error.value = null;
  };
  return (
    <Frame label="Lesson" class="jt-lesson" height={height} onKey={(event) => turnPage(player, event)}>
      <Toolbar />
      <Controls />
      <div class={`jt-lesson-body has-${view.pictures.length}`}>
        <div class="jt-pictures">
          {view.pictures.map((drawn, place) => (
            <Picture key={place} drawn={drawn} />
          ))}
        </div>
        <div class="jt-column">
          <div class="jt-telling" role="status">
            <strong>{view.title}</strong>
            <p>{view.text}</p>
          </div>
          <Working key={`${view.key} ${Boolean(view.question)}`} view={view} />
        </div>
      </div>
      <div class="jt-lesson-notes">
        <ConnectionNote />
        {player.error.value && kernel.connection.value === "live" && (
          <Note text={player.error.value} onDismiss={dismiss} />
        )}
      </div>
    </Frame>
  );
}

/** Page Up and Page Down are what a presenter's remote sends. */
function turnPage(player: Player, event: KeyboardEvent): boolean {
  const isInField = (event.target as Element).matches("input[type=text], select");
  if (isInField || event.ctrlKey || event.metaKey || event.altKey) return false;
  const index = player.index.value;
  const places: Record<string, number | undefined> = {
    ArrowLeft: index - 1,
    PageUp: index - 1,
    ArrowRight: index + 1,
    PageDown: index + 1,
    Home: 0,
    End: Infinity,
  };
  const place = places[event.key];
  if (place !== undefined) player.go(place);
  return place !== undefined;
}
