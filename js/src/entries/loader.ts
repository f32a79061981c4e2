// A page never unloads a module, and anywidget would load one for each widget. This stand-in loads each
// real module once, so keep it tiny. That also keeps it within anywidget's two-second limit on loading.

import type { WidgetModel } from "../anywidget/model";
import type { WidgetModule } from "../anywidget/widget";
import { importSource } from "../kernel/import-source";

const page = globalThis as { jtWidgetsModules?: Map<string, Promise<{ default: WidgetModule }>> };

async function moduleOf(model: WidgetModel): Promise<WidgetModule> {
  const source = model.get("_module") as string;
  page.jtWidgetsModules ??= new Map();
  const module = page.jtWidgetsModules.get(source) ?? importSource<{ default: WidgetModule }>(source);
  page.jtWidgetsModules.set(source, module);
  return (await module).default;
}

export default {
  initialize(options: Parameters<WidgetModule["initialize"]>[0]): void {
    moduleOf(options.model).then((module) => module.initialize(options));
  },
  async render(options: Parameters<WidgetModule["render"]>[0]): Promise<() => void> {
    return (await moduleOf(options.model)).render(options);
  },
};
