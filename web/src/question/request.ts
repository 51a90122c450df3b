// A request is a command and the files that it reads. It is the page's whole state, and a link holds it.

import type { Files } from "../engine/protocol";
import { commandOf, has, valueOf, wordsOf, type Words } from "./words.ts";

export interface Request {
  /** As typed, so it may not be a valid command yet. */
  readonly command: string;
  readonly files: Files;
}

/** Which form edits a request. */
export type Mode = "tour" | "place" | "queens" | "puzzle" | "check" | "other";

const FILE_KEY = "file:";
const OUTPUT_FLAGS = ["--svg", "--tikz", "--proof"];
const OTHER_OUTPUT = ["--dimacs", "--opb", "--wcnf", "--lp", "--fen", "--list", "--show", "--help", "-h"];

export function requestOf(words: Words, files: Files = {}): Request {
  return { command: commandOf(words), files };
}

/** Its words, as far as they can be read: an unclosed quote is taken as a letter. */
export function looseWords(request: Request): Words {
  try {
    return wordsOf(request.command);
  } catch {
    return request.command.trim().split(/\s+/);
  }
}

export function modeOf(request: Request): Mode {
  const words = looseWords(request);
  const hasArguments = (count: number): boolean =>
    words.slice(1, count + 1).filter((word) => !word.startsWith("-")).length === count;
  if (has(words, "--list", "--show", "--help")) return "other";
  switch (words[0]) {
    case "tour":
    case "place":
      return hasArguments(2) ? words[0] : "other";
    case "ponder":
      return hasArguments(1) ? "puzzle" : "queens";
    case "solve":
      return hasArguments(1) ? "puzzle" : "other";
    case "check":
      return "check";
    default:
      return "other";
  }
}

/** Whether the command searches for an answer, and so takes the flags of a search. */
export function isQuestion(words: Words): boolean {
  const commands = ["tour", "place", "solve", "ponder", "kings"];
  const printsFile = OUTPUT_FLAGS.some((flag) => valueOf(words, flag) === "-");
  return commands.includes(words[0] ?? "") && !has(words, ...OTHER_OUTPUT) && !printsFile;
}

export function hashOf({ command, files }: Request): string {
  const fields = Object.entries(files).map(([name, text]) => [FILE_KEY + name, text]);
  // A comma or a colon means nothing in a fragment, and the link reads better with them.
  return `#${new URLSearchParams([["q", command], ...fields]).toString().replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
}

export function requestIn(hash: string): Request | undefined {
  const fields = new URLSearchParams(hash.replace(/^#/, ""));
  const command = fields.get("q")?.replace(/^\s*boardsat\s+/, "");
  const files = [...fields]
    .filter(([key]) => key.startsWith(FILE_KEY))
    .map(([key, text]) => [key.slice(FILE_KEY.length), text] as const);
  return command === undefined ? undefined : { command, files: Object.fromEntries(files) };
}
