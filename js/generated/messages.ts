// Generated from the Python declarations by `python -m js.generate`. Do not edit.

type Fields<T> = { [Field in keyof T]: T[Field] | Readonly<T[Field]> };

export const MONITOR = {"header": 26, "row": 19, "padding": 3, "mostRows": 12, "histogramRows": 4};

export const MODEL_EXTENSIONS = [".jt.json", ".json", ".bif", ".xmlbif", ".xml", ".xbif", ".bifxml", ".net", ".oobn", ".hugin", ".xdsl", ".dne", ".dnet", ".uai"];

export type BaseWidgetMessages = {
  state: {
    _canvas_id: string;
    _module: string;
    _progress: Progress | null;
    _resend_id: string;
    _revision: number;
    height: number | null;
  };
  requests: {
    read_cytoscape: { arguments: Record<string, never>; reply: string };
  };
};

export type PaneMessages = {
  state: {
    _beliefs: DataView;
    _canvas_id: string;
    _errors: DataView;
    _hub_id: string;
    _lesson: NestedLesson | null;
    _module: string;
    _only: "network" | "moral" | "triangulated" | "cliques" | null;
    _origin: ShownOrigin | null;
    _priors: DataView;
    _progress: Progress | null;
    _resend_id: string;
    _revision: number;
    _scene: NetworkPicture;
    _status: Status;
    _strengths: Strengths | null;
    _strips: Strip[];
    _structure: StructurePicture | null;
    height: number | null;
  };
  requests: {
    add_factor: { arguments: Fields<{ names: string[] }>; reply: number };
    add_link: { arguments: Fields<{ source: string; target: string }>; reply: null };
    add_sketch: { arguments: Fields<{ text: string }>; reply: string[] };
    add_state: { arguments: Fields<{ name: string }>; reply: null };
    add_variable: { arguments: Fields<{ x: number; y: number }>; reply: string };
    annotate: { arguments: Fields<{ name: string; field: "label" | "note"; text: string }>; reply: null };
    answer_draft: { arguments: Fields<{ id: string; answer: "restore" | "replace" | "discard" | "later" }>; reply: boolean };
    auto_layout: { arguments: Fields<{ pane: [number, number] }>; reply: null };
    check_predictions: { arguments: Fields<{ target: string; redone: "everything" | "tables" | "nothing"; counts: string | null; groups: string | null }>; reply: Prediction | null };
    choose_fallback: { arguments: Fields<{ fallback: string | null }>; reply: null };
    choose_outcome: { arguments: Fields<{ table: string | number; layout: string; row: number; column: number }>; reply: null };
    clear_findings: { arguments: Record<string, never>; reply: null };
    close_lesson: { arguments: Record<string, never>; reply: null };
    compare_orders: { arguments: Record<string, never>; reply: ([string, OrderCost, string | string[]])[] };
    compare_scenario: { arguments: Fields<{ title: string }>; reply: Description };
    complement: { arguments: Fields<{ table: string | number; layout: string; block: [number, number, number, number] }>; reply: null };
    copy_table: { arguments: Fields<{ table: string | number }>; reply: string };
    copy_variables: { arguments: Fields<{ names: string[] }>; reply: null };
    cost_of_order: { arguments: Record<string, never>; reply: [OrderCost, OrderCost] };
    delete: { arguments: Fields<{ names: string[]; links: [string, string][] }>; reply: null };
    delete_scenario: { arguments: Fields<{ title: string }>; reply: null };
    describe_dependence: { arguments: Fields<{ variables: string[] }>; reply: Description };
    describe_doing: { arguments: Fields<{ treatment: string; target: string; state: string | null }>; reply: Description };
    describe_explanations: { arguments: Fields<{ variables: string[] | null; count: number }>; reply: Description };
    describe_information: { arguments: Fields<{ before: string }>; reply: Description };
    describe_reasons: { arguments: Fields<{ target: string; state: string | null }>; reply: Description };
    describe_sensitivity: { arguments: Fields<{ target: string; state: string | null }>; reply: Description };
    describe_tests: { arguments: Fields<{ target: string; costs: [string, string][] | null }>; reply: Description };
    describe_thresholds: { arguments: Fields<{ before: string }>; reply: Description };
    describe_totals: { arguments: Record<string, never>; reply: Description };
    dismiss_notice: { arguments: Record<string, never>; reply: null };
    download: { arguments: Fields<{ file_name: string; identifiers: boolean }>; reply: Download };
    enter_value: { arguments: Fields<{ name: string; text: string; how: "observed" | "intervened" }>; reply: null };
    export_page: { arguments: Fields<{ name: string; counts: boolean }>; reply: string };
    export_python: { arguments: Record<string, never>; reply: string };
    export_report: { arguments: Fields<{ name: string; answer: [string, string] | null; counts: boolean }>; reply: string };
    export_svg: { arguments: Fields<{ pane: "network" | "moral" | "triangulated" | "cliques" }>; reply: string };
    fill_cells: { arguments: Fields<{ table: string | number; layout: string; block: [number, number, number, number]; text: string }>; reply: null };
    fit_upload: { arguments: Fields<{ number: number; method: "counts" | "smoothing" | "updating"; amount: string; weights: string | null; hidden: string[]; columns: [string, string][] }>; reply: string | null };
    forget_table: { arguments: Fields<{ number: number }>; reply: null };
    intervene: { arguments: Fields<{ name: string; state: string }>; reply: null };
    keep_numbers: { arguments: Fields<{ table: string | number; layout: string }>; reply: null };
    learn_again: { arguments: Fields<{ keeps_edits: boolean }>; reply: string | null };
    learn_table: { arguments: Fields<{ number: number; choices: ([string, "categories" | "numbers" | "measurement" | "quantiles" | "edges" | "drawn" | "counts" | "survey" | "unused", string])[]; target: string | null; keeps_drawn: boolean; is_classifier: boolean }>; reply: string | null };
    list_drafts: { arguments: Fields<{ count: number }>; reply: DraftList };
    list_factors: { arguments: Fields<{ name: string }>; reply: [number, string[]][] };
    list_fallbacks: { arguments: Record<string, never>; reply: Offer };
    list_renamings: { arguments: Fields<{ extension: string }>; reply: [string, string][] };
    list_writable_formats: { arguments: Record<string, never>; reply: [string, string][] };
    load_scenario: { arguments: Fields<{ title: string }>; reply: null };
    load_table: { arguments: Fields<{ purpose: "learning" | "fitting" | "validation" | "series"; file_name: string; base64: string; sheet: string | null; reading: [string, boolean, "Windows-1250" | "Windows-1251" | "Windows-1253" | "Windows-1254" | "Windows-1255" | "Windows-1256" | "Windows-1257" | "Macintosh" | "CP850" | "CP932" | "GB18030" | "Big5" | "CP949" | null] }>; reply: LoadedTable | string[] };
    locate_entry: { arguments: Fields<{ name: string; index: number[] }>; reply: [number, number] };
    move: { arguments: Fields<{ moves: [string, number, number][] }>; reply: null };
    move_parent: { arguments: Fields<{ name: string; parent: string; by: number }>; reply: null };
    move_state: { arguments: Fields<{ name: string; state: string; by: number }>; reply: null };
    normalise: { arguments: Fields<{ table: string | number; layout: string; rows: number[] }>; reply: null };
    nudge: { arguments: Fields<{ names: string[]; dx: number; dy: number }>; reply: null };
    observe_table: { arguments: Record<string, never>; reply: null };
    open_example: { arguments: Fields<{ name: "asia" | "burglary" | "student" | "oil_wildcatter" }>; reply: null };
    open_lesson: { arguments: Record<string, never>; reply: null };
    open_upload: { arguments: Fields<{ file_name: string; base64: string }>; reply: null };
    paste_cells: { arguments: Fields<{ table: string | number; layout: string; block: [number, number, number, number]; text: string }>; reply: null };
    paste_series: { arguments: Fields<{ name: string; text: string }>; reply: null };
    paste_variables: { arguments: Record<string, never>; reply: string[] };
    preview_elimination: { arguments: Fields<{ name: string }>; reply: Elimination | null };
    read_above: { arguments: Fields<{ name: string; text: string }>; reply: string };
    read_belief: { arguments: Fields<{ variables: string[] }>; reply: Description };
    read_cytoscape: { arguments: Record<string, never>; reply: string };
    read_equation: { arguments: Fields<{ name: string }>; reply: EquationForm };
    read_error_bars: { arguments: Record<string, never>; reply: ErrorBars };
    read_flow: { arguments: Record<string, never>; reply: Flow | null };
    read_meaning: { arguments: Fields<{ name: string }>; reply: Meaning };
    read_output: { arguments: Record<string, never>; reply: Record<string, unknown> };
    read_policy: { arguments: Fields<{ name: string }>; reply: PolicyTable };
    read_quantile: { arguments: Fields<{ name: string; text: string }>; reply: string };
    read_ranks: { arguments: Fields<{ name: string }>; reply: RankedVariable[] };
    read_table: { arguments: Fields<{ table: string | number }>; reply: SheetData };
    read_title: { arguments: Record<string, never>; reply: [string, string] };
    read_values: { arguments: Fields<{ name: string }>; reply: TypedValues };
    redo: { arguments: Record<string, never>; reply: null };
    remove_factor: { arguments: Fields<{ table: number; layout: string }>; reply: null };
    remove_state: { arguments: Fields<{ name: string; state: string }>; reply: null };
    rename: { arguments: Fields<{ name: string; to: string }>; reply: null };
    rename_state: { arguments: Fields<{ name: string; state: string; to: string }>; reply: null };
    retract: { arguments: Fields<{ name: string }>; reply: null };
    retract_steps: { arguments: Fields<{ name: string; step: number | null }>; reply: null };
    reverse_arc: { arguments: Fields<{ source: string; target: string }>; reply: null };
    rule_on_arc: { arguments: Fields<{ source: string; target: string; rule: "free" | "pinned" | "forbidden" | "forbidden one way" }>; reply: null };
    save_scenario: { arguments: Fields<{ title: string }>; reply: null };
    set_constant: { arguments: Fields<{ name: string; is_constant: boolean }>; reply: null };
    set_equation: { arguments: Fields<{ name: string; text: string; edges: string }>; reply: EquationFault | null };
    set_experience: { arguments: Fields<{ table: string | number; layout: string; block: [number, number, number, number]; text: string }>; reply: null };
    set_lag: { arguments: Fields<{ source: string; target: string; lag: number }>; reply: null };
    set_noisy: { arguments: Fields<{ name: string; ranking: string[]; off: [string, string][] }>; reply: null };
    set_order: { arguments: Fields<{ order: string | string[] | null }>; reply: null };
    set_rank_number: { arguments: Fields<{ name: string; parent: string | null; text: string }>; reply: null };
    set_ranked: { arguments: Fields<{ name: string; order: [string, string[]][] }>; reply: null };
    set_role: { arguments: Fields<{ name: string; role: "chance" | "decision" | "utility" }>; reply: null };
    set_root: { arguments: Fields<{ variables: string[] }>; reply: null };
    set_soft_finding: { arguments: Fields<{ name: string; kind: "likelihood" | "marginal"; texts: [string, string][] }>; reply: null };
    set_steps: { arguments: Fields<{ text: string }>; reply: null };
    set_table_kind: { arguments: Fields<{ name: string; kind: string }>; reply: null };
    set_title: { arguments: Fields<{ title: string | null; note: string | null }>; reply: null };
    set_unmeasured: { arguments: Fields<{ name: string; is_unmeasured: boolean }>; reply: null };
    set_values: { arguments: Fields<{ name: string; kind: "intervals" | "numbers" | "continuous"; numbers: string; unit: string; labels: string }>; reply: null };
    set_words: { arguments: Fields<{ name: string }>; reply: null };
    show_step: { arguments: Fields<{ step: number; is_smoothed: boolean }>; reply: null };
    show_structure: { arguments: Fields<{ tab: "moral" | "triangulated" | "cliques" | null }>; reply: null };
    start_network: { arguments: Fields<{ kind: "bayesian" | "markov" }>; reply: null };
    state_arcs: { arguments: Fields<{ arcs: [string, string][] }>; reply: null };
    stop_weighing: { arguments: Record<string, never>; reply: null };
    survey_columns: { arguments: Fields<{ number: number; choices: ([string, "categories" | "numbers" | "measurement" | "quantiles" | "edges" | "drawn" | "counts" | "survey" | "unused", string])[]; target: string | null; keeps_drawn: boolean }>; reply: ColumnSurvey };
    toggle: { arguments: Fields<{ clicks: [string, string][] }>; reply: null };
    toggle_eliminated: { arguments: Fields<{ name: string }>; reply: null };
    toggle_ruled_out: { arguments: Fields<{ name: string; state: string }>; reply: null };
    undo: { arguments: Record<string, never>; reply: null };
    weigh_arcs: { arguments: Record<string, never>; reply: null };
    weigh_methods: { arguments: Record<string, never>; reply: Description };
    work_out_table: { arguments: Fields<{ table: string }>; reply: null };
  };
};

