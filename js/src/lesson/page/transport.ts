/** What an exported lesson does in place of the handlers in jt_widgets/widgets/lesson.py. */

import { computed, signal } from "@preact/signals";
import type { LessonMessages, LessonStep, Marking } from "#messages";
import type { Transport } from "../../kernel/transport";
import { type Handlers, OfflineTransport, UNUSED_STATE } from "../../page/offline-transport";
import { markEdges, markNumbers, markVariables, type Pair, RIGHT } from "./marking";
import type { Study } from "./study";

/** The transport of an exported lesson. */
export function lessonTransport(study: Study): Transport<LessonMessages["state"]> {
  return new OfflineTransport(study, HANDLERS, {
    ...UNUSED_STATE,
    _outline: computed(() => ({ ...study.data.outline, isExercise: study.isExercise.value })),
    _view: study.view,
    _attempts: study.attempts,
    _revision: signal(0),
  });
}

const HANDLERS: Handlers<LessonMessages, Study> = {
  go(study, { index }) {
    study.index.value = index;
  },
  set_exercise: (study, { is_on }) => study.setExercise(is_on),
  read_rows(study, { key, table, start }) {
    const { inputs, output } = study.step(key).worked.view;
    const { rows = [], cells = 0 } = inputs[table] ?? output ?? {};
    const page = rows.map((row) => start + row.cell).filter((cell) => cell < cells);
    return study.rows(key, table, page);
  },
  explain(study, { key, cell }) {
    const { arithmetic = "", sources = [] } = study.step(key).cells[cell] ?? {};
    return {
      arithmetic: study.isOpen(key) ? "" : arithmetic,
      sources: sources.map((cells, table) => study.rows(key, table, cells)),
    };
  },
  keep_attempt(study, { key, answers, marks, text }) {
    study.attempts.value = {
      ...study.attempts.value,
      [key]: { answers: [...answers], marks: [...marks], text },
    };
  },
  check_answers(study, { key, answers }) {
    const marking = mark(study.step(key), answers, study.data.tolerance);
    if (marking.text === RIGHT) study.close(key, RIGHT);
    return marking;
  },
  reveal: (study, { key }) => study.close(key, ""),
};

function mark({ asked, answer }: LessonStep, answers: readonly string[], tolerance: number): Marking {
  const { question, output } = asked?.view ?? {};
  const isTicked = (_: unknown, place: number): boolean => Boolean(answers[place]);
  if (question?.pairs) return markEdges(question.pairs.filter(isTicked), answer as Pair[]);
  if (question?.variables) return markVariables(question.variables.filter(isTicked), answer as string[]);
  const { variables = [], rows = [] } = output ?? {};
  const places = rows.map(({ states }) => variables.map((name, at) => `${name} = ${states[at]}`).join(", "));
  const wanted = { numbers: answer as number[], isSigned: Boolean(question?.isSigned) };
  return markNumbers(answers, wanted, places, tolerance);
}
