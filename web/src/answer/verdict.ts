// An outcome in words. It says no more than the program did.

import type { Answer, Basis, Claim, Question } from "../engine/json";
import { looseWords } from "../question/request";
import { has } from "../question/words";
import { answerOf, type Outcome } from "./outcome";

export interface Verdict {
  tone: "yes" | "no" | "unknown" | "error" | "working" | "plain";
  word: string;
  text: string;
}

const CLAIMS: Record<Claim, string> = {
  solution: "The solution is valid",
  none: "There is no solution",
  bound: "Nothing is better than the bound",
  count: "The count is exact",
  forced: "All solutions agree on what is shown as forced",
};

const BASES: Record<Basis, { word: string; text: string }> = {
  certified: { word: "Certified", text: "the independent checker verified it." },
  search: { word: "Not certified", text: "it rests on the search alone." },
  external: { word: "Not certified", text: "it rests on another program's word." },
};

/** Thousands are grouped as text, since a count may pass what a number holds. */
export function grouped(digits: string | number): string {
  return BigInt(digits).toLocaleString("en");
}

function counted(count: string | number, noun: string): string {
  return `${grouped(count)} ${noun}${String(count) === "1" ? "" : "s"}`;
}

export function subject({ kind, piece = "", board, closed, longest, title, size }: Question): string {
  const ground = board?.replaceAll("x", "×") ?? "a graph";
  switch (kind) {
    case "tour":
      return `${longest ? `The longest ${closed ? "circuit" : "path"}` : `${closed ? "A closed" : "An open"} tour`} of ${ground}${board ? ` by the ${piece}` : ""}`;
    case "place":
      return `Placing ${/^[a-y]+$/.test(piece) && !piece.endsWith("s") ? `${piece}s` : `the piece ${piece}`} on ${ground}`;
    case "graph":
      return `The moves of the ${piece} on ${ground}`;
    case "ponder":
    case "kings":
      return `Queens and kings on ${String(size)}×${String(size)}`;
    case "solve":
      return title ?? "Your puzzle";
  }
}

function optimum({ question, size, bound, value, value_bound, optimal }: Answer): string | undefined {
  const reached =
    value === undefined
      ? size !== undefined && counted(size, question.kind === "tour" ? "cell" : "piece")
      : `The value ${value}`;
  if (optimal === undefined || !reached) return undefined;
  return optimal
    ? `${reached}, which is the best possible.`
    : `${reached}, not proved to be the best: the bound is ${String(value_bound ?? bound)}.`;
}

function findings(answer: Answer): string {
  const { question, cells, vertices, count, distinct, ways, spectrum, progress } = answer;
  const noun = question.kind === "tour" ? "tour" : question.kind === "solve" ? "solution" : "placement";
  const length = (cells ?? vertices)?.length;
  const witness =
    length === undefined || question.kind === "solve"
      ? "There is a solution."
      : question.kind === "tour"
        ? `Here is one, through ${counted(length, cells ? "cell" : "point")}.`
        : `Here is a placement of ${counted(length, "piece")}.`;
  const facts = [
    optimum(answer),
    answer.evidence.forced && "What all solutions agree on is below.",
    count !== undefined &&
      `${counted(count, noun)}${distinct === undefined ? "" : `, or ${grouped(distinct)} up to symmetry`}.`,
    ways !== undefined && `The kings can stand in exactly ${counted(ways, "way")}.`,
    spectrum && `The kings' ways take ${counted(Object.keys(spectrum).length, "value")}.`,
  ].filter(Boolean);
  if (answer.answer === "unknown") {
    const met =
      progress?.at_least === undefined ? "" : ` It met ${counted(progress.at_least, noun)}, so the count is no less.`;
    return `${answer.reason?.text ?? "A limit was reached."}${met}`;
  }
  if (answer.answer === "no") return ways === undefined ? `There is no such ${noun}.` : facts.join(" ");
  return facts.length > 0 ? facts.join(" ") : witness;
}