export type LessonMessages = {
  state: {
    _attempts: Record<string, Attempt>;
    _canvas_id: string;
    _module: string;
    _outline: Outline;
    _progress: Progress | null;
    _resend_id: string;
    _revision: number;
    _view: StepView;
    height: number | null;
  };
  requests: {
    check_answers: { arguments: Fields<{ key: string; answers: string[] }>; reply: Marking };
    choose: { arguments: Fields<{ name: "order" | "root" | "target"; value: number | string | string[] | null }>; reply: null };
    choose_algorithm: { arguments: Fields<{ name: string }>; reply: null };
    explain: { arguments: Fields<{ key: string; cell: number }>; reply: CellWorking };
    export_markdown: { arguments: Fields<{ kind: "worked" | "questions" | "key" }>; reply: string };
    export_page: { arguments: Record<string, never>; reply: string };
    export_step: { arguments: Record<string, never>; reply: string };
    go: { arguments: Fields<{ index: number }>; reply: null };
    keep_attempt: { arguments: Fields<{ key: string; answers: string[]; marks: string[]; text: string }>; reply: null };
    read_cytoscape: { arguments: Record<string, never>; reply: string };
    read_rows: { arguments: Fields<{ key: string; table: number; start: number }>; reply: Row[] };
    reveal: { arguments: Fields<{ key: string }>; reply: null };
    set_exercise: { arguments: Fields<{ is_on: boolean }>; reply: null };
  };
};

