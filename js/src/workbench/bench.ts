import { batch, computed, signal } from "@preact/signals";
import { createContext, createRef, type VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Description, PaneMessages, ShownTime } from "#messages";
import { Camera, ZOOMS } from "../canvas/camera";
import type { Box, Link, Point } from "../canvas/scene";
import { type UseAnswer, useKernelAnswer } from "../kernel/hooks";
import { floats, type Kernel, type Result } from "../kernel/kernel";
import { focused, rendered } from "../ui/focus";
import type { Question } from "./analysis/AnalysisPanel";
import type { Marks } from "./analysis/marks";
import type { Whiskers } from "./ErrorBars";
import { renameBetween, Trail } from "./focus/trail";
import type { ListOrder } from "./list/MonitorList";
import { Renames } from "./renames";
import type { Place } from "./structure/StructureCanvas";
import type { Cell } from "./table/sheet";
import { TypeAhead } from "./type-ahead";

export type PaneName = NonNullable<PaneMessages["state"]["_only"]>;
export type StructureName = Exclude<PaneName, "network">;

export type InspectorTab = "table" | "variable" | "evidence";

const NATURAL = new Intl.Collator(undefined, { numeric: true });

/** What one view of a workbench knows: the kernel's state, and the passing state of this view alone. */
export class Bench {
  readonly only: PaneName | null;
  readonly network = computed(() => this.kernel.trait("_scene").value);
  readonly structure = computed(() => this.kernel.trait("_structure").value);
  readonly status = computed(() => this.kernel.trait("_status").value);
  readonly beliefs = computed(() => floats(this.kernel.trait("_beliefs").value));
  readonly priors = computed(() => floats(this.kernel.trait("_priors").value));
  readonly errors = computed(() => floats(this.kernel.trait("_errors").value));

  readonly keys: TypeAhead;
  readonly renames = new Renames();
  readonly camera = new Camera();
  /** Of each picture of the structure, by its label. */
  readonly places = new Map<string, Place>();
  /** Whether the clique tree is an outline. Null leaves that to the room that there is. */
  readonly isOutlined = signal<boolean | null>(null);
  readonly selectedLink = signal<Link | null>(null);
  /** The arc being drawn: dragged to `point`, or waiting for its target to be chosen. */
  readonly linking = signal<{ source: string; point?: Point } | null>(null);
  /** The last arc that was drawn. If it would close a cycle, it may come from the previous step instead. */
  readonly lastDrawn = signal<{ source: string; target: string } | null>(null);
  /** Where dragged monitors are until the kernel has taken the move. */
  readonly dragged = signal<ReadonlyMap<string, Point> | null>(null);
  readonly renaming = signal<string | null>(null);
  /** The text in the canvas's field for a sketch, while that is open. */
  readonly sketch = signal<string | null>(null);
  /** Which tab of the inspector has taken the structure's place, if any. */
  readonly inspecting = signal<InspectorTab | null>(null);
  /** Counts the requests to inspect, each of which moves the keyboard's focus. */
  readonly inspections = signal(0);
  /** The factor whose table the inspector shows, in a Markov network. */
  readonly factor = signal<number | null>(null);
  /** The cell at which the table editor is to open. */
  readonly wantedCell = signal<Cell | null>(null);
  /** The question that the analysis panel is open on, if it is. */
  readonly question = signal<Question | null>(null);
  /** Whether the list stands in the network's place. */
  readonly isListed = signal(false);
  readonly listOrder = signal<ListOrder>("name");
  /** The targets at the top of the list, the newest last. */
  readonly pinned = signal<readonly string[]>([]);
  /** What the list's and the analysis panel's questions are about. */
  readonly target = computed(() => this.pinned.value.findLast((name) => this.monitors.value.has(name)));
  /** The state that is followed, or "" for the mean. Null until one is chosen. */
  readonly targetState = signal<string | null>(null);
  readonly treatment = signal("");
  /** The pin that choosing a target in the analysis panel added. */
  readonly panelPin = signal<string | null>(null);
  /** In words, for the variables that the last change of the findings moved most. */
  readonly lastMoves = signal<ReadonlyMap<string, string>>(new Map());
  /** The variable whose monitor has its form for numbers open. */
  readonly asked = signal<string | null>(null);
  /** The layout that the camera was last fitted to. */
  fittedLayout: number | null = null;
  readonly costs = signal<ReadonlyMap<string, string>>(new Map());
  /** The name last typed in Save as, and the model's own name at that time. */
  savedAs?: { name: string; instead: string };
  readonly marks = signal<Marks>({});
  /** The analysis panel's answer while it is current, and the title of its question, for a report. */
  readonly answer = signal<Description | undefined>(undefined);
  questionTitle = "";
  readonly hasErrorBars = signal(false);
  /** By variable. It is empty while they are off or out of date. */
  readonly whiskers = signal<ReadonlyMap<string, Whiskers>>(new Map());
  readonly dialog = signal<VNode | null>(null);
  /** The variables under the pointer, in this widget or in any other pane of the same workbench. */
  readonly hovered = signal<readonly string[]>([]);
  /** The part of a monitor that the pointer has pressed, until the selection is set or Tab moves on. */
  pressed: Element | null = null;
  /** What holds the network, the list or the focus view. */
  readonly mainColumn = createRef<HTMLDivElement>();
  private readonly chosen = signal<readonly string[]>([]);

