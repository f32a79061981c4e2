import { computed, signal } from "@preact/signals";
import { Kernel } from "../src/kernel/kernel";
import type { Messages } from "../src/kernel/messages";
import type { Request, Result, Transport } from "../src/kernel/transport";

/** A transport with no kernel. A batch waits until the test answers it. */
export function standIn<M extends Messages>(
  start: Partial<M["state"]> = {},
  extras: Partial<Transport<M["state"]>> = {},
) {
  const state = signal({ _revision: 0, ...start } as M["state"]);
  const batches: Request[][] = [];
  let finish: (results: Result<unknown>[]) => void;
  const transport: Transport<M["state"]> = {
    ...extras,
    state: (name) => computed(() => state.value[name]),
    send(requests, done) {
      batches.push(requests);
      finish = done;
    },
  };
  return {
    kernel: new Kernel<M>(transport, new AbortController().signal),
    /** The name and arguments of each request so far, by batch. */
    sent: () => batches.map((requests) => requests.map((request) => [request.name, request.arguments])),
    async answer(results: Result<unknown>[] = [{ value: null }], changes: Partial<M["state"]> = {}) {
      state.value = { ...state.value, ...changes, _revision: state.value._revision + 1 };
      finish(results);
      await settled();
    },
  };
}

/** Lets promises run. Unlike a timer, this works while timers are mocked. */
export async function settled(): Promise<void> {
  for (let turn = 0; turn < 200; turn++) await Promise.resolve();
}
