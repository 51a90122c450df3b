// What a board shows, as plain data made from an answer.

import type { Answer, Cell, Figure, Move, Question } from "../engine/json";
import { cellCalled, cellName, sidesOf, type Shape } from "./cells";

/** The number of colours that tell marks apart. `board.css` defines them. */
const TONES = 8;
const GREEN = 2;
/** Labels of more kinds than this are coloured by their sign alone. */
const MAX_LABEL_KINDS = 6;

export interface Man {
  cell: Cell;
  /** `null` is a stone. */
  piece: string | null;
  /** `dark`, `light`, a tone's number, or `sole` for the only army, which contrasts with the theme. */
  colour: string;
  /** Whether it moves as its piece does, so that its attacks can be drawn. */
  showsAttacks: boolean;
}

export interface Scene extends Shape {
  shades?: [Cell, number][];
  labels?: [Cell, string][];
  /** Their ends need not be whole numbers: a cell's corners are at halves. */
  lines?: readonly Move[];
  men?: Man[];
  /** Whether rides pass through pieces. */
  isTransparent?: boolean;
  tour?: { cells: readonly Cell[]; isClosed: boolean; piece: string };
  /** Cells that the question singles out. */
  pins?: { cell: Cell; role: "start" | "end" | "fixed" }[];
}

export function pinsOf({
  from,
  to,
  fixed,
  armies,
}: Pick<Question, "from" | "to" | "fixed" | "armies">): NonNullable<Scene["pins"]> {
  const standing = fixed ?? armies?.flatMap((army) => army.fixed ?? []) ?? [];
  return [
    ...(from ? [{ cell: from, role: "start" as const }] : []),
    ...(to ? [{ cell: to, role: "end" as const }] : []),
    ...standing.map((cell) => ({ cell, role: "fixed" as const })),
  ];
}

/** The question's board, unless it is a graph, has layers or holds several placements. */
export function emptyScene(question: Question): Scene | undefined {
  const sides = sidesOf(question.board ?? String(question.size));
  if (!sides || question.armies?.some((army) => army.placement)) return undefined;
  return { rows: sides[0], cols: sides[1], holes: question.omit ?? [], wrap: question.wrap, pins: pinsOf(question) };
}

export function figureScene(board: Scene, figure: Figure): Scene {
  const kinds = [...new Set(figure.labels.map(([, label]) => label))].sort();
  const tone = (label: string): number =>
    kinds.length <= MAX_LABEL_KINDS || /^\p{L}/u.test(label)
      ? kinds.indexOf(label) % TONES
      : Number(label.startsWith("-"));
  return {
    ...board,
    labels: figure.labels,
    shades: figure.labels.map(([cell, label]) => [cell, tone(label)]),
    lines: figure.moves ?? [],
  };
}

function menOn(cells: readonly Cell[] | undefined, piece: string, colour: string): Man[] {
  return cells?.map((cell) => ({ cell, piece, colour, showsAttacks: true })) ?? [];
}

/** A cell by its name, or the point `corner(row, col)`. */
function pointCalled(name: unknown): Cell | undefined {
  if (typeof name !== "string") return undefined;
  const [, row, col] = /^corner\((\d+), (\d+)\)$/.exec(name) ?? [];
  return row === undefined ? cellCalled(name) : [Number(row) - 0.5, Number(col) - 0.5];
}

function pointsIn(value: unknown): Cell[] {
  const points = Array.isArray(value) ? value.map(pointCalled) : [];
  return points.every((point) => point !== undefined) ? points : [];
}

/** The named unknowns that can be drawn: sets of edges as lines, and groups of cells as shades. */
function unknownMarks({ values, question }: Answer): { lines: Move[]; shades: [Cell, number][] } {
  const marks = { lines: [] as Move[], shades: [] as [Cell, number][] };
  for (const [name, value] of Object.entries(values ?? {})) {
    const groups = Array.isArray(value) ? value.map(pointsIn) : [];
    const isOfEdges = question.expressions?.unknowns?.some((unknown) => unknown.startsWith(`${name} subset of`));
    groups.forEach((group, index) => {
      const [from, to] = group;
      if (!isOfEdges) group.forEach((cell) => marks.shades.push([cell, index % TONES]));
      else if (from && to && group.length === 2) marks.lines.push([from, to]);
    });
  }
  return marks;
}

/** The entries of the table `clue`, if the puzzle has one of the board's shape. */
function clues({ expressions }: Question, { rows, cols }: Shape): [Cell, string][] {
  const table = expressions?.define?.find((definition) => definition.startsWith("clue = [["));
  try {
    const ranks = JSON.parse(table?.slice("clue = ".length) ?? "[]") as (string | number)[][];
    if (ranks.length !== rows || ranks.some((rank) => rank.length !== cols)) return [];
    const entries = ranks.flatMap((rank, down) =>
      rank.map((clue, col): [Cell, string] => [[rows - 1 - down, col], String(clue)]),
    );
    return entries.filter(([, clue]) => clue !== "-" && clue !== ".");
  } catch {
    // A table with fractions is not JSON, and is not drawn.
    return [];
  }
}

function puzzleScene(board: Scene, answer: Answer): Scene {
  const armies = answer.question.armies ?? [];
  const { lines, shades } = unknownMarks(answer);
  const labels = new Map(clues(answer.question, board).map((clue) => [cellName(clue[0]), clue]));
  const men: Man[] = [];
  const isNumbered = armies.length > 1 && armies.every((army) => /^-?\d+$/.test(army.symbol ?? ""));
  if (isNumbered) labels.forEach(([cell, clue]) => clue !== "0" && shades.push([cell, 0]));
  for (const { army: name, cell } of answer.pieces ?? []) {
    const index = Math.max(
      0,
      armies.findIndex((army) => army.name === name),
    );
    const army = armies[index];
    if (army?.piece === null && army.symbol !== undefined && armies.length > 1) {
      if (!isNumbered) shades.push([cell, index % TONES]);
      labels.set(cellName(cell), [cell, army.symbol]);
    } else if (army?.piece === null && labels.has(cellName(cell))) {
      shades.push([cell, 0]);
    } else {
      const colour =
        armies.length > 2 ? String(index % TONES) : armies.length < 2 ? "sole" : index === 0 ? "light" : "dark";
      men.push({ cell, piece: army?.piece ?? null, colour, showsAttacks: !army?.directions && !army?.range });
    }
  }
  return {
    ...board,
    lines,
    shades: shades,
    labels: [...labels.values()],
    men,
    isTransparent: answer.question.blocking === false,
  };
}

export function solutionScene(board: Scene, answer: Answer): Scene {
  const { kind, piece = "", closed = false } = answer.question;
  switch (kind) {
    case "tour":
      return answer.cells?.length ? { ...board, tour: { cells: answer.cells, isClosed: closed, piece } } : board;
    case "place":
      return { ...board, men: menOn(answer.cells, piece, "sole") };
    case "ponder":
    case "kings": {
      const men = [...menOn(answer.queens, "queen", "dark"), ...menOn(answer.kings, "king", "light")];
      return { ...board, men, shades: answer.safe?.map((cell) => [cell, GREEN]) ?? [], isTransparent: true };
    }
    case "solve":
      return puzzleScene(board, answer);
    case "graph":
      return board;
  }
}