  /** Each monitor by name, with where its states start in the beliefs. */
  readonly monitors = computed(() => {
    let end = 0;
    return new Map(
      this.network.value.boxes.map((box) => {
        const start = end;
        end += box.states?.length ?? 0;
        return [box.id, { box, start, end }];
      }),
    );
  });
  readonly trail = new Trail(this.monitors);
  readonly findings = computed(() => new Map(this.status.value.findings.map((each) => [each.name, each])));
  readonly selected = computed(() => this.chosen.value.filter((name) => this.monitors.value.has(name)));
  /** A node with no states, such as a utility, is no variable, so no question is about it. */
  readonly selectedVariables = computed(() =>
    this.selected.value.filter((name) => this.box(name)?.states?.length),
  );
  // Parts of the status on their own, so that a click, which changes the status, renders no more than the bars.
  readonly notice = computed(() => this.status.value.notice);
  readonly approximation = computed(() => this.status.value.approximation);
  private readonly estimated = computed(() => this.status.value.estimates);
  /** Empty unless equations make the answer inexact. */
  readonly estimates = computed(() => new Map(this.estimated.value?.map((each) => [each.name, each])));
  private readonly advice = computed(() => this.status.value.advice);
  /** Of each decision and each utility of a diagram that is solved. */
  readonly options = computed(() => new Map(this.advice.value?.decisions.map((each) => [each.name, each])));
  readonly utilities = computed(() => new Map(this.advice.value?.utilities));
  readonly utilityError = computed(() => this.advice.value?.error ?? 0);
  /** Where the slider and the switch are, until the kernel has followed. */
  private readonly wanted = signal<Partial<ShownTime> | null>(null);
  /** Null unless the model has time. */
  readonly time = computed(
    () => this.status.value.time && { ...this.status.value.time, ...this.wanted.value },
  );
  readonly hasTime = computed(() => this.status.value.time !== null);
  readonly strips = computed(() => new Map(this.kernel.trait("_strips").value.map((own) => [own.name, own])));
  readonly isTooLarge = computed(() => this.status.value.isTooLarge);
  readonly canUndo = computed(() => this.status.value.canUndo);
  readonly canRedo = computed(() => this.status.value.canRedo);
  readonly editable = computed(() => this.status.value.editable);
  readonly canEdit = computed(() => this.editable.value && this.kernel.connection.value === "live");

  constructor(readonly kernel: Kernel<PaneMessages>) {
    this.keys = new TypeAhead(kernel);
    this.only = kernel.trait("_only").peek();
    const onHover = (event: Event): void => {
      this.hovered.value = (event as CustomEvent<string[]>).detail;
    };
    addEventListener(this.hoverEvent, onHover, { signal: kernel.closed });
  }

  private get hoverEvent(): string {
    return `jt-hover-${this.kernel.trait("_hub_id").peek()}`;
  }

  hover(names: readonly string[]): void {
    dispatchEvent(new CustomEvent(this.hoverEvent, { detail: names }));
  }

  box(name: string | undefined): Box | undefined {
    return name === undefined ? undefined : this.monitors.value.get(this.variableOf(name))?.box;
  }

  /** In a model with time, "Rain[t-1]" and "Rain[0]" are about Rain. */
  variableOf(name: string): string {
    return this.hasTime.value ? name.replace(/\[(t-)?\d+\]$/, "") : name;
  }

  /** What the picture calls a variable: its label, or else its name. */
  title(name: string): string {
    const box = this.box(name);
    return box ? box.lines[0] + name.slice(box.id.length) : name;
  }

  /** What downloads are called, or "" if the model has no name. */
  get modelName(): string {
    const { name } = this.status.value;
    return this.savedAs?.instead === name ? this.savedAs.name : name;
  }

  /** Several titles, with commas between them. */
  titles(names: readonly string[]): string {
    return names.map((name) => this.title(name)).join(", ");
  }

  compareTitles(a: string, b: string): number {
    return NATURAL.compare(this.title(a), this.title(b));
  }

  /** One variable's part of the beliefs or the priors. It is empty where there is no answer. */
  part(values: Float64Array, name: string): Float64Array {
    const { start = 0, end = 0 } = this.monitors.value.get(name) ?? {};
    // The kernel sends NaN for a variable that it could not afford.
    return values.subarray(start, Number.isNaN(values[start]) ? start : end);
  }

  marginal(name: string): Float64Array {
    return this.part(this.beliefs.value, name);
  }

