import { type Link, neighboursOf } from "../../canvas/scene";
import { plural } from "../../ui/numerals";

/** The nodes that the focus view shows around one, each of them once. */
export interface Neighbourhood {
  left: Lane;
  right: Lane;
  otherParents: string[];
  /** Those of the variable itself, and all that lead into its children. */
  links: Link[];
}

export interface Lane {
  label: string;
  heading: string;
  names: string[];
}

type Compare = (a: string, b: string) => number;

/** In an undirected graph, half of the neighbours stand on each side. */
export function neighboursInHalves(name: string, links: Link[], compare: Compare): Neighbourhood {
  const all = [...new Set(neighboursOf(name, links))].sort(compare);
  const half = Math.ceil(all.length / 2);
  return {
    left: { label: "Neighbours", heading: plural(all.length, "neighbour"), names: all.slice(0, half) },
    right: { label: "More neighbours", heading: "", names: all.slice(half) },
    otherParents: [],
    links: links.filter(({ source, target }) => source === name || target === name),
  };
}

/** A node's parents, its children, and their other parents, within one step of time. */
export function markovBlanket(name: string, all: Link[], compare: Compare): Neighbourhood {
  const links = all.filter(({ lag }) => !lag);
  const sorted = (names: string[]): string[] => [...new Set(names)].sort(compare);
  const own = links.filter(({ source, target }) => source === name || target === name);
  const parents = sorted(own.flatMap(({ source }) => (source === name ? [] : source)));
  const children = sorted(own.flatMap(({ target }) => (target === name ? [] : target)));
  const shared = links.filter(({ source, target }) => source !== name && children.includes(target));
  // In the order of their children, so that few arcs cross.
  const others = children.flatMap((child) =>
    sorted(shared.flatMap(({ source, target }) => (target === child ? source : []))),
  );
  const otherParents = [...new Set(others)].filter(
    (other) => !parents.includes(other) && !children.includes(other),
  );
  const childCount = children.length === 1 ? "1 child" : `${children.length} children`;
  return {
    left: { label: "Parents", heading: plural(parents.length, "parent"), names: parents },
    right: { label: "Children", heading: childCount, names: children },
    otherParents,
    links: [...own, ...shared],
  };
}

/** The children of the centre that a neighbour is a parent of too, given the neighbourhood's links. */
export function sharedChildren(neighbour: string, centre: string, links: Link[]): string[] {
  if (neighbour === centre) return [];
  return links.flatMap(({ source, target }) => (source === neighbour && target !== centre ? target : []));
}
