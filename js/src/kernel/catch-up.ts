import { signal } from "@preact/signals";
import { type IOPubMessage, sendThen, type WidgetModel } from "./model";

const RATE_WARNING = /^\s*IOPub (message|data) rate exceeded/;
const PAUSE_MS = 100;

interface Options {
  closed: AbortSignal;
  /** The message that asks the kernel to send everything again, or null while it cannot be reached. */
  request(): object | null;
  /** Called after the whole state has arrived, or with `false` if the widget no longer answers. */
  onEnd(isAnswered: boolean): void;
}

/**
 * Asks for the whole state again when messages may have been lost.
 *
 * Past its rate limit, Jupyter's server warns once and then drops messages, at most until the kernel next
 * finishes a request. So the first try may be dropped too, but the second is not without a new warning.
 */
export class CatchUp {
  /** What is shown may be out of date. */
  readonly isBehind = signal(false);
  /** An update is missing, so the traits may not fit together. */
  hasGap = false;
  private triesLeft = 0;
  private isAsking = false;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly model: WidgetModel,
    private readonly options: Options,
  ) {
    const read = () => ({ revision: model.get("_revision") as number, resends: model.get("_resends") });
    let seen = read();
    const onUpdate = (): void => {
      const before = seen;
      seen = read();
      if (seen.resends !== before.resends) this.end(true);
      else if (seen.revision > before.revision + 1) {
        this.hasGap = true;
        this.start();
      }
      this.isBehind.value = this.hasGap;
    };
    model.on("change:_revision", onUpdate);
    model.on("change:_resends", onUpdate);
    const onOutput = (_: unknown, { content }: IOPubMessage): void => {
      if (content.name !== "stderr" || !RATE_WARNING.test(content.text ?? "")) return;
      this.isBehind.value = true;
      this.start();
    };
    const outputs = model.widget_manager?.kernel?.iopubMessage;
    outputs?.connect(onOutput);
    options.closed.addEventListener("abort", () => outputs?.disconnect(onOutput));
  }

  start(): void {
    this.triesLeft = 2;
    // One request at a time, or they would pile up behind a long cell.
    if (!this.isAsking) this.askSoon();
  }

  /** For a new connection, on which no earlier request will be answered. */
  restart(): void {
    this.isAsking = false;
    this.start();
  }

  private askSoon(): void {
    this.isAsking = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const request = !this.options.closed.aborted && this.options.request();
      if (!request) return;
      sendThen(this.model, request, () => {
        if (!this.triesLeft) return;
        if (--this.triesLeft) this.askSoon();
        else this.end(false);
      });
    }, PAUSE_MS);
  }

  private end(isAnswered: boolean): void {
    this.triesLeft = 0;
    this.isAsking = this.hasGap = this.isBehind.value = false;
    this.options.onEnd(isAnswered);
  }
}
