/** The requests that a page answers, under the kernel's names. The workbench hides the controls of all others. */

import type { PaneMessages } from "#messages";
import { range } from "../ui/basics";
import { readPolicy } from "./advice";
import { compareScenario, readBelief, readFlow } from "./beliefs";
import { Declined, isHard, rulesOut, without } from "./case";
import { Belief } from "./numbers";
import type { Handlers } from "./offline-transport";
import type { Session } from "./session";
import { parseNumber } from "./typed-values";

export const HANDLERS: Handlers<PaneMessages, Session> = {
  toggle(session, { clicks }) {
    for (const [name, state] of clicks) {
      try {
        toggle(session, name, state);
      } catch (error) {
        if (!(error instanceof Declined) || clicks.length === 1) throw error;
        session.complain(error.message, error.marked);
      }
    }
  },
  toggle_ruled_out(session, { name: variable, state }) {
    const [{ model, findings }, name] = [session, session.key(variable)];
    const old = findings.find((finding) => finding.name === name && rulesOut(finding));
    const weights = model.states(name).map((other, n) => (old?.weights[n] ?? 1) ^ Number(other === state));
    const rest = without(findings, name);
    session.change(name, weights.includes(0) ? [...rest, model.soft(name, "likelihood", weights)] : rest);
  },
  set_soft_finding(session, { name, kind, texts }) {
    const weights = texts.map(([state, text]) =>
      parseNumber(text, `the field “${state}”`, kind === "marginal"),
    );
    session.enter(session.model.soft(session.key(name), kind, weights));
  },
  intervene: (session, { name, state }) => session.enter(session.model.hard(name, "intervened", state)),
  enter_value: (session, { name, text, how }) =>
    session.enter(session.model.typed(session.key(name, how), how, text)),
  retract: (session, { name }) => session.retract(name, session.key(name)),
  retract_steps(session, { name, step }) {
    const steps = step === null ? range(0, session.model.steps - 1) : [step];
    session.retract(name, ...steps.map((own) => session.model.nameAt(name, own)));
  },
  show_step(session, { step, is_smoothed }) {
    session.step.value = Math.max(0, Math.min(step, session.model.steps - 1));
    session.isSmoothed.value = is_smoothed;
  },
  clear_findings: (session) => session.take([]),
  load_scenario: (session, { title }) => session.take(session.scenario(title)),
  dismiss_notice: (session) => (session.notice.value = null),
  show_structure: (session, { tab }) => (session.tab.value = tab),
  read_values({ model }, { name }) {
    const scale = model.scale(name);
    const kind = !scale ? "words" : scale.ranges.length ? "intervals" : "numbers";
    // The other fields fill in the editor's form, which a page lacks.
    return { kind, unit: scale?.unit ?? "", numbers: "", labels: "", summary: "" };
  },
  read_belief: (session, { variables }) => readBelief(session, variables),
  read_flow: readFlow,
  read_policy: (session, { name }) => readPolicy(session.model, session.current.findings, name),
  compare_scenario: (session, { title }) => compareScenario(session, title),
  read_above: (session, { name, text }) => beliefOf(session, name).readAbove(text),
  read_quantile: (session, { name, text }) => beliefOf(session, name).readQuantile(text),
};

function beliefOf(session: Session, name: string): Belief {
  const findings = session.known(session.findings);
  return new Belief(session.model, findings, session.model.answer(findings), session.key(name));
}

function toggle(session: Session, name: string, state: string): void {
  const old = session.findings.find((finding) => [name, session.key(name)].includes(finding.name));
  const isSet = old && isHard(old) && session.model.states(name)[old.weights.indexOf(1)] === state;
  const kind = old?.kind === "intervened" ? "intervened" : "observed";
  if (isSet) session.change(old.name, without(session.findings, old.name));
  else session.enter(session.model.hard(session.key(name, kind), kind, state));
}