/** Why a run ended with no last word, if it did. */
function cutShort({ ending, isOverdue }: Outcome): string | undefined {
  if (ending?.kind === "out-of-memory")
    return "The engine ran out of memory. Try a smaller question, or the program on your own machine.";
  if (ending?.kind === "stopped") return isOverdue ? "The time ran out." : "You stopped the search.";
  return undefined;
}

function listVerdict(outcome: Outcome): Verdict {
  const { answers, ending, request } = outcome;
  const isWhole = ending?.kind === "exited" && ending.status === 0 && !ending.isCutShort;
  if (answers.length === 0) {
    return isWhole
      ? { tone: "no", word: "No", text: "There is no solution to list." }
      : { tone: "unknown", word: "Unknown", text: cutShort(outcome) ?? outcome.stderr };
  }
  const isAll = isWhole && !has(looseWords(request), "--limit", "--random");
  const rest = isAll ? ", and no others" : isWhole ? "" : ". The list was cut short, so there may be more";
  return { tone: "yes", word: "Yes", text: `${counted(answers.length, "solution")} listed${rest}.` };
}

/** For a command whose output is shown as text. */
function statusVerdict({ request, stdout, stderr }: Outcome, status: number): Verdict {
  const isCheck = looseWords(request)[0] === "check";
  const complaint = stderr.replace(/^[^]*?^(error|rejected|unknown): /m, "").trim() || stdout.trim();
  if (status === 3)
    return {
      tone: "unknown",
      word: "Unknown",
      text:
        /^(?:unknown: |(?=Not settled))([^]*?(?:\.$|(?![^])))/m.exec(stderr + stdout)?.[1] ??
        "The command did not settle its question.",
    };
  if (status === 1 && isCheck) return { tone: "no", word: "Rejected", text: complaint };
  if (status !== 0) return { tone: "error", word: "Error", text: complaint };
  if (isCheck) return { tone: "yes", word: "Accepted", text: stdout.replace(/^Accepted\.\s*/, "").trim() };
  return { tone: "plain", word: "Done", text: "The command's output is below." };
}

export function verdictOf(outcome: Outcome | undefined): Verdict {
  if (!outcome?.ending) return { tone: "working", word: "Working", text: "" };
  const { ending, fault, answers } = outcome;
  if (ending.kind === "failed") return { tone: "error", word: "Error", text: `The engine failed: ${ending.message}` };
  if (fault && answers.length === 0) {
    return fault.kind === "stopped"
      ? { tone: "unknown", word: "Unknown", text: fault.message }
      : { tone: "error", word: "Error", text: fault.message };
  }
  if (outcome.isJson && has(looseWords(outcome.request), "--all", "--limit")) return listVerdict(outcome);
  if (answers.length === 0 && ending.kind === "exited") return statusVerdict(outcome, ending.status);

  const answer = outcome.isJson ? answerOf(outcome) : undefined;
  const cause = answers.length === 0 ? (cutShort(outcome) ?? "") : "";
  if (!answer) return { tone: "unknown", word: "Unknown", text: `${cause} That is neither yes nor no.` };
  const text = `${findings(answer)} ${cause}`.trim();
  if (answer.optimal === false && answer.answer === "yes") return { tone: "unknown", word: "Best so far", text };
  return { tone: answer.answer, word: { yes: "Yes", no: "No", unknown: "Unknown" }[answer.answer], text };
}

/** What each of the answer's claims rests on. */
export function evidenceOf(answer: Answer): { isCertified: boolean; word: string; text: string }[] {
  return (Object.entries(answer.evidence) as [Claim, Basis][]).map(([claim, basis]) => ({
    isCertified: basis === "certified",
    word: BASES[basis].word,
    text: `${CLAIMS[claim]}: ${BASES[basis].text}`,
  }));
}
