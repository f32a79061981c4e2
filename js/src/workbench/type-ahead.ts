import type { PaneMessages } from "#messages";
import type { Kernel } from "../kernel/kernel";
import { focused, rendered } from "../ui/focus";

type Typed = KeyboardEvent | ClipboardEvent;
type Action = () => unknown;

/**
 * Keeps the keys that are pressed while a field is still on its way from the kernel, and gives them to it.
 * Without this, the first letters of a name would be lost or run as shortcuts.
 */
export class TypeAhead {
  private readonly waiting: (Typed | Action)[] = [];
  private isRunning = false;
  private isReplaying = false;

  constructor(private readonly kernel: Kernel<PaneMessages>) {}

  /** Do something in its turn among the keys, and hold the keys after it until its outcome is on screen. */
  after(action: Action): void {
    if (this.isReplaying) this.waiting.unshift(action);
    else this.waiting.push(action);
    if (!this.isRunning) this.run();
  }

  /** For the capture phase of `keydown`. The clipboard's own keys pass, to come back as a paste. */
  catchKey(event: KeyboardEvent): void {
    const isForClipboard = (event.ctrlKey || event.metaKey) && /^[cvx]$/i.test(event.key);
    if (!isForClipboard && !event.isComposing) this.hold(event, new KeyboardEvent("keydown", event));
  }

  catchPaste(event: ClipboardEvent): void {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", event.clipboardData?.getData("text/plain") ?? "");
    this.hold(event, new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }

  private hold(event: Event, copy: Typed): void {
    if (!this.isRunning || this.isReplaying) return;
    event.preventDefault();
    event.stopPropagation();
    this.waiting.push(copy);
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    try {
      for (let next = this.waiting.shift(); next; next = this.waiting.shift()) {
        if (next instanceof Event) this.replay(next);
        else await next();
        await rendered();
        if (!(next instanceof Event)) await this.controlFocused();
      }
    } finally {
      this.isRunning = false;
    }
  }

  private replay(event: Typed): void {
    const target = focused();
    if (!target?.closest(".jt")) return;
    this.isReplaying = true;
    // The browser does nothing of its own for an event that a script made.
    if (target.dispatchEvent(event) && target.matches("input, textarea")) {
      if (event instanceof ClipboardEvent)
        document.execCommand("insertText", false, event.clipboardData?.getData("text/plain"));
      else if (event.key === "Backspace") document.execCommand("delete");
      else if ([...event.key].length === 1 && !event.ctrlKey && !event.metaKey)
        document.execCommand("insertText", false, event.key);
    }
    this.isReplaying = false;
  }

  /** A table takes a question or two to appear. Waiting any longer would let a click overtake the keys. */
  private async controlFocused(): Promise<void> {
    while (!focused()?.matches("input, button")) {
      const reply = this.kernel.nextReply;
      if (!reply) return;
      await reply.then(rendered);
    }
  }
}
