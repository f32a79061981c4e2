import { signal } from "@preact/signals";
import type { PageData, PageFinding, ShownAdvice, ShownEstimate, ShownNotice } from "#messages";
import type { StructureName } from "../workbench/bench";
import { advise } from "./advice";
import { type Case, changedBetween, Declined, interventions, without } from "./case";
import type { Answer } from "./engine/solver";
import { Model } from "./model";
import { estimatesOf } from "./numbers";

export interface Solved {
  findings: Case;
  answer: Answer;
  /** Under the interventions alone. */
  prior: Answer;
  advice: ShownAdvice | null;
  estimates: ShownEstimate[] | null;
  /** The case that this one took the place of. */
  before?: Case;
}

const NONE: Case = [];

/** What the reader has set on a page. As in Python's editor, a change is solved before it is taken. */
export class Session {
  readonly model: Model;
  /** Null only if the model itself has no answer, which `problem` then explains. */
  readonly solved = signal<Solved | null>(null);
  readonly problem = signal<string | null>(null);
  readonly notice = signal<ShownNotice | null>(null);
  readonly tab = signal<StructureName | null>("cliques");
  readonly step = signal(0);
  readonly isSmoothed = signal(true);

  constructor(readonly data: PageData) {
    this.model = new Model(data);
    if (data.only) this.tab.value = data.only === "network" ? null : data.only;
  }

  get findings(): Case {
    return this.solved.value?.findings ?? NONE;
  }

  get current(): Solved {
    if (!this.solved.value) throw new Declined(this.problem.value ?? "");
    return this.solved.value;
  }

  /** What a finding on a variable is called at the picked step. An intervention holds at every step. */
  key(name: string, kind?: PageFinding["kind"]): string {
    return kind === "intervened" ? name : this.model.nameAt(name, this.step.value);
  }

  /** The findings that count at a step. */
  known(findings: Case, step = this.step.value, isSmoothed = this.isSmoothed.value): Case {
    if (isSmoothed) return findings;
    return findings.filter(({ name }) => (this.model.place(name)[1] ?? 0) <= step);
  }

  scenario(title: string): Case {
    const [, findings] = this.data.scenarios.find(([other]) => other === title) ?? [];
    if (!findings) throw new Declined(`There is no scenario “${title}”.`);
    return findings;
  }

  /** Take a case, or else throw `Declined` and change nothing. */
  take(findings: Case): void {
    const { model } = this;
    const last = this.solved.value;
    if (last && !changedBetween(last.findings, findings).length) {
      this.solved.value = { ...last, findings };
      return;
    }
    const forced = interventions(findings);
    const hasSamePrior = last && !changedBetween(interventions(last.findings), forced).length;
    const prior = hasSamePrior ? last.prior : model.answer(forced);
    const answer = forced.length === findings.length ? prior : model.answer(findings);
    const advice = advise(model, findings, answer);
    const estimates = estimatesOf(model, findings, answer);
    this.solved.value = { findings, answer, prior, advice, estimates, before: last?.findings };
  }

  /** Take a finding in place of any other of its name. */
  enter(finding: PageFinding): void {
    this.change(finding.name, [...without(this.findings, finding.name), finding]);
  }

  /** Take a change on one variable. To reopen or change a decision drops the findings that rest on it. */
  change(name: string, findings: Case): void {
    // An intervention holds at every step, so it and the findings on its variable replace each other.
    const [variable, step] = this.model.place(name);
    const isReplaced = ([other, own]: [string, number | null]): boolean =>
      other === variable && (own === null) !== (step === null);
    const rest = findings.filter((finding) => !isReplaced(this.model.place(finding.name)));
    const [kept, remarks] = this.withoutStranded(name, rest);
    this.take(kept);
    this.remark(remarks);
  }

  /** Lifting an intervention can make other findings impossible, and those are dropped. */
  retract(name: string, ...others: string[]): void {
    let [kept, remarks] = this.withoutStranded(name, others.reduce(without, without(this.findings, name)));
    for (;;) {
      try {
        this.take(kept);
        break;
      } catch (error) {
        const newest = kept.findLast(({ name }) => error instanceof Declined && error.marked.includes(name));
        if (!newest) throw error;
        remarks.push(`The finding ${this.model.describe(newest)} is impossible now, and was dropped.`);
        kept = without(kept, newest.name);
      }
    }
    this.remark(remarks);
  }

  complain(text: string, marked: string[] = []): void {
    this.notice.value = { text, is_error: true, marked, path: [] };
  }

  private remark(sentences: string[]): void {
    const more = sentences.length > 3 ? ` And ${sentences.length - 3} more.` : "";
    const text = sentences.slice(0, 3).join(" ") + more;
    if (text) this.notice.value = { text, is_error: false, marked: [], path: [] };
  }

  private withoutStranded(changed: string, findings: Case): [Case, string[]] {
    const { model } = this;
    const remarks: string[] = [];
    const isMade = (decision: string): boolean => findings.some(({ name }) => name === decision);
    const kept = findings.filter((finding) => {
      if (finding.name === changed || !this.data.schedule.decisions.length) return true;
      const unsettled = model.solver
        .dependsOn(model.number(finding.name), model.numbered(findings))
        .map((decision) => model.name(decision))
        .find((decision) => decision === changed || !isMade(decision));
      if (unsettled === undefined) return true;
      const now = isMade(unsettled) ? "has changed" : "is open";
      const reason = `it depends on the decision ${model.title(unsettled)}, which ${now}`;
      remarks.push(`The finding ${model.describe(finding)} was dropped: ${reason}.`);
      return false;
    });
    return [kept, remarks];
  }
}