  /** Keys act on the selection, so the focus never stays behind on some other monitor. */
  select(names: readonly string[], link: Link | null = null): void {
    this.chosen.value = names;
    this.selectedLink.value = link;
    this.lastDrawn.value = null;
    this.pressed = null;
    const [canvas, element] = [this.camera.element, focused()];
    const name = variableAt(element);
    const isLeftBehind = name !== undefined && (!names.includes(name) || element?.closest(".jt-bars"));
    if (isLeftBehind && canvas?.contains(element)) canvas.focus({ preventScroll: true });
  }

  /** Select a variable, bring it into view and give it the keyboard. The focus view stays open. */
  goTo(name: string): void {
    if (this.trail.centre.value === undefined || this.isListed.value) this.showInNetwork(name);
    else this.focusOn(name);
  }

  /** Make a variable the centre of the focus view. */
  focusOn(name: string): void {
    if (!this.box(name)) return;
    batch(() => {
      this.isListed.value = false;
      this.linking.value = null;
      this.trail.visit(name);
      this.select([name]);
    });
    // The monitor under the pointer is removed, and so never hears the pointer leave.
    this.hover([]);
    this.focusTitle(name);
  }

  showNetwork(): void {
    this.isListed.value = false;
    this.trail.clear();
  }

  showInNetwork(name: string): void {
    const box = this.box(name);
    if (!box) return;
    this.showNetwork();
    this.select([name]);
    this.camera.reveal([box], ZOOMS.readable * 0.75);
    this.focusTitle(name);
  }

  /** With `from`, it leaves the keyboard on any other title that the user has moved to meanwhile. */
  focusTitle(name: string, from?: string): void {
    // After the next render, which may be what creates the monitor.
    rendered().then(() => {
      const titles = [...(this.mainColumn.current?.querySelectorAll<HTMLElement>("[data-title-of]") ?? [])];
      if (from && titles.some((title) => title.matches(":focus") && title.dataset.titleOf !== from)) return;
      const title = titles.find((title) => title.dataset.titleOf === name);
      if (title) title.focus({ preventScroll: true });
      else this.focusPane();
    });
  }

  focusPane(): void {
    this.mainColumn.current?.querySelector("section")?.focus({ preventScroll: true });
  }

  /** Keeps the focus view on a variable whose name changes. Returns how to stop. */
  followRenames(): () => void {
    let before = this.monitors.peek();
    return this.monitors.subscribe((after) => {
      const renamed = renameBetween(before, after);
      before = after;
      if (!renamed) return;
      const [name, to] = renamed;
      this.trail.rename(name, to);
      if (this.treatment.value === name) this.treatment.value = to;
      if (this.trail.centre.value === to && this.chosen.value.includes(name)) this.chosen.value = [to];
    });
  }

  inspect(name: string, tab: InspectorTab, cell: Cell | null = null): void {
    this.keys.after(() => {
      this.wantedCell.value = cell;
      this.select([name]);
      this.inspecting.value = tab;
      this.inspections.value++;
    });
  }

  /** Open the form for numbers under a monitor, or close it. */
  ask(name: string): void {
    this.asked.value = this.asked.value === name ? null : name;
  }

  showDialog(dialog: VNode): void {
    this.dialog.value = dialog;
  }

  readonly closeDialog = (): void => {
    this.dialog.value = null;
  };

  toggle(name: string, state: string): void {
    this.kernel.doMerged("toggle", (earlier) => ({ clicks: [...(earlier?.clicks ?? []), [name, state]] }));
  }

  async showStep(change: Partial<Pick<ShownTime, "step" | "isSmoothed">>): Promise<void> {
    if (!this.time.value) return;
    const { step, isSmoothed } = { ...this.time.value, ...change };
    const wanted = { step, isSmoothed };
    this.wanted.value = wanted;
    await this.kernel.doMerged("show_step", () => ({ step, is_smoothed: isSmoothed }));
    if (this.wanted.value === wanted) this.wanted.value = null;
  }

  /** The selection, the pin and the cost follow the new name. */
  rename(name: string, to: string): Promise<Result<null>> {
    const [isTaken, cost] = [this.monitors.value.has(to), this.costs.value.get(name)];
    // Only names that exist count, so both can be listed until the kernel has answered.
    if (!isTaken && this.chosen.value.includes(name)) this.chosen.value = [...this.chosen.value, to];
    if (!isTaken) this.pinned.value = this.pinned.value.flatMap((old) => (old === name ? [old, to] : old));
    if (!isTaken && cost !== undefined) this.costs.value = new Map([...this.costs.value, [to, cost]]);
    return this.renames.rename(name, to, isTaken, this.kernel.do("rename", { name, to }));
  }
}

/** The variable whose monitor an element is part of. */
export function variableAt(element: Element | null): string | undefined {
  return element?.closest<HTMLElement>("[data-variable]")?.dataset.variable;
}

export const BenchContext = createContext<Bench>(null as never);

export const useAnswer: UseAnswer<PaneMessages> = useKernelAnswer;

export function useBench(): Bench {
  return useContext(BenchContext);
}
