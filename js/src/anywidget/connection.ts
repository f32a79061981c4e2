import { type ReadonlySignal, signal } from "@preact/signals";
import type { Connection } from "../kernel/transport";
import type { WidgetModel } from "./model";

export function watchConnection(model: WidgetModel, closed: AbortSignal): ReadonlySignal<Connection> {
  const kernel = model.widget_manager?.kernel;
  // Null is Jupyter with no kernel. Undefined is a host that does not tell.
  const connection = signal<Connection>(kernel === null ? "lost" : "live");
  const onStatus = (_: unknown, status: string): void => {
    if (["restarting", "autorestarting", "terminating", "dead"].includes(status)) connection.value = "lost";
  };
  const onLink = (_: unknown, status: string): void => {
    if (connection.value === "lost") return;
    connection.value = status === "connected" ? "live" : "interrupted";
  };
  kernel?.statusChanged?.connect(onStatus);
  kernel?.connectionStatusChanged?.connect(onLink);
  closed.addEventListener("abort", () => {
    kernel?.statusChanged?.disconnect(onStatus);
    kernel?.connectionStatusChanged?.disconnect(onLink);
  });
  return connection;
}
