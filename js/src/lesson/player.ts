import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { LessonMessages, Outline, StepView } from "#messages";
import { type UseAnswer, useKernelAnswer } from "../kernel/hooks";
import type { Kernel } from "../kernel/kernel";
import type { Arguments, Given, Name, Value } from "../kernel/messages";
import { clamp } from "../ui/basics";

const STEP_MILLISECONDS = 2000;

/** One view's place in the lesson, which runs ahead of the kernel while the user is faster than it. */
export class Player {
  readonly outline: ReadonlySignal<Outline>;
  readonly view: ReadonlySignal<StepView>;
  readonly isPlaying = signal(false);
  readonly error = signal<string | null>(null);
  readonly index = computed(() => this.wanted.value ?? this.view.value.index);
  private readonly wanted = signal<number | null>(null);

  constructor(readonly kernel: Kernel<LessonMessages>) {
    this.outline = kernel.trait("_outline");
    this.view = kernel.trait("_view");
    kernel.closed.addEventListener(
      "abort",
      effect(() => this.scheduleNext()),
    );
  }

  /** A move by hand, which stops the playing. */
  go(index: number): void {
    this.isPlaying.value = false;
    this.move(index);
  }

  /** To the next step about a variable or clique, wrapping around. */
  goToBox(id: string): void {
    const { about } = this.outline.value;
    const later = about.indexOf(id, this.index.value + 1);
    this.go(later < 0 ? about.indexOf(id) : later);
  }

  togglePlaying(): void {
    if (!this.isPlaying.value) this.move((this.index.value + 1) % this.outline.value.length);
    this.isPlaying.value = !this.isPlaying.value;
  }

  /** A gesture whose refusal is shown at the top of the lesson. */
  async do<N extends Name<LessonMessages>>(
    name: N,
    ...args: Given<Arguments<LessonMessages, N>>
  ): Promise<Value<LessonMessages, N> | undefined> {
    this.isPlaying.value = false;
    const { value, error } = await this.kernel.do(name, ...args);
    this.error.value = error ?? null;
    return value;
  }

  private async move(to: number): Promise<void> {
    const index = clamp(to, 0, this.outline.value.length - 1);
    if (index === this.index.value) return;
    this.wanted.value = index;
    const { error } = await this.kernel.doMerged("go", () => ({ index }));
    this.error.value = error ?? null;
    if (error) this.isPlaying.value = false;
    if (this.wanted.value === index) this.wanted.value = null;
  }

  private scheduleNext(): (() => void) | undefined {
    if (!this.isPlaying.value || this.wanted.value !== null) return;
    const { index, question } = this.view.value;
    if (question || index === this.outline.value.length - 1) {
      this.isPlaying.value = false;
      return;
    }
    const timer = setTimeout(() => this.move(index + 1), STEP_MILLISECONDS);
    return () => clearTimeout(timer);
  }
}

export const PlayerContext = createContext<Player>(null as never);

export const useAnswer: UseAnswer<LessonMessages> = useKernelAnswer;

export function usePlayer(): Player {
  return useContext(PlayerContext);
}
