/** The selection bar's buttons that depend on the kind of model. */

import type { VNode } from "preact";
import type { Link } from "#messages";
import { parentOf } from "../../canvas/scene";
import { useModelKind } from "../../kinds/models";
import { isReversible } from "../../kinds/roles";
import { Button } from "../../ui/Button";
import { Menu } from "../../ui/Menu";
import { useBench } from "../bench";

interface Props {
  link: Link | null;
  names: readonly string[];
}

const LAGS = ["Same step", "Previous step", "2 steps before", "3 steps before", "4 steps before"];

export function ArcTools({ link }: Props): VNode | null {
  const bench = useBench();
  const { takesTime } = useModelKind();
  if (!link) return null;
  const { source, target, lag: now = 0 } = link;
  const reverse = async (): Promise<void> => {
    const { error } = await bench.kernel.do("reverse_arc", { source, target });
    if (error === undefined) bench.select([], { ...link, source: target, target: source });
  };
  const setLag = async (lag: number): Promise<void> => {
    const { error } = await bench.kernel.do("set_lag", { source: parentOf(link), target, lag });
    if (error === undefined) bench.select([], { ...link, lag });
  };
  if (now) {
    const items = LAGS.flatMap((label, lag) =>
      lag === now || (!lag && source === target) ? [] : { label, run: () => setLag(lag) },
    );
    return <Menu label={LAGS[now] ?? `${now} steps before`} items={items} />;
  }
  return (
    <>
      {isReversible(bench, source, target) && (
        <Button
          icon="reverse"
          hint="Turn the arc round by Bayes' rule; the joint stays the same"
          onClick={reverse}
        >
          Reverse
        </Button>
      )}
      {takesTime && (
        <Button hint="Have the arc come from the previous step in time" onClick={() => setLag(1)}>
          From previous step
        </Button>
      )}
    </>
  );
}

export function FactorTools({ link, names }: Props): VNode | null {
  const bench = useBench();
  const add = async (): Promise<void> => {
    const { value } = await bench.kernel.do("add_factor", { names });
    if (value === undefined) return;
    bench.factor.value = value;
    bench.inspect(names[0] as string, "table");
  };
  const edit = async ({ source, target }: Link): Promise<void> => {
    const { value: factors = [] } = await bench.kernel.ask("list_factors", { name: source });
    const shared = factors.filter(([, variables]) => variables.includes(target));
    bench.factor.value = shared.sort((a, b) => a[1].length - b[1].length)[0]?.[0] ?? null;
    bench.inspect(source, "table");
  };
  if (!link) return <Button onClick={add}>Add factor</Button>;
  return bench.only ? null : <Button onClick={() => edit(link)}>Edit factor</Button>;
}
