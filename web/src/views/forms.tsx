// The forms for tours, placements and February 2023.

import type { JSX } from "preact";

import { sidesOf } from "../board/cells";
import { PIECES } from "../board/moves";
import { Piece } from "../board/Piece";
import { withSides } from "../question/pointing";
import { has, valueOf, without, withValues, withWord } from "../question/words";
import { AFTER_TYPING, editWords, words } from "../state/session";
import { Choice, Field, Menu, MenuFlag, NumberFlag, Results, Switch, Typed, type Options } from "./fields";

const NAMED: Options = [...PIECES.keys()].map((name) => [name, name]);
const WRAPS: Options = [
  ["", "flat"],
  ["files", "files joined"],
  ["ranks", "ranks joined"],
  ["both", "torus"],
];
const SYMMETRIES: Options = [
  ["", "any"],
  ...["half-turn", "quarter-turn", "left-right", "up-down", "diagonal"].map((name) => [name, name] as const),
];

function PieceAndBoard(): JSX.Element {
  const [, piece = "", board] = words.value;
  const sides = sidesOf(board);
  const setPiece = (value: string, pause?: number): void => {
    if (/^[^-]/.test(value)) editWords(withWord(words.value, 1, value), pause);
  };
  const side = (label: string, axis: number): JSX.Element => {
    const set = (value: string): void => {
      if (!/^[1-9]\d{0,6}$/.test(value)) return;
      const [rows = 8, cols = 8] = (sides ?? [8, 8]).map((old, each) => (each === axis ? Number(value) : old));
      editWords(withSides(words.value, rows, cols), AFTER_TYPING / 2);
    };
    return (
      <Field label={label}>
        <Typed isNumber value={String(sides?.[axis] ?? "")} onValue={set} />
      </Field>
    );
  };
  const spelled = PIECES.get(piece);
  const leap = spelled === undefined ? piece : /^\d,\d$/.test(spelled) ? spelled : "";
  return (
    <>
      <div class="row piece-row">
        <svg class="portrait" viewBox="0 0 40 40" aria-hidden="true">
          <Piece piece={piece} colour="sole" />
        </svg>
        <Menu label="Piece" value={piece} options={NAMED} onValue={setPiece} />
        <Field label="Or a leap">
          <Typed
            value={leap}
            placeholder="like 2,3"
            onValue={(value) => {
              setPiece(value, AFTER_TYPING);
            }}
          />
        </Field>
      </div>
      <div class="row">
        {side("Ranks", 0)}
        {side("Files", 1)}
      </div>
    </>
  );
}

function EdgesAndSymmetry(): JSX.Element {
  return (
    <div class="row">
      <MenuFlag label="Edges" flag="--wrap" options={WRAPS} />
      <MenuFlag label="Symmetry" flag="--symmetry" options={SYMMETRIES} />
    </div>
  );
}

export function TourForm(): JSX.Element {
  return (
    <>
      <PieceAndBoard />
      <EdgesAndSymmetry />
      <div class="switches">
        <Switch label="Closed" flag="--closed" excludes={["--open"]} />
        <Switch label="Longest path" flag="--longest" />
        <Switch label="Uncrossed" flag="--uncrossed" />
      </div>
      <Results />
    </>
  );
}

export function PlaceForm(): JSX.Element {
  const now = words.value;
  const implied = has(now, "--dominate") ? "--fewest" : "--most";
  const amount = ["--pieces", "--any", "--fewest", "--most"].find((flag) => has(now, flag)) ?? implied;
  const setAmount = (flag: string): void => {
    const rest = withValues(without(now, "--most", "--fewest", "--any"), "--pieces");
    editWords(
      flag === "--pieces" ? [...rest, flag, valueOf(now, flag) ?? String(sidesOf(now[2])?.[0] ?? 1)] : [...rest, flag],
    );
  };
  const setPieces = (value: string): void => {
    if (value !== "") editWords(withValues(now, "--pieces", value), AFTER_TYPING);
  };
  return (
    <>
      <PieceAndBoard />
      <EdgesAndSymmetry />
      <Choice
        label="How many pieces"
        value={amount}
        onValue={setAmount}
        options={[
          ["--most", "Most"],
          ["--fewest", "Fewest"],
          ["--pieces", "Exactly"],
          ["--any", "Any"],
        ]}
      />
      <div class="row">
        {amount === "--pieces" && (
          <Field label="Pieces">
            <Typed isNumber value={valueOf(now, "--pieces") ?? ""} onValue={setPieces} />
          </Field>
        )}
        <NumberFlag
          label="Each may attack"
          flag="--attacks-at-most"
          otherwise={has(now, "--dominate") ? "any number" : "0"}
        />
      </div>
      <div class="switches">
        <Switch label="Guard every cell" flag="--dominate" />
      </div>
      <Results />
    </>
  );
}

export function QueensForm(): JSX.Element {
  return (
    <>
      <p class="lead">
        IBM's Ponder This, February 2023. Place a queen on each rank, none attacking another. A square is safe, and
        shown green, if exactly two queens attack it. The safe squares must hold the kings, none attacking another, in
        exactly the number of ways given. The other months are under Puzzle.
      </p>
      <div class="row">
        <NumberFlag label="Side" flag="--size" otherwise="20" />
        <NumberFlag label="Kings" flag="--kings" otherwise={valueOf(words.value, "--size") ?? "20"} />
        <NumberFlag label="Ways" flag="--ways" otherwise="48" />
        <NumberFlag label="Seed" flag="--seed" otherwise="0" />
      </div>
    </>
  );
}
