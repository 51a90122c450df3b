// Cells and boards as the command line spells them.

import type { Cell } from "../engine/json";

export interface Shape {
  rows: number;
  cols: number;
  holes: readonly Cell[];
  /** `files`, `ranks` or `both`, where edges are joined. */
  wrap?: string | undefined;
}

const LETTERS = 26;
const A = "a".charCodeAt(0);

/** a to z, then aa, ab and so on. */
export function fileName(col: number): string {
  return (col < LETTERS ? "" : fileName(Math.floor(col / LETTERS) - 1)) + String.fromCharCode(A + (col % LETTERS));
}

export function cellName([row, col]: Cell): string {
  return fileName(col) + String(row + 1);
}

export function cellCalled(name: string): Cell | undefined {
  const [, file, rank] = /^([a-z]+)([1-9]\d*)$/.exec(name) ?? [];
  if (file === undefined) return undefined;
  return [
    Number(rank) - 1,
    Array.from(file).reduce((col, letter) => col * LETTERS + letter.charCodeAt(0) - A + 1, 0) - 1,
  ];
}

/** The cells of lists such as `a1,h8`, or nothing if any is written in another way. */
export function cellsCalled(lists: readonly string[]): Cell[] | undefined {
  const cells = lists.flatMap((list) => list.split(/[\s,]+/)).map(cellCalled);
  return cells.every((cell) => cell !== undefined) ? cells : undefined;
}

/** The ranks and files of a flat rectangle, such as `8` or `5x16`. */
export function sidesOf(board: string | undefined): [number, number] | undefined {
  const [, rows, cols] = /^([1-9]\d{0,8})(?:\s*[x×]\s*([1-9]\d{0,8}))?$/.exec(board ?? "") ?? [];
  return rows === undefined ? undefined : [Number(rows), Number(cols ?? rows)];
}

export function isSame(one: Cell, other: Cell | null | undefined): boolean {
  return one[0] === other?.[0] && one[1] === other[1];
}

export function fits([row, col]: Cell, { rows, cols }: Pick<Shape, "rows" | "cols">): boolean {
  return row >= 0 && row < rows && col >= 0 && col < cols;
}
