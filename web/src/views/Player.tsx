// Plays a tour move by move.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { grouped } from "../answer/verdict";
import { Board } from "../board/Board";
import { cellName } from "../board/cells";
import type { Scene } from "../board/scene";
import type { Cell } from "../engine/json";

const MOVES_A_SECOND = 7;
/** A long tour goes faster, to end within this time. */
const MOST_SECONDS = 20;

export function Stepper({
  noun,
  place,
  last,
  onPlace,
}: {
  noun: string;
  place: number;
  last: number;
  onPlace: (place: number) => void;
}): JSX.Element {
  const button = (label: string, to: number, shape: string): JSX.Element => (
    <button
      type="button"
      class="icon"
      aria-label={`${label} ${noun}`}
      aria-disabled={to < 0 || to > last}
      onClick={() => {
        onPlace(Math.max(0, Math.min(last, to)));
      }}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={shape} />
      </svg>
    </button>
  );
  return (
    <>
      {button("Previous", place - 1, "M10 3 5 8l5 5")}
      {button("Next", place + 1, "m6 3 5 5-5 5")}
    </>
  );
}

/** The board, and under it the controls of its tour if it has one. A new tour is shown whole. */
export function Player({
  scene,
  onChoose,
}: {
  scene: Scene;
  onChoose: ((cell: Cell) => void) | undefined;
}): JSX.Element {
  const { tour } = scene;
  const last = tour ? tour.cells.length - Number(!tour.isClosed) : 0;
  const [position, setPosition] = useState<{ tour: Scene["tour"]; moves: number; isPlaying: boolean }>();
  const { moves, isPlaying } =
    position && position.tour?.cells === tour?.cells ? position : { moves: last, isPlaying: false };
  const go = (to: number, plays = false): void => {
    setPosition({ tour, moves: Math.min(to, last), isPlaying: plays && to < last });
  };

  useEffect(() => {
    if (!isPlaying) return undefined;
    const [started, pace] = [performance.now(), Math.max(MOVES_A_SECOND, last / MOST_SECONDS)];
    const timer = window.setInterval(
      () => {
        go(moves + Math.round(((performance.now() - started) / 1000) * pace), true);
      },
      Math.max(40, 1000 / pace),
    );
    return () => {
      window.clearInterval(timer);
    };
  }, [isPlaying]);

  const here = tour?.cells[moves % tour.cells.length];
  const place = `Move ${grouped(moves)} of ${grouped(last)}${here ? `: ${cellName(here)}` : ""}`;
  return (
    <>
      <Board scene={scene} moves={moves} onChoose={onChoose} />
      {tour && (
        <div class="controls" role="group" aria-label="Play the tour">
          <button
            type="button"
            class="play"
            onClick={() => {
              go(moves < last ? moves : 0, !isPlaying);
            }}
          >
            {isPlaying ? "Pause" : "Play"}
          </button>
          <Stepper noun="move" place={moves} last={last} onPlace={go} />
          <input
            type="range"
            aria-label="Move"
            aria-valuetext={place}
            min={0}
            max={last}
            value={moves}
            onInput={(event) => {
              go(event.currentTarget.valueAsNumber);
            }}
          />
          <span class="place">{place}</span>
        </div>
      )}
    </>
  );
}
