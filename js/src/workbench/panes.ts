import type { PaneMessages } from "#messages";

export type PaneName = NonNullable<PaneMessages["state"]["_only"]>;
export type StructureName = Exclude<PaneName, "network">;

export const STRUCTURES: Record<StructureName, string> = {
  moral: "Moral graph",
  triangulated: "Triangulated graph",
  cliques: "Clique tree",
};
