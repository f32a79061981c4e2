import { type ComponentChildren, createContext, render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { KernelContext } from "../kernel/hooks";
import { Kernel, type Messages } from "../kernel/kernel";
import type { WidgetHost, WidgetModel } from "../kernel/model";
import { releaseOnClose } from "../kernel/release";

export const DarkContext = createContext(false);

interface RenderOptions {
  model: WidgetModel;
  el: HTMLElement;
  host?: WidgetHost;
}

export interface WidgetModule {
  initialize(options: { model: WidgetModel }): void;
  render(options: RenderOptions): () => void;
}

/** An anywidget module that shows `content` in each of the model's views. */
export function widget<M extends Messages>(content: (kernel: Kernel<M>) => VNode): WidgetModule {
  return {
    initialize({ model }) {
      // Not awaited: the widget must show even where the page has no ipycytoscape.
      releaseOnClose(model).catch(console.debug);
    },
    render({ model, el, host }) {
      const view = new AbortController();
      const kernel = new Kernel<M>(model, host, view.signal);
      render(
        <KernelContext.Provider value={kernel}>
          <Themed>{content(kernel)}</Themed>
        </KernelContext.Provider>,
        el,
      );
      return () => {
        render(null, el);
        view.abort();
      };
    },
  };
}

function Themed({ children }: { children: ComponentChildren }): VNode {
  const [isDark, setDark] = useState(isPageDark);
  useEffect(() => {
    const changes = new MutationObserver(() => setDark(isPageDark()));
    changes.observe(document.body, { attributeFilter: ["class", "data-jp-theme-light"] });
    return () => changes.disconnect();
  }, []);
  // Keys stay inside, or `b` and `d d` would edit the notebook. The ignore classes keep $ out of MathJax.
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only stops events, and offers no action.
    <div
      class={`jt tex2jax_ignore mathjax_ignore ${isDark ? "jt-dark" : ""}`}
      data-lm-suppress-shortcuts="true"
      onKeyDown={(event) => event.stopPropagation()}
    >
      <DarkContext.Provider value={isDark}>{children}</DarkContext.Provider>
    </div>
  );
}

function isPageDark(): boolean {
  return document.body.matches('[data-jp-theme-light="false"], .dark, .theme-dark, .vscode-dark');
}
