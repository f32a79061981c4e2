/** The workbench's traits; see jt_widgets/widgets/synced.py. */
import type { Scene } from "../canvas/scene";

export type StructureName = "moral" | "triangulated" | "cliques";
export type PaneName = "network" | StructureName;

export const STRUCTURES: Record<StructureName, string> = {
  moral: "Moral graph",
  triangulated: "Triangulated graph",
  cliques: "Clique tree",
};

export interface NetworkPicture extends Scene {
  isDirected: boolean;
  layoutNumber: number;
}

export interface StructurePicture extends Scene {
  pane: StructureName;
  width: number;
  totalSize: string;
  strategy: string;
  strategies: string[];
  order: string | string[] | null;
}

export interface Finding {
  name: string;
  kind: "observed" | "ruled out" | "likelihood" | "target marginal" | "intervened";
  text: string;
  weights: number[];
}

export interface Status {
  findings: Finding[];
  probability: string | null;
  isTooLarge: boolean;
  fallback: string | null;
  approximation: { summary: string; isConverged: boolean; hasErrors: boolean } | null;
  problem: string | null;
  notice: { text: string; is_error: boolean; marked: string[]; path: string[] } | null;
  unfinished: [string, number][];
  scenarios: { title: string; isCurrent: boolean }[];
  editable: boolean;
  canUndo: boolean;
  canRedo: boolean;
  file: string | null;
  saveFailure: string;
  hasDrafts: boolean;
  draft: Draft | null;
}

export interface Draft {
  id: string;
  time: number;
  count: number;
  /** Of the first and the last few variables. */
  names: string[];
  isElsewhere: boolean;
}
