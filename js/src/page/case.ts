/** The findings and interventions that are set. */
import type { PageFinding } from "#messages";

/** A variable has at most one entry, and the newest stands last. */
export type Case = readonly PageFinding[];

/** Why a request was not carried out, in words for the reader, with the variables that it is about. */
export class Declined extends Error {
  constructor(
    message: string,
    readonly marked: string[] = [],
  ) {
    super(message);
  }
}

export function without(findings: Case, name: string): Case {
  return findings.filter((finding) => finding.name !== name);
}

export function interventions(findings: Case): Case {
  return findings.filter(({ kind }) => kind === "intervened");
}

export function isHard({ kind }: PageFinding): boolean {
  return kind === "observed" || kind === "intervened";
}

/** The variables on which two cases differ. */
export function changedBetween(a: Case, b: Case): string[] {
  const textsOf = (findings: Case): Map<string, string> =>
    new Map(findings.map(({ name, kind, weights, value }) => [name, `${kind} ${weights} ${value}`]));
  const [before, after] = [textsOf(a), textsOf(b)];
  const names = new Set([...before.keys(), ...after.keys()]);
  return [...names].filter((name) => before.get(name) !== after.get(name));
}

/** Whether all that a finding does is to exclude some states. */
export function rulesOut({ kind, weights }: PageFinding): boolean {
  return kind === "likelihood" && weights.includes(0) && weights.every((weight) => [0, 1].includes(weight));
}