/** What the screen says of an approximation. */
export interface Accuracy {
  summary: string;
  isConverged: boolean;
  hasErrors: boolean;
}

/** A student's try at a question: the number typed in each cell, or any text for each tick. */
export interface Attempt {
  text: string;
  marks: string[];
  answers: string[];
}

/** A monitor, variable, clique or separator in a scene. `x` and `y` are its centre. */
export interface Box {
  id: string;
  kind: "monitor" | "variable" | "clique" | "separator";
  x: number;
  y: number;
  width: number;
  height: number;
  lines: string[];
  variables: string[];
  caption: string;
  states?: string[];
  label?: string;
  note?: string;
  isUnmeasured?: boolean;
  stripHeight?: number;
  numberLine?: NumberLine;
  awaits?: string[];
  role?: "chance" | "decision" | "utility";
  isMarked?: boolean;
  isConstant?: boolean;
  tables?: StepTable[];
  look?: string;
  badge?: string;
}

/** What the panel draws on the monitors. Each shade or fade also has a tag, so none rests on colour. `states` are starred. `beside` is the title and the flat marginals of other beliefs, drawn as thin bars. The links between the pairs in `arcs`, in either order, are lit, and the others are then faint. */
export interface CanvasMarks {
  tags?: [string, string][];
  shades?: [string, number][];
  faded?: string[];
  arcs?: [string, string][];
  states?: [string, string][];
  beside?: [string, number[]];
}

