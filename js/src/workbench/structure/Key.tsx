import type { VNode } from "preact";
import type { StructurePicture } from "#messages";
import { plural } from "../../ui/numerals";

/** A sample of one kind of link, and how many there are. */
export function Key({ picture, kind }: { picture: StructurePicture; kind: "marriage" | "fill-in" }): VNode {
  return (
    <span class={`jt-key is-${kind}`}>
      {plural(picture.links.filter((link) => link.kind === kind).length, kind)}
    </span>
  );
}

export function Cost({ picture }: { picture: StructurePicture }): VNode {
  return (
    <span title="Width is one less than the most variables in a clique. Total size counts the cells of all cliques.">
      Width <b>{picture.width}</b> · total size <b>{picture.totalSize}</b>
    </span>
  );
}
