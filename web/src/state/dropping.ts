// Files that are dropped on the page, or chosen.

import { requestOf } from "../question/request";
import { open } from "./session";

async function textOf(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

/** Opens a puzzle file in the editor, and has anything else checked. */
export async function take(dropped: readonly File[]): Promise<void> {
  // A name that starts with a dash would be read as a flag.
  const entries = await Promise.all(
    dropped.map(async (file) => [file.name.replace(/^-+/, "_"), await textOf(file)] as const),
  );
  const names = entries.map(([name]) => name);
  const [puzzle, lrat] = [".toml", ".lrat"].map((ending) => names.find((name) => name.endsWith(ending)));
  const others = names.filter((name) => name !== (puzzle ?? lrat));
  const tables = others.flatMap((name) => ["--data", `${name.replace(/\..*/, "")}=${name}`]);
  const words = puzzle ? ["solve", puzzle, ...tables] : ["check", ...others, ...(lrat ? ["--lrat", lrat] : [])];
  if (names.length > 0) open(requestOf(words, Object.fromEntries(entries)));
}

export function acceptDrops(): void {
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  const mark = (isOver: boolean): boolean => document.body.classList.toggle("dropping", isOver);
  window.addEventListener("dragover", (event) => {
    if (mark(hasFiles(event))) event.preventDefault();
  });
  window.addEventListener("dragleave", () => mark(false));
  const drop = (event: DragEvent): void => {
    mark(false);
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    void take([...(event.dataTransfer?.files ?? [])]);
  };
  // Before the editor sees it, which would paste the file.
  window.addEventListener("drop", drop, { capture: true });
}
