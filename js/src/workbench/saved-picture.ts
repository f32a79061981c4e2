/** Keeps the static picture in the notebook's saved output as new as the widget. */

import { effect } from "@preact/signals";
import type { PaneMessages } from "#messages";
import type { Kernel } from "../kernel/kernel";

const WIDGET = "application/vnd.jupyter.widget-view+json";
const QUIET_MS = 1500;

type Bundle = Record<string, unknown> & { [WIDGET]?: { model_id: string } };

/** A shared map, or before JupyterLab 4.3 a plain object. */
type Output = { get?(key: "data"): Bundle | undefined; data?: Bundle };

/** The notebook of JupyterLab and Notebook. Other hosts keep the first picture. */
interface Notebook {
  dirty: boolean;
  sharedModel?: { cells?: { ymodel?: { get(key: "outputs"): Iterable<Output> | undefined } }[] };
}

/** Renews the picture after each pause in the work. The function returned does so at once. */
export function followWithPicture(kernel: Kernel<PaneMessages>): () => Promise<void> {
  const notebook = kernel.transport.host?.notebook as Notebook | undefined;
  // The cell may have changed the widget between showing it and this view's start.
  let pictured = 0;

  const renew = async (): Promise<void> => {
    const isCurrent = pictured === kernel.revision.peek() && !kernel.isBusy.peek();
    if (!notebook?.sharedModel || isCurrent) return;
    pictured = kernel.revision.peek();
    const fresh: Bundle | undefined = (await kernel.ask("read_output")).value;
    for (const cell of (fresh && notebook.sharedModel.cells) ?? []) {
      for (const output of cell.ymodel?.get("outputs") ?? []) {
        const data = output.get?.("data") ?? output.data;
        if (!data || data[WIDGET]?.model_id !== fresh?.[WIDGET]?.model_id) continue;
        if (Object.entries(fresh ?? {}).every(([type, value]) => type === WIDGET || data[type] === value))
          continue;
        // In place and unannounced: a proper update of the output would rebuild the widget under the user.
        for (const type of Object.keys(data)) Reflect.deleteProperty(data, type);
        Object.assign(data, fresh);
        notebook.dirty = true;
      }
    }
  };
  const stop = effect(() => {
    if (kernel.revision.value === pictured) return;
    const timer = setTimeout(renew, QUIET_MS);
    return () => clearTimeout(timer);
  });
  kernel.closed.addEventListener("abort", stop);
  return renew;
}
