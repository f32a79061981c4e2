import type { Box, PageCells, PageData, PageFinding, PageScale, ShownFinding } from "#messages";
import { domainOf } from "../kinds/domains";
import { range, total } from "../ui/basics";
import { amount, fromLog, short } from "../ui/numerals";
import { type Case, Declined, rulesOut } from "./case";
import { type Answer, type Finding, type Findings, type Refusal, Solver } from "./engine/solver";
import { cellHolding, cellWeights } from "./numbers";
import { holds, nearest, readings, stateFor } from "./typed-values";

const KINDS = {
  observed: "likelihood",
  likelihood: "likelihood",
  marginal: "marginal",
  intervened: "intervention",
} as const;

// As in support/table_checks.py, numbers that were rounded are scaled to sum to 1.
const SUM = { tolerance: 0.01 + 1e-9, rounding: 1e-13 };

/** The exported model, by name. Everything that it is asked goes through the numbered `Solver`. */
export class Model {
  readonly solver: Solver;
  private readonly boxes: Map<string, Box>;
  private readonly numbers: Map<string, number>;
  private readonly numberedCases = new WeakMap<Case, Findings>();

  constructor(readonly data: PageData) {
    this.solver = new Solver(data.schedule);
    this.boxes = new Map(data.network.boxes.map((box) => [box.id, box]));
    this.numbers = new Map(data.schedule.names.map((name, number) => [name, number]));
  }

  get steps(): number {
    return this.data.time?.steps ?? 1;
  }

  /** What a finding on a variable at a step is called, as `Network.name_at` in Python. */
  nameAt(name: string, step: number): string {
    return this.data.time && !this.data.time.constant.includes(name) ? `${name}[${step}]` : name;
  }

  /** The inverse of `nameAt`. */
  place(name: string): [variable: string, step: number | null] {
    const [, variable, step] = (this.data.time && /^(.+)\[(\d+)\]$/s.exec(name)) ?? [];
    return variable === undefined ? [name, null] : [variable, Number(step)];
  }

  box(name: string): Box {
    const box = this.boxes.get(this.place(name)[0]);
    if (!box) throw new Declined(`This model has no variable “${name}”.`);
    return box;
  }

  title(name: string): string {
    return this.box(name).lines[0] ?? name;
  }

  states(name: string): string[] {
    return this.box(name).states ?? [];
  }

  /** Only a variable that is a number has one. */
  scale(name: string): PageScale | undefined {
    return this.data.scales.find(([other]) => other === this.place(name)[0])?.[1];
  }

  /** Only a number that an equation reads or makes has them. */
  cells(name: string): PageCells | undefined {
    return this.data.cells.find(([other]) => other === name)?.[1];
  }

  /** The finding that a typed value means: the number itself if the variable has cells, and else a state. */
  typed(name: string, kind: "observed" | "intervened", text: string): PageFinding {
    const [states, scale] = [this.states(name), this.scale(name)];
    const meant = this.cells(name) && !states.includes(text) ? readings(text, scale?.unit) : [];
    const inside = meant.filter((number) => holds(scale as PageScale, number));
    // Only an equation has values beyond its range.
    const [value, other] = inside.length || !domainOf(this.box(name)).line?.hasEquation ? inside : meant;
    if (other !== undefined) throw new Declined(`“${text}” could mean ${value} or ${other}: write one.`);
    if (value === undefined) return this.hard(name, kind, stateFor(text, this.title(name), states, scale));
    return this.allowed(this.withValue({ name, kind, weights: [] }, value));
  }

  withValue(finding: PageFinding, value: number): PageFinding {
    const place = nearest(this.scale(finding.name) as PageScale, value);
    return { ...finding, weights: this.states(finding.name).map((_, n) => Number(n === place)), value };
  }

  number(name: string): number {
    return this.numbers.get(name) as number;
  }

  name(variable: number): string {
    return this.data.schedule.names[variable] as string;
  }

  /** As `describe_finding` in Python. */
  shown(finding: PageFinding): ShownFinding {
    const { name, kind, weights } = finding;
    const [title, states] = [this.title(name), this.states(name)];
    const said = `${title} = ${this.typedNumber(finding) ?? states[weights.indexOf(1)]}`;
    if (kind === "observed") return { name, kind, weights, text: said };
    if (kind === "intervened") return { name, kind, weights, text: `do(${said})` };
    if (rulesOut(finding)) {
      const excluded = states.filter((_, index) => !weights[index]);
      return { name, kind: "ruled out", weights, text: `${title} ≠ ${excluded.join(", ")}` };
    }
    const soft = kind === "marginal" ? "target marginal" : kind;
    const numbers = weights.map((weight) => short(weight, 3)).join(", ");
    return { name, kind: soft, weights, text: `${title}: ${soft} (${numbers})` };
  }

  /** A typed number says which cell it is taken as. */
  private typedNumber({ name, value }: PageFinding): string | undefined {
    const own = this.cells(name);
    if (value === undefined || !own) return undefined;
    const [lower, upper] = own.ranges[cellHolding(own, value)] ?? [value, value];
    const cell = [lower, upper].map((edge) => amount(edge, Math.min(upper - lower, Math.abs(edge))));
    const number = `${value} ${this.scale(name)?.unit}`.trim();
    return lower === upper ? number : `${number}, taken as ${cell.join(" to ")}`;
  }

  describe(finding: PageFinding): string {
    const [, step] = this.place(finding.name);
    return this.shown(finding).text + (step === null ? "" : ` at step ${step}`);
  }

