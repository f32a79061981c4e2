/** Looks requests up in the types that are generated from Python. */
import type { Result } from "./transport";

/** What one kind of widget syncs and answers. */
export interface Messages {
  state: { _revision: number };
  requests: Record<string, { arguments: object; reply: unknown }>;
}
export type Name<M extends Messages> = keyof M["requests"] & string;
export type Arguments<M extends Messages, N extends Name<M>> = M["requests"][N]["arguments"];
export type Value<M extends Messages, N extends Name<M>> = M["requests"][N]["reply"];

type Nothing = Record<string, never>;

/** A request's arguments can be left out only if it has none. */
export type Given<A> = Nothing extends A ? [args?: A] : [args: A];

/** The arguments `A` that are left once `Fields` are filled in, or never if those do not fit. */
type Rest<A, Fields> = keyof Fields extends keyof A
  ? Fields extends Pick<A, keyof Fields & keyof A>
    ? keyof A extends keyof Fields
      ? Nothing
      : Omit<A, keyof Fields>
    : never
  : never;

/** Reports gestures about one thing, whose `Fields` it fills in. */
export type Sender<M extends Messages, Fields> = <N extends Name<M>>(
  name: N,
  args: Rest<Arguments<M, N>, Fields>,
) => Promise<Result<Value<M, N>>>;
