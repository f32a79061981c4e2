import type { VNode } from "preact";
import { useCallback, useMemo, useState } from "preact/hooks";
import type { Elimination, OrderCost, StructurePicture } from "#messages";
import { type Link, linkId } from "../../canvas/scene";
import type { Answer } from "../../kernel/hooks";
import { Button, LinkButton } from "../../ui/Button";
import { named, Select } from "../../ui/fields";
import { plural } from "../../ui/numerals";
import { Table } from "../../ui/Table";
import { useAnswer, useBench } from "../bench";
import { Cost, LinkKeys } from "./Legend";
import { StructureCanvas } from "./StructureCanvas";

const OWN_ORDER = "own";

/** The triangulated graph's tab. Clicks on variables start an order of the user's, which the default completes. */
export function TriangulatedGraph({ picture }: { picture: StructurePicture }): VNode {
  const bench = useBench();
  const { kernel } = bench;
  const { order, strategies } = picture;
  const chosen = Array.isArray(order) ? order : null;
  const orders: [string, string][] = [["", "cheapest"], ...named(strategies)];
  if (chosen) orders.push([OWN_ORDER, "your order"]);
  const [pointed, setPointed] = useState<string | null>(null);
  const [isComparing, setComparing] = useState(false);
  const costs = useAnswer("cost_of_order", chosen || isComparing ? {} : null, picture);
  const answer = useAnswer("preview_elimination", pointed === null ? null : { name: pointed }, picture);
  const preview = answer.isStale ? null : answer.value;

  const { scene, proposed, later } = useMemo(() => {
    const fillIns = picture.links.filter((link) => link.kind === "fill-in");
    const ends = ({ source, target }: Link): string => JSON.stringify([source, target].sort());
    const drawn = new Map(fillIns.map((link) => [ends(link), link]));
    const added = (preview?.fillIns ?? []).map((link) => drawn.get(ends(link)) ?? link);
    return {
      scene: preview ? { boxes: picture.boxes, links: [...new Set([...picture.links, ...added])] } : picture,
      proposed: new Set(added.map(linkId)),
      later: new Set(chosen ? fillIns.slice(costs.value?.[0].fillIns ?? 0).map(linkId) : []),
    };
  }, [picture, preview, chosen, costs.value]);
  const linkLook = useCallback(
    (link: Link): string => {
      if (proposed.has(linkId(link))) return "proposed";
      return later.has(linkId(link)) || chosen?.includes(link.source) || chosen?.includes(link.target)
        ? "faint"
        : "";
    },
    [proposed, later, chosen],
  );

  return (
    <>
      <div class="jt-strip">
        <Select
          label="Heuristic"
          choices={orders}
          value={chosen ? OWN_ORDER : String(order ?? "")}
          onChoose={(name) => kernel.do("set_order", { order: name || null })}
        />
        <Button
          isPressed={isComparing}
          hint="Each heuristic, and the least possible width"
          onClick={() => setComparing(!isComparing)}
        >
          Compare
        </Button>
      </div>
      <div class="jt-strip is-second">
        <Cost picture={picture} />
        <LinkKeys picture={picture} />
      </div>
      <StructureCanvas
        label="Triangulated graph"
        scene={scene}
        onChoose={(box) => kernel.do("toggle_eliminated", { name: box.id })}
        onHover={(box) => setPointed(box?.id ?? null)}
        boxLook={(box) =>
          chosen?.includes(box.id) ? "is-faint" : preview?.clique.includes(box.id) ? "is-lit" : ""
        }
        linkLook={linkLook}
      />
      <div class="jt-strip jt-commentary" role="status">
        {commentary(pointed && bench.title(pointed), preview, chosen, costs.value?.[0])}
      </div>
      {isComparing && <OrderComparison costs={costs} isOwn={Boolean(chosen)} />}
    </>
  );
}

function commentary(
  pointed: string | null,
  preview: Elimination | null | undefined,
  chosen: string[] | null,
  soFar?: OrderCost,
): string {
  if (preview) {
    const fillIns = preview.fillIns.length
      ? `adds ${plural(preview.fillIns.length, "fill-in")}`
      : "adds no fill-in";
    return `Eliminating ${pointed} ${chosen ? "next" : "first"} ${fillIns}, with a clique of ${preview.cells} cells.`;
  }
  if (!chosen || !soFar) return "Numbers give the elimination order. Click a variable to start your own.";
  const cost = `So far: width ${soFar.width}, ${plural(soFar.fillIns, "fill-in")}, ${soFar.cells} cells.`;
  return `${cost} ${pointed === null ? `${chosen.length} eliminated by you.` : `Click to put ${pointed} back.`}`;
}

type Costs = Answer<[soFar: OrderCost, whole: OrderCost]>;

/** A table of what the order in use costs, beside each heuristic and the narrowest order found. */
function OrderComparison({ costs, isOwn }: { costs: Costs; isOwn: boolean }): VNode {
  const { kernel, network } = useBench();
  const { value: rivals, isStale } = useAnswer("compare_orders", {}, network.value);
  const row = (title: string, { width, fillIns, cells }: OrderCost, order?: string | string[]): VNode => (
    <tr key={title}>
      <td>
        {order ? (
          <LinkButton hint="Use this order" onClick={() => kernel.do("set_order", { order })}>
            {title}
          </LinkButton>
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
        {rivals?.map(([title, cost, order]) => row(title, cost, order))}
      </Table>
    </div>
  );
}
