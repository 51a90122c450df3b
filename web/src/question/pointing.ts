// The board of a `tour` or `place` command, and what pointing at its cells does to the command.

import { cellName, cellsCalled, fits, isSame, sidesOf } from "../board/cells";
import { pinsOf, type Scene } from "../board/scene";
import type { Cell } from "../engine/json";
import { valueOf, valuesOf, withValues, withWord, type Words } from "./words";

export type Tool = "look" | "hole" | "start" | "end" | "fixed";

const FLAGS = { hole: "--omit", start: "--from", end: "--to", fixed: "--fixed" } as const;

/** The board as the words state it, so that it shows before the program has answered. */
export function statedScene(words: Words): Scene | undefined {
  const sides = sidesOf(words[2]);
  const [holes, from, to, fixed] = Object.values(FLAGS).map((flag) => cellsCalled(valuesOf(words, flag)));
  if (!sides || !holes || !from || !to || !fixed) return undefined;
  const pins = pinsOf({ from: from[0] ?? null, to: to[0] ?? null, fixed });
  return { rows: sides[0], cols: sides[1], holes, pins, wrap: valueOf(words, "--wrap") };
}

/** Writes each flag's cells again, as `change` leaves them. */
function rewritten(words: Words, scene: Scene, change: (role: Tool, cells: readonly Cell[]) => readonly Cell[]): Words {
  return (Object.keys(FLAGS) as (keyof typeof FLAGS)[]).reduce((edited, role) => {
    const cells =
      role === "hole" ? scene.holes : (scene.pins ?? []).filter((pin) => pin.role === role).map((pin) => pin.cell);
    return withValues(edited, FLAGS[role], change(role, cells).map(cellName).join(","));
  }, words);
}

/** Gives the cell the tool's role in place of any other, or takes that role away if it had it. */
export function withCell(words: Words, scene: Scene, tool: Tool, cell: Cell): Words {
  return rewritten(words, scene, (role, cells) => {
    const others = cells.filter((other) => !isSame(cell, other));
    if (role !== tool || others.length < cells.length) return others;
    return role === "start" || role === "end" ? [cell] : [...others, cell];
  });
}

export function withoutMarks(words: Words): Words {
  return Object.values(FLAGS).reduce((edited, flag) => withValues(edited, flag), words);
}

/** Resizes the board, and drops the marks that fall off it. */
export function withSides(words: Words, rows: number, cols: number): Words {
  const scene = statedScene(words);
  const resized = withWord(words, 2, rows === cols ? String(rows) : `${String(rows)}x${String(cols)}`);
  return scene ? rewritten(resized, scene, (_, cells) => cells.filter((cell) => fits(cell, { rows, cols }))) : resized;
}
