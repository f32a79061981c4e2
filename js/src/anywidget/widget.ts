import type { VNode } from "preact";
import type { Kernel } from "../kernel/kernel";
import type { Messages } from "../kernel/messages";
import { mount } from "../ui/mount";
import type { WidgetHost, WidgetModel } from "./model";
import { releaseOnClose } from "./release";
import { WidgetTransport } from "./transport";

export interface WidgetModule {
  initialize(options: { model: WidgetModel }): void;
  render(options: { model: WidgetModel; el: HTMLElement; host?: WidgetHost }): () => void;
}

/** An anywidget module that shows `content` in each of the model's views. */
export function widget<M extends Messages>(content: (kernel: Kernel<M>) => VNode): WidgetModule {
  return {
    initialize({ model }) {
      // Not awaited: the widget must show even where the page has no ipycytoscape.
      releaseOnClose(model).catch(console.debug);
    },
    render: ({ model, el, host }) => mount(el, (closed) => new WidgetTransport(model, host, closed), content),
  };
}
