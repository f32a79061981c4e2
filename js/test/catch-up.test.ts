import { deepEqual, equal, match } from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { PaneMessages } from "#messages";
import type { WidgetModel } from "../src/anywidget/model";
import { WidgetTransport } from "../src/anywidget/transport";
import { Kernel } from "../src/kernel/kernel";
import { settled } from "./stand-in";

/** A view that has just caught up, with the test in the place of Jupyter. */
async function view({ mock }: TestContext) {
  mock.timers.enable({ apis: ["setTimeout"] });
  const listeners: [string, (...values: never[]) => void][] = [];
  const emit = (event: string, ...values: unknown[]) => {
    for (const [name, listener] of listeners) if (name === event) listener(...(values as never[]));
  };
  const slot = (event: string) => ({
    connect: (listener: (...values: never[]) => void) => listeners.push([event, listener]),
    disconnect() {},
  });
  const idle = { content: { execution_state: "idle" } };
  const traits: Record<string, unknown> = { _revision: 0, _resend_id: "", height: 300 };
  const outbox: { id?: string; resend?: string; batch?: string; finish(): void }[] = [];
  const model: WidgetModel = {
    get: (name) => traits[name],
    on: (event, listener) => listeners.push([event, listener]),
    send(content, callbacks) {
      const finish = () => {
        emit("socket", null, { msg: idle });
        callbacks?.iopub.status(idle);
      };
      outbox.push({ ...(content as object), finish });
    },
    widget_manager: {
      kernel: {
        anyMessage: slot("socket"),
        statusChanged: slot("status"),
        connectionStatusChanged: slot("link"),
      },
    },
  };
  const closed = new AbortController().signal;
  const kernel = new Kernel<PaneMessages>(
    new WidgetTransport<PaneMessages["state"]>(model, undefined, closed),
    closed,
  );
  const jupyter = {
    kernel,
    outbox,
    emit,
    height: kernel.trait("height"),
    /** The next message that the view sends. */
    next() {
      mock.timers.tick(1000);
      return outbox.shift();
    },
    async update(changes: object) {
      Object.assign(traits, changes);
      for (const name of Object.keys(changes)) emit(`change:${name}`);
      await settled();
    },
    async resend(changes = {}) {
      const asked = jupyter.next();
      await jupyter.update({ _resend_id: asked?.resend, ...changes });
      asked?.finish();
      return asked;
    },
    reply: (id: unknown, revision: number) =>
      emit("msg:custom", { reply: id, revision, results: [{ value: null }] }),
  };
  await jupyter.resend();
  return jupyter;
}

test("nothing is asked for while nothing is lost", async (context) => {
  const { update, height, next } = await view(context);
  await update({ _revision: 1, height: 400 });
  deepEqual([height.value, next()], [400, undefined]);
});

test("a reply counts only in its own view, once its revision has arrived", async (context) => {
  const { kernel, next, reply, update } = await view(context);
  kernel.do("undo");
  reply("another view's", 0);
  reply(next()?.id, 1);
  equal(kernel.isBusy.value, true);
  await update({ _revision: 1 });
  equal(kernel.isBusy.value, false);
});

test("after a skipped revision the last whole state stays until all of it is sent again", async (context) => {
  const { kernel, update, height, resend } = await view(context);
  await update({ _revision: 2, height: 400 });
  deepEqual([height.value, kernel.isBusy.value], [300, true]);
  await resend();
  deepEqual([height.value, kernel.isBusy.value], [400, false]);
});

test("a lost reply is asked for again, and the request is not repeated", async (context) => {
  const { kernel, next, resend, reply } = await view(context);
  const result = kernel.do("undo");
  const batch = next();
  batch?.finish();
  equal((await resend({ _revision: 1 }))?.batch, batch?.id);
  reply(batch?.id, 1);
  deepEqual([await result, next()], [{ value: null }, undefined]);
});

test("after the server's warning it asks, and asks again if that is dropped too", async (context) => {
  const { kernel, emit, next, resend, height } = await view(context);
  emit("socket", null, { msg: { content: { name: "stderr", text: "IOPub message rate exceeded." } } });
  equal(kernel.isBusy.value, true);
  const first = next();
  equal(next(), undefined, "Requests must not pile up behind a long cell.");
  first?.finish();
  await resend({ _revision: 5, height: 500 });
  deepEqual([height.value, kernel.isBusy.value, next()], [500, false, undefined]);
});

test("a widget that ignores both tries is said to be closed", async (context) => {
  const { kernel, next } = await view(context);
  const result = kernel.do("undo");
  for (let message = 0; message < 3; message++) next()?.finish();
  match((await result).error, /closed in Python/);
  match(kernel.fault.value, /closed in Python/);
  equal(next(), undefined);
});

test("requests fail while the line is down, and the view catches up when it is back", async (context) => {
  const { kernel, emit, outbox, resend, height } = await view(context);
  const results = [kernel.do("undo"), kernel.do("redo")];
  emit("link", null, "connecting");
  for (const { error } of await Promise.all([...results, kernel.do("undo")])) match(error, /not connected/);
  deepEqual([outbox.splice(0).length, kernel.isBusy.value], [1, false]);
  emit("link", null, "connected");
  await resend({ _revision: 3, height: 400 });
  equal(height.value, 400);
});

test("a restarted kernel is lost for good", async (context) => {
  const { kernel, emit, next } = await view(context);
  emit("status", null, "restarting");
  emit("link", null, "connected");
  deepEqual([kernel.connection.value, next()], ["lost", undefined]);
});
