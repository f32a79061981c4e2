import type { VNode } from "preact";
import type { OrderCost } from "#messages";
import type { Answer } from "../../kernel/hooks";
import { Table } from "../analysis/Result";
import { useAnswer, useBench } from "../bench";

export function OrderComparison({
  costs,
  isOwn,
}: {
  costs: Answer<[soFar: OrderCost, whole: OrderCost]>;
  isOwn: boolean;
}): VNode {
  const { kernel, network } = useBench();
  const { value: rivals, isStale } = useAnswer("compare_orders", {}, network.value);
  const row = (title: string, { width, fillIns, cells }: OrderCost, order?: string | string[]): VNode => (
    <tr key={title}>
      <td>
        {order ? (
          <button
            type="button"
            class="jt-link"
            title="Use this order"
            onClick={() => kernel.do("set_order", { order })}
          >
            {title}
          </button>
        ) : (
          <b>{title}</b>
        )}
      </td>
      {[width, fillIns.toLocaleString("en"), cells].map((figure, column) => (
        <td class="jt-number" key={column}>
          {figure}
        </td>
      ))}
    </tr>
  );
  return (
    <div class={`jt-result ${isStale || costs.isStale ? "is-stale" : ""}`}>
      <Table label="Orders compared" headings={["order", "width", "fill-ins", "cells"]}>
        {costs.value && row(isOwn ? "yours, completed" : "in use", costs.value[1])}
        {rivals?.heuristics.map(([name, cost]) => row(name, cost, name))}
        {rivals &&
          row(
            rivals.isProven ? "least width (proven)" : `narrowest found (at least ${rivals.lowerBound})`,
            rivals.narrowest,
            rivals.order,
          )}
      </Table>
    </div>
  );
}
