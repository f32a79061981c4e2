/** What the workbench does differently for each role of a node. A new kind of node is one more entry in `ROLES`. */

import type { VNode } from "preact";
import type { Box, PaneMessages } from "#messages";
import type { Palette } from "../canvas/palette";
import type { Name } from "../kernel/messages";
import type { Bench, InspectorTab } from "../workbench/bench";
import { Policy } from "../workbench/inspector/Policy";
import { Bars, type ReadoutProps } from "../workbench/network/Bars";
import { OptionBars, OptionsTag, UtilityValue } from "../workbench/network/Decisions";
import { StepTables, TableEditor } from "../workbench/table/TableEditor";

export interface Role {
  title: string;
  /** What its monitor shows below the name. */
  Readout(props: ReadoutProps): VNode;
  Tag?(props: { name: string }): VNode | null;
  /** What a finding on it is called, in place of the finding's kind. */
  findingWord?: string;
  /** Its bars are a posterior, which findings move, and an arc between two such nodes can be reversed. */
  isRandom: boolean;
  canBeParent: boolean;
  inspector: InspectorPlan;
  /** The button that opens the inspector in a workbench that cannot be edited. */
  opener?: [title: string, tab: InspectorTab];
  parentsHint?: string;
  /** Of the numbers in its table, if they need more than a probability does. */
  digits?: number;
  /** How it is painted from afar. An `outline` takes the place of the rectangle and its bar. */
  colour?: keyof Palette;
  outline?(box: Box): Path2D;
}

/** The inspector's tabs for a node, and what fills the first of them. */
export interface InspectorPlan {
  tabs: Partial<Record<InspectorTab, string>>;
  Table(props: { name: string }): VNode;
  /** The kernel must offer it for that tab to be shown. */
  request: Name<PaneMessages>;
}

export const ROLES: Record<NonNullable<Box["role"]>, Role> = {
  chance: {
    title: "Chance node",
    Readout: Bars,
    isRandom: true,
    canBeParent: true,
    inspector: {
      tabs: { table: "Table", variable: "States and parents", evidence: "Evidence" },
      Table: StepTables,
      request: "read_table",
    },
    opener: ["Evidence", "evidence"],
  },
  decision: {
    title: "Decision",
    Readout: OptionBars,
    Tag: OptionsTag,
    findingWord: "decided",
    isRandom: false,
    canBeParent: true,
    inspector: {
      tabs: { table: "Policy", variable: "Options and parents" },
      Table: Policy,
      request: "read_policy",
    },
    opener: ["Policy", "table"],
    parentsHint: "What is known when it is decided.",
    colour: "decision",
  },
  utility: {
    title: "Utility",
    Readout: UtilityValue,
    isRandom: false,
    canBeParent: false,
    inspector: {
      tabs: { table: "Table", variable: "Name and parents" },
      Table: TableEditor,
      request: "read_table",
    },
    digits: 7,
    colour: "utility",
    outline({ width, height }) {
      const point = height / 2;
      return new Path2D(
        `M0 ${point}L${point} 0H${width - point}L${width} ${point}L${width - point} ${height}H${point}z`,
      );
    },
  },
};

export function roleOf(box: Box | undefined): Role {
  return ROLES[box?.role ?? "chance"];
}

/** Whether the kernel, or what stands in for it, can fill this tab of the inspector. */
export function canInspect(bench: Bench, name: string, tab: InspectorTab): boolean {
  const { request } = roleOf(bench.box(name)).inspector;
  return tab === "evidence" || bench.kernel.offers(tab === "table" ? request : "rename");
}

export function isReversible(bench: Bench, source: string, target: string): boolean {
  // A node that looks back has several tables, which Bayes' rule cannot turn round as one.
  return [bench.box(source), bench.box(target)].every((box) => roleOf(box).isRandom && !box?.tables);
}