/** A parent of a noisy node, with its off state if that is known. */
export interface Cause {
  name: string;
  states: string[];
  off: string | null;
}

/** The arithmetic behind one cell, and the rows of each input that it uses. */
export interface CellWorking {
  arithmetic: string;
  sources: Row[][];
}

/** An axis's name, and the place and text of each tick. */
export interface ChartAxis {
  name: string;
  ticks: [number, string][];
}

/** Points that are joined by a line. With a `radius` in pixels, each also has a dot. */
export interface ChartLine {
  points: [number, number][];
  isDashed?: boolean;
  radius?: number;
}

/** A drop-down list of a lesson's orders, roots or targets. Each choice is a value with its text. */
export interface Chooser {
  name: "order" | "root" | "target";
  choices: ([number | string | string[] | null, string])[];
  chosen: number;
}

/** All columns in the dialog. `problem` is an error that lies in no single one. */
export interface ColumnSurvey {
  rows: number;
  columns: SurveyedColumn[];
  notes: string[];
  problem: string;
}

/** All that is shown of a result: its parts from top to bottom, and its marks on the network. */
export interface Description {
  parts: (Paragraph | Legend | ResultTable | LineChart)[];
  marks: CanvasMarks;
}

/** A file for the browser to save, with remarks on what its format left out. */
export interface Download {
  base64: string;
  remarks: string;
}

