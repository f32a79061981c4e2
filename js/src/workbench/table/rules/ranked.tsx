import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RankedVariable } from "#messages";
import { Button } from "../../../ui/Button";
import { FieldsForm, Select } from "../../../ui/fields";
import { TextField } from "../../../ui/TextField";
import { type Bench, useAnswer, useBench } from "../../bench";
import { Dialog } from "../../Dialog";
import type { RuleEditor } from "./index";

export const ranked: RuleEditor = {
  label: () => "Ranked",
  hint: () => "Follows the weighted mean of its parents. A negative weight turns a parent's scale round.",
  choose: makeRanked,
  Settings: Weights,
};

/** Asks first if the names leave a doubt. */
async function makeRanked(bench: Bench, name: string): Promise<void> {
  const { value: variables } = await bench.kernel.do("read_ranks", { name });
  if (!variables) return;
  if (variables.every(({ order }) => order.length)) bench.kernel.do("set_ranked", { name, order: [] });
  else bench.showDialog(<OrderDialog name={name} variables={variables} />);
}

function Weights({ name }: { name: string }): VNode | null {
  const bench = useBench();
  const { value: variables } = useAnswer("read_ranks", { name });
  const own = variables?.at(-1);
  if (!variables || !own) return null;
  const isReadOnly = !bench.canEdit.value;
  const reorder = (): void => bench.showDialog(<OrderDialog name={name} variables={variables} />);
  const field = (label: string, value: string, parent: string | null): VNode => (
    <TextField
      label={label}
      value={value}
      isReadOnly={isReadOnly}
      commit={(text) => bench.kernel.do("set_rank_number", { name, parent, text })}
    />
  );
  const order = ({ order }: RankedVariable): VNode => (
    <span class="jt-hint">{order.join(" < ") || "No order yet"}</span>
  );
  return (
    <div class="jt-ranks">
      {variables.slice(0, -1).map((parent) => (
        <div key={parent.name}>
          <span>{bench.title(parent.name)}</span>
          {field(`Weight of ${bench.title(parent.name)}`, parent.number, parent.name)}
          {order(parent)}
        </div>
      ))}
      <div>
        <strong title="The standard deviation, on a scale from 0 to 1">Spread</strong>
        {field("Spread", own.number, null)}
        <span class="jt-item">
          {order(own)}
          {!isReadOnly && <Button onClick={reorder}>Order…</Button>}
        </span>
      </div>
    </div>
  );
}

function OrderDialog({ name, variables }: { name: string; variables: RankedVariable[] }): VNode {
  const bench = useBench();
  const [orders, setOrders] = useState(variables.map(({ order }) => JSON.stringify(order)));
  const apply = async (): Promise<void> => {
    const order = variables.map<[string, string[]]>(({ name }, index) => [
      name,
      JSON.parse(orders[index] ?? "[]"),
    ]);
    if ((await bench.kernel.do("set_ranked", { name, order })).error === undefined) bench.closeDialog();
  };
  return (
    <Dialog title="How do the states rank, from low to high?">
      <p class="jt-hint">For an order that is not offered, first move the states into it.</p>
      <FieldsForm button="Apply" onSubmit={apply}>
        {variables.map(({ name, states, order }, index) => {
          const known = order.length ? [order, order.toReversed()] : [];
          const offered = new Map(
            [...known, states, states.toReversed()].map((each) => [JSON.stringify(each), each.join(" < ")]),
          );
          const chosen = orders[index] ?? "";
          return (
            <label key={name}>
              <span>{bench.title(name)}</span>
              <Select
                choices={[...offered]}
                value={offered.has(chosen) ? chosen : null}
                prompt="Choose an order"
                isRequired
                onChoose={(order) => setOrders(orders.with(index, order))}
              />
            </label>
          );
        })}
      </FieldsForm>
    </Dialog>
  );
}
