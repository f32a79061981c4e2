import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Attempt, StepView } from "#messages";
import { Button } from "../ui/Button";
import { Input, Tick } from "../ui/fields";
import { usePlayer } from "./player";

const SIGNS: Record<string, string> = {
  right: "✓",
  "too high": "too high",
  "too low": "too low",
  missing: "?",
};

interface Exercise extends Attempt {
  isSigned: boolean;
  answer(place: number, text: string): void;
  check(): void;
  reveal(): void;
}

/**
 * A student's attempt at a step's question.
 * The kernel keeps each one, so that it is there again after any move or a reload of the page.
 */
export function useExercise({ key, question, output }: StepView): Exercise {
  const player = usePlayer();
  const { kernel } = player;
  const attempt = useSignal(
    kernel.trait("_attempts").peek()[key] ?? {
      answers: (question?.pairs ?? question?.variables ?? output?.rows ?? []).map(() => ""),
      marks: [],
      text: "",
    },
  );
  const keep = (next: Attempt): void => {
    attempt.value = next;
    kernel.ask("keep_attempt", { key, ...next });
  };
  return {
    ...attempt.value,
    isSigned: Boolean(question?.isSigned),
    answer(place, text) {
      const { answers, marks } = attempt.value;
      keep({
        answers: answers.with(place, text),
        marks: marks.map((mark, at) => (at === place ? "" : mark)),
        text: "",
      });
    },
    async check() {
      const { answers } = attempt.value;
      const { value, error } = await kernel.do("check_answers", { key, answers });
      if (attempt.value.answers === answers)
        keep({ answers, ...(value ?? { text: error ?? "", marks: [] }) });
    },
    reveal: () => player.do("reveal", { key }),
  };
}

/** The field for one cell of an answer, with its mark. */
export function NumberField(props: { exercise: Exercise; cell: number; label: string }): VNode {
  const { exercise, cell, label } = props;
  const mark = exercise.marks[cell];
  const isWrong = Boolean(mark) && mark !== "right";
  return (
    <span class="jt-answer jt-hbox">
      <Input
        // A phone's keypad for decimals has no minus.
        inputMode={exercise.isSigned ? "text" : "decimal"}
        label={label}
        aria-invalid={isWrong}
        aria-description={mark}
        value={exercise.answers[cell]}
        onType={(text) => exercise.answer(cell, text)}
        onEnter={exercise.check}
      />
      {mark && <span class={isWrong ? "jt-danger" : "jt-right"}>{SIGNS[mark]}</span>}
    </span>
  );
}

interface ChoicesProps {
  exercise: Exercise;
  text: string;
  labels: string[];
}

/** A tick for each edge or variable that an answer may hold. */
export function Ticks({ exercise, text, labels }: ChoicesProps): VNode {
  return (
    <fieldset class="jt-ticks">
      <legend>{text}</legend>
      {labels.map((label, place) => (
        <Tick
          key={place}
          isOn={Boolean(exercise.answers[place])}
          onChange={(isOn) => exercise.answer(place, isOn ? "ticked" : "")}
        >
          {label}
        </Tick>
      ))}
    </fieldset>
  );
}

/** The question or its feedback, with Check and Reveal. */
export function ExerciseBar({ exercise, text }: { exercise: Exercise; text: string }): VNode {
  return (
    <div class="jt-arithmetic jt-strip">
      <span class={`jt-spacer ${exercise.text ? "jt-danger" : ""}`} role="status" aria-label="Feedback">
        {exercise.text || text}
      </span>
      <Button isPrimary onClick={exercise.check}>
        Check
      </Button>
      <Button onClick={exercise.reveal}>Reveal</Button>
    </div>
  );
}
