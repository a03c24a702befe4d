// The model that bayesgui/handover/live/ writes into a page, and the values that the scripts pass around.

/** One matrix product: two tensors, each with its transposition, and then the batch, left, summed and right sizes. */
type PlanStep = [number, number[] | null, number, number[] | null, number, number, number, number];

/** The engine's plan. Tensors are numbered: the variables' tables, then vectors of 1s, then the steps' results. */
interface Program {
  sizes: number[];
  scopes: number[][];
  /** In a table, −n stands for n zeros. */
  tables: number[][];
  tableOf: number[];
  steps: PlanStep[];
  totals: number[];
  /** Each variable, and the tensor that its posterior is read from. */
  readings: [number, number][];
  /** For each strategy, the table that each decision's variable follows. */
  strategies: [number, number][][];
  isExact: boolean;
}

interface Finding {
  variable: number;
  weights: number[];
  isForced: boolean;
  words: string;
  /** The number that was entered for a quantity. */
  value: number | null;
}

type Findings = Map<number, Finding>;

/** The cells of a quantity. One whose ends are equal is a single value. */
interface Grid {
  lows: number[];
  highs: number[];
  means: number[];
  variances: number[];
}

/** What each state of a variable adds to a utility. */
interface Term {
  variable: number;
  amounts: number[];
}

/** A node at one step. A utility has `terms` in place of a `variable`. */
interface Copy {
  name: string;
  label: string;
  variable: number;
  /** The decisions that must be made before it can be known. */
  after?: number[];
  grid?: Grid;
  terms?: Term[];
}

interface Card {
  kind: "chance" | "decision" | "utility" | "quantity" | "constant";
  label: string;
  states: string[];
  spans: [number, number][];
  unit: string;
  threshold: { low: number; high: number; words: string } | null;
  colour: string | null;
  isCompact: boolean;
  hasCourse: boolean;
  nameWidth: number;
  isSettable: boolean;
  isGuessed: boolean;
  copies: Copy[];
}

interface Worth {
  name: string;
  unit: string;
  terms: Term[];
  pricesOptions: boolean;
  /** The certainty equivalent is offset − tolerance × ln P(every gauge is in its second state). */
  caution: { gauges: number[]; offset: number; tolerance: number } | null;
}

/** Left, top, right and bottom. */
type Box = [number, number, number, number];

interface Drawing {
  size: [number, number];
  /** By card. One inside a closed group has none. */
  boxes: (Box | null)[];
  /** A closed group has a box. */
  groups: { title: string; colour: string | null; box: Box | null; cards: number[] }[];
  frames: { title: string; colour: string | null; box: Box }[];
  notes: { text: string; box: Box }[];
  /** The paths of the shaft and the head, the style, the child's card, and a label with its place. */
  arcs: [string, string, string, number | null, string, [number, number]][];
}

interface Scenario {
  name: string;
  findings: Finding[];
}

interface Model {
  program: Program;
  cards: Card[];
  /** The weights that keep each limited quantity within its limits. */
  limits: [number, number[]][];
  findings: Finding[];
  scenarios: Scenario[];
  watched: { card: number; state: number | null }[];
  worth: Worth | null;
  time: { steps: number; stepName: string } | null;
  showsDiagram: boolean;
  /** The diagram has locked nodes, so the others must stand out. */
  marksSettable: boolean;
  notation: { point: string; group: string };
  drawing: Drawing;
}

interface Answer {
  /** By variable. */
  beliefs: Float64Array[];
  /** The expected utility or the certainty equivalent, which is 0 without utilities. */
  worth: number;
}

/** How a matrix product finds its numbers: the four sizes, and then the strides within each matrix. */
interface Product {
  batch: number;
  rows: number;
  inner: number;
  columns: number;
  xRow: number;
  xInner: number;
  yInner: number;
  yColumn: number;
}

/** The operations on probabilities in one representation. */
interface Arithmetic {
  encode(p: number): number;
  decode(x: number): number;
  times(x: number, y: number): number;
  multiply(out: Float64Array, x: Float64Array, y: Float64Array, product: Product): void;
  /** Divides by the largest number, and returns the logarithm of that. */
  rescale(values: Float64Array): number;
}

/** A part of the page, which brings itself up to date with the session. */
interface View {
  element: HTMLElement;
  update(): void;
}
