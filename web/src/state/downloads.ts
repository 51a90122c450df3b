// The files that an answer can be taken away as. The program writes each of them.

import { answerOf, type Outcome } from "../answer/outcome";
import { verdictOf } from "../answer/verdict";
import type { Files } from "../engine/protocol";
import { looseWords } from "../question/request";
import { has, withValues, type Words } from "../question/words";
import { bareQuestion, runAside } from "./running";

type Contents = string | Uint8Array<ArrayBuffer>;

export interface Download {
  label: string;
  file: string;
  /** It throws the program's own words if there is no such file to be had. */
  make: (stopper: AbortSignal) => Promise<Contents>;
}

export function save(file: string, contents: Contents): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.download = file;
  link.click();
  window.setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}

function written(label: string, file: string, words: Words, files: Files): Download {
  const make = async (stopper: AbortSignal): Promise<Contents> => {
    const ran = await runAside([...words, file], files, stopper);
    const contents = ran.ending?.kind === "exited" ? ran.ending.written[file] : undefined;
    if (contents) return contents;
    throw new Error(
      ran.ending?.kind === "exited" ? ran.stderr.trim().replace(/^[^]*^error: /m, "") : verdictOf(ran).text,
    );
  };
  return { label, file, make };
}

function inHand(label: string, file: string, contents: Contents): Download {
  return { label, file, make: () => Promise.resolve(contents) };
}

/** `index` is the solution on show, if the outcome is a list. */
export function downloadsOf(outcome: Outcome, index: number): Download[] {
  const { request, ending, description } = outcome;
  const own = Object.entries(ending?.kind === "exited" ? ending.written : {}).map(([file, contents]) =>
    inHand(file, file, contents),
  );
  const answer = answerOf(outcome, index);
  if (!outcome.isJson || !answer) {
    return [...(description?.svg ? [inHand("SVG", "picture.svg", description.svg)] : []), ...own];
  }

  const words = looseWords(request);
  const bare = bareQuestion(words);
  const drawn = outcome.sample ?? answer;
  const picture =
    description?.svg && !outcome.sample
      ? inHand("SVG", "picture.svg", description.svg)
      : drawn.evidence.solution
        ? written("SVG", "picture.svg", ["check", "answer.json", "--svg"], { "answer.json": JSON.stringify(drawn) })
        : written("SVG", "picture.svg", [...bare, "--svg"], request.files);
  const json = outcome.lines.length > 0 ? outcome.lines.join("\n") : JSON.stringify(answer);
  const claim = [...bare, ...(has(words, "--count", "--all") ? ["--count"] : [])];
  const unsolved = ["--method", "--solver", "--without"].reduce((rest, flag) => withValues(rest, flag), bare);
  return [
    picture,
    inHand("JSON", outcome.lines.length > 1 ? "answers.jsonl" : "answer.json", `${json}\n`),
    written("DIMACS", "question.cnf", [...unsolved, "--dimacs"], request.files),
    written("Proof", "proof.json", [...claim, "--proof"], request.files),
    ...own,
  ];
}