/** The drafts on disk, and for how many days each is kept. */
export interface DraftList {
  drafts: DraftSummary[];
  keptDays: number;
}

/** A draft as the browser lists it. `names` are those of the first and the last few variables. */
export interface DraftSummary {
  id: string;
  time: number;
  count: number;
  names: string[];
  isElsewhere: boolean;
}

/** A step's picture. Those with the same `layout` have their boxes in the same places. */
export interface Drawn {
  title: string;
  layout: number;
  scene: Scene;
}

/** What eliminating one variable would do: the fill-ins that it adds, and its clique. */
export interface Elimination {
  fillIns: Link[];
  clique: string[];
  cells: string;
}

/** An error in an equation, placed in code points. `strangers` are named in it, and could be parents. */
export interface EquationFault {
  cause: string;
  start: number;
  end: number;
  strangers: string[];
}

/** What the equation editor starts with. `text` is empty while the node has no equation. */
export interface EquationForm {
  text: string;
  hasWords: boolean;
  snippets: Snippet[];
}

/** For each variable and state, the ends of its interval and those in words; and their legend. */
export interface ErrorBars {
  ends: [string, [number, number, string][]][];
  note: string;
}

/** By the ids of the clique tree's boxes: the variables whose findings changed, and what that moved. */
export interface Flow {
  entries: Record<string, string[]>;
  distances: Record<string, number>;
}

/** The columns' widths, and where each of the axis's texts stands, as shares of the whole width. */
export interface Histogram {
  widths: number[];
  ticks: [number, string][];
}

/** An arc that the search found. `number` indexes the strengths; `isGiven` if there was no choice. */
export interface LearntArc {
  source: string;
  target: string;
  number: number;
  isGiven: boolean;
}

/** What each colour means. */
export interface Legend {
  kind: "legend";
  items: (["raised" | "lowered" | "beside", string])[];
}

/** How one cell is worked out. `sources` has the cells of each input that go into it. */
export interface LessonCell {
  arithmetic: string;
  sources: number[][];
}

/** All that an exported lesson holds. */
export interface LessonData {
  outline: Outline;
  start: number;
  tolerance: number;
  steps: LessonStep[];
  tables: LessonTable[];
  boxes: Box[];
  links: Link[];
}

/** One step, worked out and as an exercise. `tables` numbers the inputs and then the output. */
export interface LessonStep {
  worked: LessonView;
  asked: LessonView | null;
  answer: number[] | [string, string][] | string[] | null;
  tables: number[];
  cells: LessonCell[];
}

/** A whole table: the states of each variable, and each cell's number, row by row. */
export interface LessonTable {
  states: string[][];
  values: string[];
}

/** A step's view without its scenes. `scenes` numbers their boxes and links, which most steps share. */
export interface LessonView {
  view: StepView;
  scenes: [number[], number[]][];
}

/** Lines in the unit square. `text` says in words what they show. */
export interface LineChart {
  kind: "lines";
  text: string;
  x: ChartAxis;
  y: ChartAxis;
  lines: ChartLine[];
}

/** A line between two boxes. `route` is its ends, or a quadratic curve's start, control point and end. A loop has two control points, and passes halfway between them. An arc from an earlier step has a `lag`. */
export interface Link {
  source: string;
  target: string;
  kind: "arc" | "lagged" | "information" | "cut" | "edge" | "marriage" | "fill-in" | "tree";
  route: [number, number][];
  lag?: number;
  look?: string;
  tag?: Tag;
}

/** A table's `number`, the variables that have a column, and what a fit needs decided if it is for one. */
export interface LoadedTable {
  number: number;
  matched: string[];
  isEncodingAssumed: boolean;
  survey: Survey | null;
}

/** The verdict on an answer, with a mark for each of its parts. */
export interface Marking {
  text: string;
  marks: string[];
}

