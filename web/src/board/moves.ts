// How pieces move, for drawing alone: no answer depends on it. A test holds it to the program's move graphs.

import type { Cell } from "../engine/json";
import { cellName, fits, isSame, type Shape } from "./cells";

/** Each named piece, as a sum of leapers and riders. */
export const PIECES: ReadonlyMap<string, string> = new Map([
  ["knight", "1,2"],
  ["king", "0,1+1,1"],
  ["queen", "rider:0,1+rider:1,1"],
  ["rook", "rider:0,1"],
  ["bishop", "rider:1,1"],
  ["camel", "1,3"],
  ["zebra", "2,3"],
  ["giraffe", "1,4"],
  ["antelope", "3,4"],
  ["fiveleaper", "0,5+3,4"],
  ["wazir", "0,1"],
  ["ferz", "1,1"],
  ["dabbaba", "0,2"],
  ["alfil", "2,2"],
  ["nightrider", "rider:1,2"],
  ["amazon", "queen+knight"],
  ["empress", "rook+knight"],
  ["archbishop", "bishop+knight"],
]);

export interface Step {
  by: Cell;
  rides: boolean;
}

/** Every step of a piece, in every orientation. A part that it cannot read adds none. */
export function stepsOf(piece: string): Step[] {
  return piece.split("+").flatMap((part) => {
    const sum = PIECES.get(part);
    if (sum !== undefined) return stepsOf(sum);
    const [, rider, ...lengths] = /^(rider:)?(\d+),(\d+)$/.exec(part) ?? [];
    const [a, b] = lengths.map(Number);
    if (a === undefined || b === undefined || a + b === 0) return [];
    const turns = [1, -1].flatMap((up) =>
      [1, -1].flatMap((right): Cell[] => [
        [a * up, b * right],
        [b * up, a * right],
      ]),
    );
    const distinct = turns.filter((turn, index) => turns.findIndex((other) => isSame(turn, other)) === index);
    return distinct.map((by) => ({ by, rides: rider !== undefined }));
  });
}

/** A function from a piece and its cell to the cells that it attacks. A ride passes over holes, and ends on one of `blockers`. */
export function attacksOn(shape: Shape, blockers: readonly Cell[]): (piece: string, from: Cell) => Cell[] {
  const [holes, blocked] = [new Set(shape.holes.map(cellName)), new Set(blockers.map(cellName))];
  const joined = (place: number, side: number, edges: string): number =>
    shape.wrap === edges || shape.wrap === "both" ? ((place % side) + side) % side : place;
  const next = ([row, col]: Cell, [up, right]: Cell): Cell => [
    joined(row + up, shape.rows, "ranks"),
    joined(col + right, shape.cols, "files"),
  ];

  return (piece, from) => {
    const reached = new Map<string, Cell>();
    for (const { by, rides } of stepsOf(piece)) {
      for (let cell = next(from, by); fits(cell, shape) && !isSame(cell, from); cell = next(cell, by)) {
        const name = cellName(cell);
        if (!holes.has(name)) reached.set(name, cell);
        if (!rides || blocked.has(name)) break;
      }
    }
    return [...reached.values()];
  };
}
