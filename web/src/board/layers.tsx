// The layers of a board. One unit is one cell, and the centre of [row, col] is at (col, -row).
// Marks of one kind share one path, so that a large board has few elements.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import type { Cell, Move } from "../engine/json";
import { fileName } from "./cells";
import { Piece } from "./Piece";
import type { Scene } from "./scene";

/** Past this many, pieces are dots and labels are left out: neither could be made out. */
const MAX_SHAPES = 2500;
/** A tour is cut into this many stretches, each with its colour. Playing it redraws only one. */
const STRETCHES = 64;
const MAX_COORDINATES = 26;

function at([row, col]: Cell): string {
  return `${String(col)} ${String(-row)}`;
}

export function squares(cells: readonly Cell[]): string {
  return cells.map((cell) => `M${at(cell)}m-.5-.5h1v1h-1z`).join("");
}

export function dots(cells: readonly Cell[]): string {
  return cells.map((cell) => `M${at(cell)}h0`).join("");
}

function segments(moves: readonly Move[]): string {
  return moves.map(([from, to]) => `M${at(from)}L${at(to)}`).join("");
}

export function Standing({ cell, piece, colour }: { cell: Cell; piece: string | null; colour: string }): JSX.Element {
  return (
    <g transform={`translate(${at(cell)}) scale(.025) translate(-20 -20)`}>
      <Piece piece={piece} colour={colour} />
    </g>
  );
}

export function Ground({
  scene: { rows, cols, holes, shades = [] },
  margin,
}: {
  scene: Scene;
  margin: number;
}): JSX.Element {
  const every = Math.ceil(Math.max(rows, cols) / MAX_COORDINATES);
  const named = (count: number): number[] =>
    Array.from({ length: Math.ceil(count / every) }, (_, index) => index * every);
  // Dark files and dark ranks, which the even-odd rule turns into a chequer with a1 dark.
  const stripes = (count: number, first: number, stripe: (place: string) => string): string =>
    Array.from({ length: Math.ceil((count - first) / 2) }, (_, index) => stripe(String(2 * index + first - 0.5))).join(
      "",
    );
  const files = stripes(cols, 0, (x) => `M${x} .5h1v-${String(rows)}h-1z`);
  const ranks = stripes(rows, 1, (y) => `M-.5 ${String(-Number(y))}v-1h${String(cols)}v1z`);
  const tones = [...new Set(shades.map(([, tone]) => tone))];
  return (
    <>
      <rect class="light" x="-.5" y={0.5 - rows} width={cols} height={rows} />
      <path class="dark" d={files + ranks} />
      {tones.map((tone) => (
        <path
          key={tone}
          class={`shade tone-${String(tone)}`}
          d={squares(shades.filter((shade) => shade[1] === tone).map(([cell]) => cell))}
        />
      ))}
      <path class="hole" d={squares(holes)} />
      <path class="cross" d={holes.map((cell) => `M${at(cell)}m-.12-.12l.24.24m0-.24l-.24.24`).join("")} />
      <g class="coordinates" font-size={margin * 0.5}>
        {named(cols).map((col) => (
          <text dy=".35em" key={`file ${String(col)}`} x={col} y={0.5 + margin * 0.55}>
            {fileName(col)}
          </text>
        ))}
        {named(rows).map((row) => (
          <text dy=".35em" key={row} x={-0.5 - margin * 0.55} y={-row}>
            {row + 1}
          </text>
        ))}
      </g>
    </>
  );
}

export function Marks({
  scene: { lines = [], shades = [], labels = [], men = [], pins = [] },
}: {
  scene: Scene;
}): JSX.Element {
  const pinned = (role: string): Cell[] => pins.filter((pin) => pin.role === role).map((pin) => pin.cell);
  return (
    <>
      {["start", "end", "fixed"].map((role) => (
        <path
          key={role}
          class={`pin pin-${role}`}
          d={pinned(role)
            .map((cell) => `M${at(cell)}m-.44-.44h.88v.88h-.88z`)
            .join("")}
        />
      ))}
      <path class="lines" d={segments(lines)} />
      {lines.length > 0 && shades.length === 0 && <path class="backing" d={dots(labels.map(([cell]) => cell))} />}
      {labels.length <= MAX_SHAPES &&
        labels.map(([[row, col], label], index) => (
          <text dy=".35em" key={index} class="label" x={col} y={-row} font-size={Math.min(0.52, 1.35 / label.length)}>
            {label}
          </text>
        ))}
      {men.length <= MAX_SHAPES ? (
        men.map((man, index) => <Standing key={index} {...man} />)
      ) : (
        <path class="crowd" d={dots(men.map((man) => man.cell))} />
      )}
    </>
  );
}

/** A tour as far as move `moves`, over a faint trace of the whole. */
export function Trail({ tour, moves }: { tour: NonNullable<Scene["tour"]>; moves: number }): JSX.Element {
  const { cells, stretches, length, trace } = useMemo(() => {
    const cells = tour.isClosed ? [...tour.cells, ...tour.cells.slice(0, 1)] : tour.cells;
    const length = Math.ceil(cells.length / STRETCHES);
    const stretches = Array.from({ length: Math.ceil(cells.length / length) }, (_, index) =>
      cells.slice(index * length, (index + 1) * length + 1).map(at),
    );
    return { cells, stretches, length, trace: cells.length <= MAX_SHAPES ? `M${cells.map(at).join("L")}` : "" };
  }, [tour]);
  const drawn = stretches
    .slice(0, Math.floor(moves / length) + 1)
    .map((points, index) => points.slice(0, moves - index * length + 1));
  const [first, here] = [cells[0], cells[moves]];
  return (
    <>
      <path class="trace" d={trace} />
      {drawn.map((points, index) => (
        <g key={index} class="stretch" style={{ "--along": `${String((100 * index) / stretches.length)}%` }}>
          <path d={`M${points.join("L")}`} />
          {trace && <path class="visits" d={`M${points.join("h0M")}h0`} />}
        </g>
      ))}
      {first && <path class="first" d={dots([first])} />}
      {here && <Standing cell={here} piece={tour.piece} colour="sole" />}
    </>
  );
}