/** What is known of a noisy node's states: their ranking, and the off state of each parent. */
export interface Meaning {
  states: string[];
  ranking: string[] | null;
  parents: Cause[];
}

/** How the browser finds the lesson's widget, and what to say above it. */
export interface NestedLesson {
  reference: string;
  remark: string;
}

/** The network's scene, with what the front end shows around it. */
export interface NetworkPicture {
  boxes: Box[];
  links: Link[];
  isDirected: boolean;
  isDiagram: boolean;
  layoutNumber: number;
  unstatedArcs: [string, string][];
  unidentified: [string, string][];
}

/** The least and greatest number of each state. None is an open end. */
export interface NumberLine {
  ranges: ([number | null, number | null])[];
  unit: string;
  showsMean: boolean;
  hasEquation: boolean;
  rows: string[] | null;
  histogram: Histogram | null;
}

/** The choices for a model that is too large, with the clique that makes it so. */
export interface Offer {
  worstClique: string[];
  worstCells: string;
  methods: [string, string][];
  conditioning: string;
  canCondition: boolean;
}

/** The cost of an elimination order: its width, its fill-ins and its tree's cells. */
export interface OrderCost {
  width: number;
  fillIns: number;
  cells: string;
}

/** What stays the same through a lesson. `about` has the id of each step's box, if it has one. */
export interface Outline {
  algorithm: string;
  algorithms: [string, string][];
  choosers: Chooser[];
  findings: string[];
  phases: Phase[];
  length: number;
  about: (string | null)[];
  hasExercises: boolean;
  isExercise: boolean;
}

/** The states of a number's `hidden` variable. A heavy tail has None for its mean or sd. */
export interface PageCells {
  hidden: string;
  ranges: [number, number][];
  tilts: number[];
  means: (number | null)[];
  sds: (number | null)[];
}

/** All that an exported model's page holds. */
export interface PageData {
  only: "network" | "moral" | "triangulated" | "cliques" | null;
  note: string;
  schedule: PageSchedule;
  time: PageTime | null;
  network: NetworkPicture;
  structures: StructurePicture[];
  scales: [string, PageScale][];
  cells: [string, PageCells][];
  hiddenCount: number;
  errors: PageErrors | null;
  findings: PageFinding[];
  scenarios: [string, PageFinding[]][];
}

/** The errors of one variable. That of a probability p is `scale` times about sqrt(p * (1 - p)). */
export interface PageError {
  scale: number;
  mean: number;
  sd: number;
}

/** The error of an expected utility, and each variable's: with no findings, with states, with numbers. */
export interface PageErrors {
  variables: [string, PageError[]][];
  utility: number;
}

/** A finding or an intervention in an exported page, with a weight for each state. */
export interface PageFinding {
  name: string;
  kind: "observed" | "intervened" | "likelihood" | "marginal";
  weights: number[];
  value?: number;
}

/** How a typed number finds its state. Intervals have `thresholds` and `ranges`; levels, `values`. */
export interface PageScale {
  unit: string;
  thresholds: number[];
  ranges: string[];
  values: number[];
}

/** A model's elimination steps and tables. Its variables are numbered first, without its utilities, and then those that its rules add. */
export interface PageSchedule {
  names: string[];
  stateCounts: number[];
  steps: number[][];
  tables: PageTable[];
  ownTables: (number | null)[];
  utilities: PageTable[];
  decisions: number[];
  parents: number[][];
}

/** A table as a flat list, in which the last variable of the scope varies fastest. */
export interface PageTable {
  scope: number[];
  values: number[];
}

/** How a dynamic network was unrolled for a page. */
export interface PageTime {
  steps: number;
  constant: string[];
}

/** Some sentences after a bold `lead`. A hint or an alert is about the panel, and shows only there. */
export interface Paragraph {
  kind: "paragraph" | "hint" | "alert";
  lead: string;
  text: string;
}

/** A titled run of a lesson's steps, such as Collect. */
export interface Phase {
  title: string;
  start: number;
  stop: number;
}

/** One case of a policy: a state of each observation. `utilities` and `isBest` go by option. */
export interface PolicyRow {
  given: string[];
  utilities: number[];
  isBest: boolean[];
}

