// Puzzles in the editor: the built-in ones to start from, and the tables beside them.

import { BUILT_IN_FILES } from "../engine/built-in";
import { looseWords, requestOf, type Request } from "./request";
import { valuesOf, withValues } from "./words";

export interface BuiltIn {
  /** Its path from `puzzles/`, without the ending. */
  name: string;
  title: string;
  text: string;
}

const OWN_FILE = "puzzle.toml";
/** A table of `[data]`, written between triple quotes. */
const TABLE = /^(\w+) = """\n([^]*?)"""\n?/gm;

export const BUILT_INS: readonly BuiltIn[] = Object.entries(BUILT_IN_FILES)
  .filter(([path]) => path.endsWith(".toml"))
  .map(([path, text]) => {
    const name = path.slice("puzzles/".length, -".toml".length);
    const title = /^title = "(.*)"/m.exec(text)?.[1] ?? name;
    // A title may name parameters, which only the program can fill in.
    return { name, text, title: title.includes("{") ? name : title };
  });

function builtInOf(command: string | undefined, name: string): BuiltIn | undefined {
  const names = command === "ponder" ? [`ponder-${name}`] : [name, `grids/${name}`];
  return BUILT_INS.find((each) => names.includes(each.name) || name === `puzzles/${each.name}.toml`);
}

/** A request for a built-in puzzle as one for a file of its own. Its tables move out, each to a file. */
export function opened(request: Request): Request {
  const [command, name = "", ...flags] = looseWords(request);
  const builtIn = Object.hasOwn(request.files, name) ? undefined : builtInOf(command, name);
  if (!builtIn) return request;

  const files = { ...request.files };
  const data = valuesOf(flags, "--data");
  const moveOut = (_: string, table: string, text: string): string => {
    if (data.some((given) => given.startsWith(`${table}=`))) return "";
    files[`${table}.txt`] = text;
    data.push(`${table}=${table}.txt`);
    return "";
  };
  const text = builtIn.text.replace(/^\[data\]\n[^]*?(?=^\[\w+\]$|$(?![^]))/m, (section) =>
    section.replace(TABLE, moveOut).replace(/^\[data\]\s*$(?![^])/, ""),
  );
  return requestOf(withValues(["solve", OWN_FILE, ...flags], "--data", ...data), {
    [OWN_FILE]: `${text.trimEnd()}\n`,
    ...files,
  });
}

/** The name and the file of each table that the command gives. */
export function tablesOf(request: Request): { name: string; file: string }[] {
  return valuesOf(looseWords(request), "--data").map((given) => {
    const [name = "", ...file] = given.split("=");
    return { name, file: file.join("=") };
  });
}

export function withTable(request: Request, name: string): Request {
  const others = withoutTable(request, name);
  const words = [...looseWords(others), "--data", `${name}=${name}.txt`];
  return requestOf(words, { [`${name}.txt`]: "", ...request.files });
}

export function withoutTable(request: Request, name: string): Request {
  const tables = tablesOf(request);
  const kept = tables.filter((table) => table.name !== name).map((table) => `${table.name}=${table.file}`);
  const files = Object.entries(request.files).filter(
    ([file]) => file !== tables.find((table) => table.name === name)?.file,
  );
  return requestOf(withValues(looseWords(request), "--data", ...kept), Object.fromEntries(files));
}
