// What passes between the page and the program.

import type { Answer } from "./json";

/** Text files, by their paths. */
export type Files = Readonly<Record<string, string>>;

/** One run of the program. */
export interface Job {
  readonly words: readonly string[];
  readonly files: Files;
  /** How far its memory may grow. */
  readonly memoryBytes: number;
}

export interface Work {
  kind: "work";
  label: string;
  done: number;
  total: number | null;
}

export interface Improvement {
  kind: "improved";
  best: string;
  bound: string;
  /** The best solution so far, as the checker accepted it. A search by parts has none until it ends. */
  answer: Answer | null;
}

export interface Description {
  kind: "described";
  answer: Answer;
  text: string;
  svg: string | null;
}

/** What a run says before it ends. `src/cli/progress_in_page.rs` writes the first three. */
export type News = Work | Improvement | Description | { kind: "stdout" | "stderr"; text: string };

export type Ending =
  | { kind: "exited"; status: number; written: Record<string, Uint8Array<ArrayBuffer>>; isCutShort: boolean }
  | { kind: "out-of-memory" }
  | { kind: "failed"; message: string }
  | { kind: "stopped" };

export interface ToWorker {
  module: WebAssembly.Module;
  job: Job;
}

export type FromWorker = { news: News } | { ending: Ending };