/** A decision's policy, with no rows if it is made. `ignored` is what it knows, but cannot gain from. */
export interface PolicyTable {
  observations: string[];
  ignored: string[];
  options: string[];
  rows: PolicyRow[];
  leftOut: number;
}

/** A validation, and the choices that the panel offers about its table. `upload` is the table's number, unless the network was learnt from it. `likeCounts` are the columns that may hold counts, and `likeGroups` those by which rows could be grouped. */
export interface Prediction {
  source: string;
  upload: number | null;
  likeCounts: string[];
  likeGroups: string[];
  description: Description;
}

/** A progress bar. `request` started the work, or is None for Python. `share` is None if unknown. */
export interface Progress {
  request: string | null;
  doing: string;
  share: number | null;
  canStop: boolean;
}

/** A ranked node or one of its parents. `order` has its states from low to high, or none if in doubt. */
export interface RankedVariable {
  name: string;
  states: string[];
  order: string[];
  number: string;
}

/** A table row, and how it behaves in the panel. Pointing at it lights the monitor of `variable`. A click opens that variable's table at the index `entry`, or chooses the row and shows its `details`. Until then, the row that `isChosen` stands out. */
export interface ResultRow {
  cells: (string | StyledCell)[];
  variable?: string;
  tooltip?: string;
  entry?: number[];
  details?: Description;
  isChosen?: boolean;
}

/** A table named `label`. Its first `words` columns hold text, and the others numbers. `note` says how many rows were left out, if any were. */
export interface ResultTable {
  kind: "table";
  label: string;
  look: "plain" | "ranges" | "comparison" | "joint";
  headings: (string | StyledCell)[];
  words: number;
  rows: ResultRow[];
  note: string;
}

/** One row of a lesson's table: the cell's index, its states and its value. */
export interface Row {
  cell: number;
  states: string[];
  value: string;
}

/** A picture as boxes and the links between them. */
export interface Scene {
  boxes: Box[];
  links: Link[];
}

/** A table for the browser. `values` is base64 of float64 rows; `unfinished` has invalid rows' sums. An equation's `values` are empty if they take long, until `work_out_table` is asked. */
export interface SheetData {
  kind: string;
  subject: string;
  layout: string;
  axes: string[];
  labels: string[][];
  columns: string[];
  values: string;
  unfinished: [number, number][];
  unfilled: number[];
  cases: number[];
  entry: "distribution" | "choice" | "weights" | "numbers" | "computed";
  rule: string | null;
  awaitsEquation: boolean;
}

/** A solved diagram's expected utilities: in all, by option and by utility node. */
export interface ShownAdvice {
  expectedUtility: number;
  error: number;
  decisions: ShownOptions[];
  utilities: [string, number][];
}

/** What a monitor shows of a variable, besides its probabilities, where equations make those inexact. */
export interface ShownEstimate {
  name: string;
  errors: number[];
  sign: string;
  tags: string[];
  moments: [number, number | null, number, number] | null;
}

/** A finding as its chip and its monitor show it. */
export interface ShownFinding {
  name: string;
  kind: "observed" | "target marginal" | "ruled out" | "likelihood" | "intervened";
  text: string;
  weights: number[];
}

/** A formula as the browser sets it, and as plain text. */
export interface ShownFormula {
  parts: unknown[][];
  text: string;
}

/** A table of words in a lesson, with the rows that stand out. */
export interface ShownListing {
  title: string;
  headings: string[];
  rows: string[][];
  marked: number[];
}

/** A message on screen, with the variables and the path that it is about. */
export interface ShownNotice {
  text: string;
  is_error: boolean;
  marked: string[];
  path: string[];
}

/** A decision's `Options`. */
export interface ShownOptions {
  name: string;
  utilities: number[];
  isBest: boolean[];
  dependsOn: string[];
}

/** A learnt network's arcs, and the user's rules and edits. `search` differs for each search. */
export interface ShownOrigin {
  search: number;
  source: string;
  target: string | null;
  arcs: LearntArc[];
  pinned: [string, string][];
  forbidden: [string, string][];
  hasNewRules: boolean;
  drawn: [string, string][];
  removed: [string, string][];
  hasOtherTables: boolean;
}

/** An exercise's question. It offers `pairs` or `variables` to tick, or else asks for numbers. */
export interface ShownQuestion {
  text: string;
  pairs?: [string, string][];
  variables?: string[];
  isSigned?: boolean;
}

