// Which commands of the manual the page can run, and with which files.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import type { Request } from "../src/question/request.ts";
import { commandOf, has, wordsOf } from "../src/question/words.ts";

/** Flags whose value names a file to write. */
const WRITES = [
  "--svg",
  "--tikz",
  "--proof",
  "--lrat",
  "--veripb",
  "--dimacs",
  "--opb",
  "--wcnf",
  "--lp",
  "--dot",
  "--hcp",
  "--graph6",
  "--edges",
  "--csv",
];
/** What needs another program, a thread, or files that outlast the run. */
const NOT_IN_PAGE = ["--external", "--checkpoint", "--shard", "splr", "merge", "man", "completions", "-"];
/** A pipe, a redirection, a variable or a pattern: the page has no shell. */
const SHELL = /[|<>;&$`*\\]/;
const FILE_NAME = /^[\w-][\w./-]*(\.[a-z]\w{0,7}|\/[\w-]*[a-z][\w-]*)$/;

/**
 * The request for a line of a `console` block, unless the page cannot run it.
 * `pageFiles` are the `<!-- file: NAME -->` blocks above the line.
 */
export function requestFor(
  line: string,
  pageFiles: ReadonlyMap<string, string>,
  repository: string,
): Request | undefined {
  const command = line.replace(/\s+#.*$/, "");
  if (!command.startsWith("boardsat ") || SHELL.test(command.replace(/"[^"$`]*"|'[^']*'/g, ""))) return undefined;
  const words = wordsOf(command);
  if (has(words, ...NOT_IN_PAGE)) return undefined;

  const files: Record<string, string> = {};
  for (const [index, word] of words.entries()) {
    const name = word.replace(/^[\w-]+=/, "");
    const flag = words[index - 1] ?? "";
    const isWritten = WRITES.includes(flag) && !(flag === "--lrat" && words[0] === "check");
    const inFolder = [...pageFiles].filter(([path]) => path === name || path.startsWith(`${name}/`));
    const path = join(repository, name);
    if (inFolder.length > 0) Object.assign(files, Object.fromEntries(inFolder));
    else if (name.startsWith("tests/data/") && existsSync(path) && statSync(path).isFile())
      files[name] = readFileSync(path, "utf8");
    // Any other file was made by an earlier command, except those of `puzzles/`, which the page has.
    else if (
      !isWritten &&
      !name.startsWith("puzzles/") &&
      (FILE_NAME.test(name) || (words[0] === "check" && index === 1) || flag === "--data")
    )
      return undefined;
  }
  return { command: commandOf(words), files };
}
