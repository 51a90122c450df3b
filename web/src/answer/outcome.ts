// What a run has given so far, gathered from its news.

import type { Answer, Fault } from "../engine/json";
import type { Description, Ending, Improvement, News, Work } from "../engine/protocol";
import { looseWords, type Request } from "../question/request";

export interface Outcome {
  readonly request: Request;
  /** Whether the page added `--json`, so that standard output is answers and not text to show. */
  readonly isJson: boolean;
  /** Whether the page began it by itself, and so with limits. */
  readonly isBounded: boolean;
  /** One answer, or the solutions of a list. */
  answers: Answer[];
  /** Each answer as it was printed. */
  lines: string[];
  fault?: Fault;
  work?: Work;
  best?: Improvement;
  description?: Description;
  /** One solution, found to illustrate a count. */
  sample?: Answer;
  stdout: string;
  stderr: string;
  /** Unset while it runs. */
  ending?: Ending;
  /** Whether the page's own time limit ended it. */
  isOverdue?: boolean;
}

export function newOutcome(request: Request, isJson: boolean, isBounded: boolean): Outcome {
  return { request, isJson, isBounded, answers: [], lines: [], stdout: "", stderr: "" };
}

function readLine(outcome: Outcome, line: string): void {
  const value = JSON.parse(line) as Partial<Answer> & { error?: Fault };
  if (value.error) outcome.fault = value.error;
  if (!value.answer) return;
  outcome.answers.push(value as Answer);
  outcome.lines.push(line);
}

export function hear(outcome: Outcome, news: News): void {
  switch (news.kind) {
    case "work":
      outcome.work = news;
      break;
    case "improved":
      outcome.best = { ...news, answer: news.answer?.answer === "yes" ? news.answer : null };
      break;
    case "described":
      // A sequence describes each of its terms, and none of them is its answer.
      if (looseWords(outcome.request)[0] !== "sequence") outcome.description = news;
      break;
    case "stderr":
      outcome.stderr += news.text;
      break;
    case "stdout":
      outcome.stdout += news.text;
      if (outcome.isJson && news.text.includes("\n")) {
        const lines = outcome.stdout.split("\n");
        outcome.stdout = lines.pop() ?? "";
        for (const line of lines) readLine(outcome, line);
      }
  }
}

/** The answer to show: the last word, or else the best so far. */
export function answerOf(outcome: Outcome, index = 0): Answer | undefined {
  return outcome.answers[index] ?? outcome.description?.answer ?? outcome.best?.answer ?? undefined;
}

/** The program's own picture: of the answer, or any that the command wrote. */
export function pictureOf({ description, ending }: Outcome): string | undefined {
  const written = Object.entries(ending?.kind === "exited" ? ending.written : {});
  const bytes = written.find(([file]) => file.endsWith(".svg"))?.[1];
  return bytes ? new TextDecoder().decode(bytes) : (description?.svg ?? undefined);
}