/** A scenario's title, and whether its findings are the present ones. */
export interface ShownScenario {
  title: string;
  isCurrent: boolean;
}

/** The moment that is shown of a dynamic network, and all its findings. */
export interface ShownTime {
  steps: number;
  step: number;
  isSmoothed: boolean;
  chips: ([string, number | null, string])[];
}

/** A piece of `text` that the user can insert into an equation. It is shown as `label`. */
export interface Snippet {
  group: "parent" | "state" | "function" | "distribution";
  label: string;
  text: string;
}

/** All that the workbench shows around its pictures. It is sent again with each click. */
export interface Status {
  findings: ShownFinding[];
  time: ShownTime | null;
  probability: string | null;
  advice: ShownAdvice | null;
  isTooLarge: boolean;
  answered: number;
  fallback: string | null;
  approximation: Accuracy | null;
  estimates: ShownEstimate[] | null;
  problem: string | null;
  notice: ShownNotice | null;
  unfinished: [string, number][];
  scenarios: ShownScenario[];
  editable: boolean;
  canUndo: boolean;
  canRedo: boolean;
  hasFlow: boolean;
  file: string | null;
  name: string;
  saveFailure: string;
  hasDrafts: boolean;
  draft: DraftSummary | null;
}

/** One of a variable's tables: the name of its node, and the steps that it serves. */
export interface StepTable {
  name: string;
  steps: string;
  isFilled: boolean;
}

/** All that the browser shows of one step. */
export interface StepView {
  key: string;
  index: number;
  title: string;
  text: string;
  formula: ShownFormula | null;
  pictures: Drawn[];
  inputs: Table[];
  moreInputs: number;
  output: Table | null;
  listings: ShownListing[];
  question: ShownQuestion | null;
  verdict: string;
}

/** The arcs' strengths. `values` is None until the bootstrap is done, and `share` unless it is running. */
export interface Strengths {
  search: number;
  values: number[] | null;
  share: number | null;
}

/** A variable over time. Where the steps are many, each point is the mean of some neighbouring ones. */
export interface Strip {
  name: string;
  points: number[][];
  means: number[];
  observed: number[];
}

/** The scene of a structure pane, with the elimination order and its cost. */
export interface StructurePicture {
  boxes: Box[];
  links: Link[];
  pane: "moral" | "triangulated" | "cliques";
  width: number;
  totalSize: string;
  strategies: string[];
  order: string | string[] | null;
  remark: string;
}

/** A table cell that is more than its text. `name` is the variable whose label the text is. `bar` is the length of a bar behind the text, and `heat` a tint, in a second colour if it is negative. `span` places a value when something is lowered, as it is, and when that is raised. In the panel, a cell with `costOf` is a field for that variable's cost. */
export interface StyledCell {
  text: string;
  name?: string;
  isStrong?: boolean;
  bar?: number;
  heat?: number;
  span?: [number, number, number];
  costOf?: string;
}

/** The variables without a column, the columns without a variable, and which of those may be counts. */
export interface Survey {
  rows: number;
  missing: string[];
  unused: string[];
  likeCounts: string[];
  notes: string[];
}

/** One column in the dialog. `role` is None until it is chosen; `kind` is its role when switched on. */
export interface SurveyedColumn {
  name: string;
  role: "categories" | "numbers" | "measurement" | "quantiles" | "edges" | "drawn" | "counts" | "survey" | "unused" | null;
  kind: "categories" | "numbers" | "measurement";
  reason: string | null;
  isDrawn: boolean;
  gaps: number;
  states: string[];
  stateCount: number;
  remark: string;
  problem: string;
}

/** One table of a step, with the first page of its `rows`. */
export interface Table {
  symbol: unknown[][];
  name: string;
  variables: string[];
  cells: number;
  rows: Row[];
}

/** A label halfway along a link. With an `angle`, in degrees, it has an arrow. */
export interface Tag {
  x: number;
  y: number;
  text: string;
  angle: number | null;
}

/** A variable's states as the fields of a form. Words come as the labels to start from. */
export interface TypedValues {
  kind: "words" | "intervals" | "numbers" | "continuous";
  numbers: string;
  unit: string;
  labels: string;
  summary: string;
}
