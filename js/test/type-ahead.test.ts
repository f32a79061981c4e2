import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import type { PaneMessages } from "#messages";
import { TypeAhead } from "../src/workbench/type-ahead";
import { settled, standIn } from "./stand-in";

class Key extends Event {
  readonly key?: string;
  readonly ctrlKey?: boolean;
  constructor(type: string, { key, ctrlKey }: KeyboardEventInit) {
    super(type, { cancelable: true });
    Object.assign(this, { key, ctrlKey });
  }
}

/** A page whose focus is on the canvas, until `page.isInField` is set. */
function typing() {
  const line = standIn<PaneMessages>();
  const keys = new TypeAhead(line.kernel);
  const page = { text: "", isInField: false };
  const document = {
    activeElement: { closest: () => true, matches: () => page.isInField, dispatchEvent: () => true },
    execCommand(command: string, _: boolean, text: string) {
      page.text = command === "delete" ? page.text.slice(0, -1) : page.text + text;
    },
  };
  Object.assign(globalThis, { document, KeyboardEvent: Key, ClipboardEvent: class {} });
  const isHeld = (key: string, ctrlKey = false): boolean => {
    const event = new KeyboardEvent("keydown", { key, ctrlKey });
    keys.catchKey(event);
    return event.defaultPrevented;
  };
  return { ...line, keys, page, isHeld };
}

test("keys pressed before a field arrives are typed into it, in order", async () => {
  const { keys, kernel, page, isHeld, answer } = typing();
  equal(isHeld("n"), false);
  keys.after(() => kernel.do("add_variable", { x: 0, y: 0 }));
  for (const key of ["R", "x", "Backspace", "Shift", "a"]) equal(isHeld(key), true);
  await settled();
  page.isInField = true;
  await answer([{ value: "X1" }]);
  deepEqual([page.text, isHeld("i")], ["Ra", false]);
});

test("the clipboard's keys pass, and other shortcuts type nothing", async () => {
  const { keys, kernel, page, isHeld, answer } = typing();
  keys.after(() => kernel.do("add_variable", { x: 0, y: 0 }));
  deepEqual([isHeld("v", true), isHeld("z", true)], [false, true]);
  page.isInField = true;
  await answer([{ value: "X1" }]);
  equal(page.text, "");
});

test("keys wait for a table that is still being asked for, and no longer than the kernel takes", async () => {
  const { keys, kernel, isHeld, answer } = typing();
  keys.after(() => void kernel.ask("read_table", { table: "A" }));
  await settled();
  equal(isHeld("1"), true);
  await answer([{ error: "There is no such table." }]);
  equal(isHeld("2"), false);
});
