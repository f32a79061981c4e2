import { batch, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { ShellMessages } from "#messages";
import { CatchUp } from "./catch-up";
import { type Connection, watchConnection } from "./connection";
import { randomId, sendThen, type WidgetHost, type WidgetModel } from "./model";

/** What one kind of widget syncs and answers. The kinds are generated from Python. */
export interface Messages {
  state: ShellMessages["state"];
  requests: Record<string, { arguments: object; reply: unknown }>;
}
export type Name<M extends Messages> = keyof M["requests"] & string;
export type Arguments<M extends Messages, N extends Name<M>> = M["requests"][N]["arguments"];
export type Value<M extends Messages, N extends Name<M>> = M["requests"][N]["reply"];
/** The requests that take all of some fields. */
type Taking<M extends Messages, Field extends PropertyKey> = {
  [N in Name<M>]: Arguments<M, N> extends Record<Field, unknown> ? N : never;
}[Name<M>];
/** Reports gestures about one thing, whose fields it fills in. */
export type Sender<M extends Messages, Field extends PropertyKey> = <N extends Taking<M, Field>>(
  name: N,
  args: Omit<Arguments<M, N>, Field>,
) => Promise<Result<Value<M, N>>>;
/** A request's arguments can be left out only if it has none. */
export type Given<A> = Record<string, never> extends A ? [args?: A] : [args: A];
export type Result<T> =
  { value: T; error?: undefined } | { value?: undefined; error: string; isFault?: true };

const NOTICEABLE_MS = 200;
const CLOSED = "This widget was closed in Python. Run its cell again to go on.";

interface Request {
  name: string;
  arguments: object;
  isGesture: boolean;
  settle: ((result: Result<unknown>) => void)[];
}

interface Reply {
  reply: string;
  revision: number;
  results: Result<unknown>[];
}

/**
 * The line to the Python widget: its traits as signals, and requests with replies.
 *
 * One batch of requests is under way at a time and the rest wait, so a slow kernel gets a burst as one.
 */
export class Kernel<M extends Messages = ShellMessages> {
  readonly connection: ReadonlySignal<Connection>;
  /** True while a gesture's outcome, or an update that was lost, is not all here yet. */
  readonly isBusy = signal(false);
  /** Busy for long enough to say so. Restyling every bar for a quick reply would slow that reply down. */
  readonly isSlow = signal(false);
  /** Trouble that the kernel could not report through its own traits. */
  readonly fault = signal<string | null>(null);
  readonly revision: ReadonlySignal<number>;

  private readonly view = randomId();
  private readonly catchUp: CatchUp;
  private readonly traits = new Map<string, { shown: Signal<unknown>; latest: unknown }>();
  private waiting: Request[] = [];
  private sent: { id: string; requests: Request[]; reply?: Reply } | null = null;

  constructor(
    readonly model: WidgetModel,
    readonly host: WidgetHost | undefined,
    readonly closed: AbortSignal,
  ) {
    this.revision = this.trait("_revision");
    this.connection = watchConnection(model, closed);
    model.on("msg:custom", (message: Reply) => {
      if (!this.sent || message.reply !== this.sent.id) return;
      this.sent.reply = message;
      this.refresh();
    });
    this.catchUp = new CatchUp(model, {
      closed,
      awaited: () =>
        this.connection.peek() === "live" ? { view: this.view, batch: this.sent?.id ?? null } : null,
      onEnd: (isAnswered) => {
        if (isAnswered) return queueMicrotask(() => this.refresh());
        this.fault.value = CLOSED;
        this.abandon(CLOSED);
      },
    });
    this.catchUp.isBehind.subscribe(() => this.showProgress());
    const stop = this.connection.subscribe((connection) => {
      // This view cannot know what was lost before it was made, or while the connection was down.
      this.catchUp.start();
      if (connection === "live") this.catchUp.proceed();
      // A reply may have been lost with the connection, and would be awaited for ever.
      else queueMicrotask(() => this.abandon());
    });
    const stopTiming = effect(() => {
      this.isSlow.value = false;
      if (!this.isBusy.value) return;
      const timer = setTimeout(() => {
        this.isSlow.value = true;
      }, NOTICEABLE_MS);
      return () => clearTimeout(timer);
    });
    closed.addEventListener("abort", () => {
      stop();
      stopTiming();
    });
  }

  /** Settles with the batch that is under way, if there is one. */
  get nextReply(): Promise<unknown> | undefined {
    const request = this.sent?.requests[0];
    return request && new Promise((settle) => request.settle.push(settle));
  }

  trait<K extends keyof M["state"] & string>(name: K): ReadonlySignal<M["state"][K]> {
    if (!this.traits.has(name)) {
      const trait = { shown: signal(this.model.get(name)), latest: this.model.get(name) };
      this.traits.set(name, trait);
      // Read only on a change, so that an equal value that is sent again redraws nothing.
      this.model.on(`change:${name}`, () => {
        trait.latest = this.model.get(name);
        queueMicrotask(() => this.refresh());
      });
    }
    return this.traits.get(name)?.shown as ReadonlySignal<M["state"][K]>;
  }

  /** Report a gesture. The kernel shows any error itself. */
  do<N extends Name<M>>(name: N, ...[args]: Given<Arguments<M, N>>): Promise<Result<Value<M, N>>> {
    this.fault.value = null;
    return this.request(name, args ?? {}, true);
  }

  /** Report a gesture that can be folded into a like one. `merge` gets that one's arguments, if it still waits. */
  doMerged<N extends Name<M>>(
    name: N,
    merge: (earlier?: Arguments<M, N>) => Arguments<M, N>,
  ): Promise<Result<Value<M, N>>> {
    const last = this.waiting.at(-1);
    this.fault.value = null;
    if (last?.name !== name) return this.request(name, merge(), true);
    last.arguments = merge(last.arguments);
    return new Promise((settle) => last.settle.push(settle));
  }

  sender<Fields extends object>(fields: () => Fields): Sender<M, keyof Fields> {
    return (name, args) => this.request(name, { ...fields(), ...args }, true);
  }

  /** Ask for something to show. The caller shows any error. */
  ask<N extends Name<M>>(name: N, ...[args]: Given<Arguments<M, N>>): Promise<Result<Value<M, N>>> {
    return this.request(name, args ?? {}, false);
  }

  private request<T>(name: string, args: object, isGesture: boolean): Promise<Result<T>> {
    return new Promise((settle) => {
      this.waiting.push({
        name,
        arguments: args,
        isGesture,
        settle: [settle as (result: Result<unknown>) => void],
      });
      if (this.connection.peek() === "live") this.flush();
      else this.abandon();
    });
  }

  private flush(): void {
    if (!this.sent && this.waiting.length) {
      const [id, requests] = [randomId(), this.waiting.map(({ settle, ...request }) => request)];
      this.sent = { id, requests: this.waiting };
      this.waiting = [];
      sendThen(this.model, { id, view: this.view, requests }, () => {
        if (this.sent?.id === id) this.catchUp.start();
      });
    }
    this.showProgress();
  }

  private showProgress(): void {
    const hasGesture = (requests?: Request[]): boolean =>
      Boolean(requests?.some(({ isGesture }) => isGesture));
    const isBehind = this.catchUp.isBehind.peek() && this.connection.peek() === "live";
    this.isBusy.value = isBehind || hasGesture(this.waiting) || hasGesture(this.sent?.requests);
  }

  /** Traits change together, and a reply counts only once the state that it led to has arrived. */
  private refresh(): void {
    batch(() => {
      if (!this.catchUp.hasGap) for (const { shown, latest } of this.traits.values()) shown.value = latest;
      const reply = this.sent?.reply;
      if (!this.sent || !reply || reply.revision > this.revision.value) return this.showProgress();
      const { requests } = this.sent;
      this.sent = null;
      reply.results.forEach((result, index) => {
        if (result.error !== undefined && result.isFault) this.fault.value = result.error;
        for (const settle of requests[index]?.settle ?? []) settle(result);
      });
      this.flush();
    });
  }

  private abandon(error = "The kernel is not connected."): void {
    for (const request of [...(this.sent?.requests ?? []), ...this.waiting]) {
      for (const settle of request.settle) settle({ error });
    }
    this.sent = null;
    this.waiting = [];
    this.flush();
  }
}

export function floats(bytes: ArrayBufferView | null | undefined): Float64Array {
  if (!bytes?.byteLength) return new Float64Array();
  // A copy, because a message's buffer need not start on a multiple of eight.
  return new Float64Array(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength));
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
