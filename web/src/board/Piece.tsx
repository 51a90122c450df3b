// The shapes of pieces, the same as in the program's pictures. Each is drawn in a box of 40 by 40.

import type { JSX } from "preact";

import { stepsOf } from "./moves";

const BASE = "M9 35v-2q0-2 2-2h18q2 0 2 2v2z";

/** The outline and the inner lines of each orthodox piece. */
const ORTHODOX = new Map([
  [
    "king",
    [
      "M18.8 3h2.4v2.6h2.6v2.4h-2.6v4h-2.4v-4h-2.6v-2.4h2.6zM12 31c0-4-6-7-6-12c0-6 8-7 11-2c-1-3 1-5 3-5s4 2 3 5c3-5 11-4 11 2c0 5-6 8-6 12z",
      "M17 17q2.4 4 3 9q.6-5 3-9M12.5 27.5q7.5-3 15 0",
    ],
  ],
  [
    "queen",
    [
      "M11.5 31l-5.5-18l6.5 9l.5-13l4.8 12.3l2.2-14l2.2 14l4.8-12.3l.5 13l6.5-9l-5.5 18zM4 11.5a1.9 1.9 0 1 0 0-.1zM11 7.8a1.9 1.9 0 1 0 0-.1zM18.1 6a1.9 1.9 0 1 0 0-.1zM25.2 7.8a1.9 1.9 0 1 0 0-.1zM32.2 11.5a1.9 1.9 0 1 0 0-.1z",
      "M12 27q8-2.5 16 0",
    ],
  ],
  ["rook", ["M12 31l2-4v-11l-3-3v-7h4v3h3v-3h4v3h3v-3h4v7l-3 3v11l2 4z", "M15 16h10M15 27h10"]],
  [
    "bishop",
    [
      "M13 31l2.5-5c-5-4-3-11 4.5-17c7.5 6 9.5 13 4.5 17l2.5 5zM17.8 6.5a2.2 2.2 0 1 0 0-.1z",
      "M16.5 26h7M20 15v7M17 18.2h6",
    ],
  ],
  [
    "knight",
    [
      "M13 31c0-5 6-7 6-12c-2 2-4 2-6 3.5c-1 1.5-2.5 2.5-4 1.5c-2-.5-3-2.5-2-4.5c2-3 3.5-7.5 7-10l-.5-4.5l3.5 3l2-3.5l1.5 3.8c8 .7 10.5 10 9.5 22.7z",
      "M13.5 14h.1M22 12c4 2.5 5.2 9 5 16",
    ],
  ],
]);

/** Any other piece is a disc that shows how it moves: a dot for each leap, and a ray for each ride. */
function Token({ piece }: { piece: string | null }): JSX.Element {
  const steps = stepsOf(piece ?? "");
  const longest = Math.max(...steps.filter((step) => !step.rides).map((step) => Math.hypot(...step.by)));
  const marks = (rides: boolean, mark: (x: number, y: number) => string): string =>
    steps.map((step) => (step.rides === rides ? mark(step.by[1], step.by[0]) : "")).join("");
  const ray = (x: number, y: number): string =>
    `M20 20l${String((12 * x) / Math.hypot(x, y))} ${String((12 * y) / Math.hypot(x, y))}`;
  const dot = (x: number, y: number): string =>
    `M${String(20 + (11 * x) / longest)} ${String(20 + (11 * y) / longest)}h0`;
  return (
    <>
      <circle class="body" cx="20" cy="20" r={piece === null ? 13 : 15.5} />
      <path class="inner" d={marks(true, ray)} />
      <path class="inner dots" d={marks(false, dot)} />
    </>
  );
}

export function Piece({ piece, colour }: { piece: string | null; colour: string }): JSX.Element {
  const [outline, lines] = ORTHODOX.get(piece ?? "") ?? [];
  return (
    <g class={`piece piece-${colour}`}>
      {outline === undefined ? (
        <Token piece={piece} />
      ) : (
        <>
          <path class="body" d={outline} />
          <path class="body" d={BASE} />
          <path class="inner" d={lines} />
        </>
      )}
    </g>
  );
}