  /** The probability of the findings, or the partition function of a Markov network that has none. */
  describeWeight(findings: Case, answer: Answer, prior: Answer): string {
    if (!this.data.network.isDirected && !findings.length) return `Z = ${fromLog(answer.logWeight)}`;
    // Likelihoods enter at the scale given, so with one above 1 the figure is no probability.
    const isScaledUp = findings.some(({ weights }) => weights.some((weight) => weight > 1));
    const [symbol, log] = [isScaledUp ? "Weight(e)" : "P(e)", answer.logWeight - prior.logWeight];
    return this.data.errors && log ? `${symbol} ≈ ${fromLog(log, 2)}` : `${symbol} = ${fromLog(log)}`;
  }

  hard(name: string, kind: "observed" | "intervened", state: string): PageFinding {
    const states = this.states(name);
    if (!states.includes(state)) throw new Declined(`${this.title(name)} has no state “${state}”.`);
    return this.allowed({ name, kind, weights: states.map((other) => Number(other === state)) });
  }

  soft(name: string, kind: "likelihood" | "marginal", weights: number[]): PageFinding {
    const sum = kind === "marginal" ? total(weights) : 1;
    if (Math.abs(sum - 1) > SUM.tolerance)
      throw new Declined(`The target marginal sums to ${short(sum, 6)}: make it sum to 1.`);
    const scale = Math.abs(sum - 1) > SUM.rounding ? sum : 1;
    return this.allowed({ name, kind, weights: weights.map((weight) => weight / scale) });
  }

  private allowed(finding: PageFinding): PageFinding {
    const [{ role }, title] = [this.box(finding.name), this.title(finding.name)];
    const fits =
      finding.kind === "intervened" ? this.boxes.has(finding.name) : this.numbers.has(finding.name);
    if (this.data.time && !fits) throw new Declined(`“${finding.name}” is at no step of this page.`);
    if (this.data.time && finding.kind === "marginal")
      throw new Declined("A series takes no target marginal.");
    if (role === "utility") throw new Declined(`${title} is a utility, so it takes no finding.`);
    if (role === "decision" && finding.kind !== "observed")
      throw new Declined(`${title} is a decision, so it takes exactly one of its options.`);
    if (finding.kind === "intervened" && !this.data.network.isDirected)
      throw new Declined("A Markov network has no arcs to cut, so it takes no interventions.");
    return finding;
  }

  /** The same object for the same case, by which the solver knows what it has just solved. */
  numbered(findings: Case): Findings {
    const numbered =
      this.numberedCases.get(findings) ?? new Map(findings.flatMap((each) => this.entered(each)));
    this.numberedCases.set(findings, numbered);
    return numbered;
  }

  /** Children read the hidden variable, so a typed number and an intervention go there too. */
  private entered(finding: PageFinding): [number, Finding][] {
    const [{ name, value, weights }, kind, own] = [finding, KINDS[finding.kind], this.cells(finding.name)];
    const names =
      kind === "intervention" ? range(0, this.steps - 1).map((n) => this.nameAt(name, n)) : [name];
    const entries = names.map((each): [number, Finding] => [this.number(each), { kind, weights }]);
    if (own && (value !== undefined || kind === "intervention"))
      entries.push([this.number(own.hidden), { kind, weights: cellWeights(this, finding, own) }]);
    return entries;
  }

  answer(findings: Case): Answer {
    const found = this.solver.solve(this.numbered(findings));
    if ("cause" in found) throw this.declined(found, findings);
    return found;
  }

  /** The marginals of the variables that are drawn. The hidden ones stand after them. */
  drawn({ marginals }: Answer, step = 0): Float64Array[] {
    const at = (name: string) => marginals[this.number(this.nameAt(name, step))] as Float64Array;
    if (this.data.time) return [...this.boxes.keys()].map(at);
    return marginals.slice(0, marginals.length - this.data.hiddenCount);
  }

  /** The last variable varies fastest. */
  joint(findings: Case, names: readonly string[]): Float64Array | undefined {
    return this.solver.joint(
      this.numbered(findings),
      names.map((name) => this.number(name)),
    );
  }

  private declined({ cause, variables }: Refusal, findings: Case): Declined {
    const owner = (name: string): string =>
      this.data.cells.find(([, own]) => own.hidden === name)?.[0] ?? name;
    const names = [...new Set(variables.map((variable) => owner(this.name(variable))))];
    const titles = names.map((name) => this.title(name));
    if (cause === "open decision") {
      const [title, decision] = titles;
      return new Declined(
        `${title} depends on the decision ${decision}, so it cannot be known while that is open. Decide ${decision} first.`,
      );
    }
    if (cause === "targets")
      return new Declined(
        `The target marginals on ${titles.join(", ")} cannot be met with these findings. Retract or change one.`,
        names,
      );
    if (!names.length)
      return new Declined("The factors contradict one another: they give every assignment the weight 0.");
    const listed = (some: Case): string => some.map((finding) => this.describe(finding)).join(", ");
    const given = findings.filter(({ name, kind }) => kind === "intervened" || this.box(name).role);
    const clash = listed(findings.filter(({ name }) => names.includes(name)));
    const sentence =
      names.length > 1
        ? `The findings ${clash} are impossible together. Retract or change one of them.`
        : `The finding ${clash} is impossible in this network. Retract or change it.`;
    return new Declined(given.length ? `Under ${listed(given)}: ${sentence}` : sentence, names);
  }
}
