/** What the kernel sends of a lesson; see jt_widgets/widgets/lesson_views.py and lesson_scenes.py. */
import type { Point, Scene } from "../canvas/scene";

/** A MathML tag, and then its text or its children. */
export type MathNode = [string, ...(string | MathNode)[]];

export interface Chooser {
  name: "order" | "root" | "target";
  choices: [value: unknown, text: string][];
  chosen: number;
}

export interface Outline {
  algorithm: string;
  algorithms: [name: string, title: string][];
  choosers: Chooser[];
  findings: string[];
  phases: { title: string; start: number; stop: number }[];
  length: number;
  hasExercises: boolean;
  isExercise: boolean;
}

export interface Tag extends Point {
  text: string;
  angle: number | null;
  isLit: boolean;
}

export interface Drawn {
  title: string;
  /** Differs when the boxes are other ones, or elsewhere. */
  layout: number;
  scene: Scene;
  looks: string[];
  boxLooks: Record<string, string>;
  badges: Record<string, string>;
  tags: Tag[];
}

export interface Row {
  cell: number;
  states: string[];
  value: string;
}

export interface Table {
  symbol: MathNode;
  name: string;
  variables: string[];
  cells: number;
  /** The first page. */
  rows: Row[];
}

export interface Listing {
  title: string;
  headings: string[];
  rows: string[][];
  marked: number[];
}

export interface View {
  key: string;
  index: number;
  title: string;
  text: string;
  formula: { parts: MathNode[]; text: string } | null;
  pictures: Drawn[];
  inputs: Table[];
  moreInputs: number;
  output: Table | null;
  listings: Listing[];
  /** With `pairs` it asks for edges, and otherwise for the output's numbers. */
  question: { text: string; pairs?: [string, string][] } | null;
  verdict: string;
}

export interface Explanation {
  arithmetic: string;
  sources: Row[][];
}

export interface Verdict {
  text: string;
  marks: string[];
}

/** The text is empty unless it is about these very answers. */
export interface Attempt extends Verdict {
  /** By cell: the number typed. By pair of variables: any text if it is ticked. */
  answers: string[];
}
