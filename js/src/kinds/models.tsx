/** What the workbench does differently for each kind of model. A new one is an entry, and a line in `useModelKind`. */

import type { VNode } from "preact";
import type { Link } from "#messages";
import { neighboursOf, parentOf } from "../canvas/scene";
import { useBench } from "../workbench/bench";
import { markovBlanket, type Neighbourhood, neighboursInHalves } from "../workbench/focus/neighbourhood";
import { Factors } from "../workbench/inspector/Factors";
import { ArcTools, FactorTools } from "../workbench/network/SelectionTools";
import type { InspectorPlan } from "./roles";

export interface ModelKind {
  /** A link in words, and as the sign between two names. */
  link: [words: string, sign: string];
  /** A line that draws a small model of this kind. */
  sketch: string;
  /** The selection bar's buttons for the selected link, or else for the selected nodes. */
  SelectionTools(props: { link: Link | null; names: readonly string[] }): VNode | null;
  /** The lanes of the focus view. */
  neighbourhood(name: string, links: Link[], compare: (a: string, b: string) => number): Neighbourhood;
  /** The nodes that the inspector lists under a node. Those that are `ordered` can be moved up and down. */
  relatives: { noun: string; heading: string; ordered: boolean; of(name: string, links: Link[]): string[] };
  /** The inspector of every node, in a model whose nodes have no roles to choose from. */
  inspector?: InspectorPlan;
  takesInterventions: boolean;
  /** Whether an arc can come from an earlier step. */
  takesTime: boolean;
  /** Whether its tables can be fitted anew, as in each fold of a validation. */
  canRefit: boolean;
  /** Whether its beliefs rest on best policies, which most analyses would let go stale. */
  followsPolicies?: true;
  /** The kinds of link that its moral graph adds, and how that comes about. */
  moralLinks: "marriage"[];
  moralHint: string;
  /** Why the elimination order and the clique tree's root are not the user's to choose, if they are not. */
  fixedTree?: { order: string; root: string };
  /** What Help adds about its bars. */
  barsHint?: string;
}

const BAYESIAN: ModelKind = {
  link: ["an arc", "→"],
  sketch: "Rain -> Wet <- Sprinkler",
  SelectionTools: ArcTools,
  neighbourhood: markovBlanket,
  relatives: {
    noun: "parent",
    heading: "Parents",
    ordered: true,
    of: (name, links) => links.flatMap((link) => (link.target === name ? parentOf(link) : [])),
  },
  takesInterventions: true,
  takesTime: true,
  canRefit: true,
  moralLinks: ["marriage"],
  moralHint: "Parents of a common child are joined.",
};

const DIAGRAM: ModelKind = {
  ...BAYESIAN,
  takesTime: false,
  followsPolicies: true,
  moralHint: "Parents of a chance node or utility are joined. Utilities and dashed arcs go.",
  fixedTree: {
    order: "what is never seen goes first, and what is known first goes last",
    root: "A strong tree: what is known first is nearest the root, on top.",
  },
  barsHint:
    "Beside each option of a decision is its expected utility, and ★ marks the best. Its bar is how often it is taken.",
};

const DYNAMIC: ModelKind = {
  ...BAYESIAN,
  canRefit: false,
  moralHint: "One step. Parents of a common child are joined, and so is each interface between two steps.",
  fixedTree: {
    order: "one step's, with each interface kept in one clique",
    root: "One step's tree. The past enters at one interface, and leaves by the other.",
  },
};

const MARKOV: ModelKind = {
  link: ["an edge", "–"],
  sketch: "A - B - C",
  SelectionTools: FactorTools,
  neighbourhood: neighboursInHalves,
  relatives: { noun: "neighbour", heading: "Neighbours", ordered: false, of: neighboursOf },
  inspector: {
    tabs: { table: "Factors", variable: "States", evidence: "Evidence" },
    Table: Factors,
    request: "read_table",
  },
  takesInterventions: false,
  takesTime: false,
  canRefit: false,
  moralLinks: [],
  moralHint: "A Markov network is its own moral graph.",
};

/** The kinds that an empty canvas offers. */
export const STARTERS = [
  { key: "bayesian", title: "Bayesian", kind: BAYESIAN },
  { key: "markov", title: "Markov", kind: MARKOV },
] as const;

export function useModelKind(): ModelKind {
  const { hasTime, network } = useBench();
  if (hasTime.value) return DYNAMIC;
  return network.value.isDiagram ? DIAGRAM : network.value.isDirected ? BAYESIAN : MARKOV;
}
