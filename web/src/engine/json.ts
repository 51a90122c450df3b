// The parts of the program's JSON that the page reads.

/** `[row, col]` from 0, with row 0 at the bottom. */
export type Cell = readonly [number, number];
export type Move = readonly [Cell, Cell];

export interface Army {
  name: string;
  piece: string | null;
  symbol?: string;
  fixed?: Cell[];
  placement?: number;
  directions?: string[];
  range?: number;
}

export interface Question {
  kind: "tour" | "place" | "solve" | "ponder" | "kings" | "graph";
  piece?: string;
  board?: string;
  omit?: Cell[];
  wrap?: string;
  size?: number;
  closed?: boolean;
  longest?: boolean;
  from?: Cell | null;
  to?: Cell | null;
  fixed?: Cell[];
  title?: string;
  armies?: Army[];
  blocking?: boolean;
  expressions?: { unknowns?: string[]; define?: string[] };
}

export interface Figure {
  caption: string;
  labels: [Cell, string][];
  moves?: Move[];
  lines?: string;
}

export interface Reason {
  kind: string;
  text: string;
  figures?: Figure[];
}

export type Claim = "solution" | "none" | "bound" | "count" | "forced";
export type Basis = "certified" | "search" | "external";

export interface Answer {
  question: Question;
  answer: "yes" | "no" | "unknown";
  cells?: Cell[];
  vertices?: (string | number)[];
  queens?: Cell[];
  safe?: Cell[];
  kings?: Cell[];
  pieces?: { piece: string; army: string; cell: Cell }[];
  values?: Record<string, unknown>;
  report?: string;
  ways?: string;
  count?: string;
  distinct?: string;
  spectrum?: Record<string, string>;
  size?: number;
  bound?: number;
  value?: string;
  value_bound?: string;
  optimal?: boolean;
  progress?: { stage: string; at_least?: string };
  reason?: Reason;
  evidence: Partial<Record<Claim, Basis>>;
  method: string;
  seconds: number;
}

export interface Fault {
  kind: "input" | "rejected" | "failed" | "stopped";
  message: string;
  location: { line?: number } | null;
}
