// A board that can be pointed at, by mouse, touch or keyboard.

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import type { Cell } from "../engine/json";
import { cellName, fits, isSame } from "./cells";
import { dots, Ground, Marks, squares, Trail } from "./layers";
import { attacksOn } from "./moves";
import type { Scene } from "./scene";

const ARROWS = new Map<string, Cell>([
  ["ArrowUp", [1, 0]],
  ["ArrowDown", [-1, 0]],
  ["ArrowLeft", [0, -1]],
  ["ArrowRight", [0, 1]],
]);
/** A screen reader is told at most this many cells that a piece attacks. */
const MAX_SPOKEN = 30;

interface Props {
  scene: Scene;
  /** How many moves of the tour are drawn. */
  moves: number;
  /** What choosing a cell does, if it changes the question. */
  onChoose?: ((cell: Cell) => void) | undefined;
}

function contents(scene: Scene, cell: Cell, attacked: readonly Cell[]): string {
  const visit = scene.tour?.cells.findIndex((each) => isSame(cell, each)) ?? -1;
  const man = scene.men?.find((each) => isSame(cell, each.cell));
  const spoken =
    attacked.slice(0, MAX_SPOKEN).map(cellName).join(" ") + (attacked.length > MAX_SPOKEN ? " and more" : "");
  return [
    cellName(cell),
    scene.holes.some((hole) => isSame(cell, hole)) && "hole",
    scene.pins?.find((pin) => isSame(cell, pin.cell))?.role,
    visit >= 0 && `visit ${String(visit + 1)}`,
    scene.labels?.find((label) => isSame(cell, label[0]))?.[1],
    man && (man.piece ?? "stone"),
    spoken && `attacks ${spoken}`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function Board({ scene, moves, onChoose }: Props): JSX.Element {
  const { rows, cols, men, tour } = scene;
  const [pointed, setPointed] = useState<Cell>();
  const [isByKeys, setByKeys] = useState(false);
  const cursor = pointed && fits(pointed, scene) ? pointed : undefined;
  const margin = Math.max(0.36, Math.max(rows, cols) / 22);
  const [width, height] = [cols + 2 * margin, rows + margin];

  const ground = useMemo(() => <Ground scene={scene} margin={margin} />, [scene, margin]);
  const marks = useMemo(() => <Marks scene={scene} />, [scene]);
  const attacks = useMemo(
    () => attacksOn(scene, scene.isTransparent ? [] : (men?.map((man) => man.cell) ?? [])),
    [scene, men],
  );
  // Until a piece is pointed at, the first one shows its attacks.
  const chosen = cursor ? men?.find((man) => isSame(cursor, man.cell)) : men?.[0];
  const attacked = chosen?.piece && chosen.showsAttacks ? attacks(chosen.piece, chosen.cell) : [];

  const cellUnder = (event: MouseEvent): Cell | undefined => {
    const screen = (event.currentTarget as SVGSVGElement).getScreenCTM();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(screen?.inverse());
    const cell: Cell = [Math.floor(0.5 - y), Math.floor(x + 0.5)];
    return fits(cell, scene) ? cell : undefined;
  };
  const point = (event: MouseEvent): Cell | undefined => {
    const cell = cellUnder(event);
    setByKeys(false);
    if (!cell || !isSame(cell, cursor)) setPointed(cell);
    return cell;
  };
  const press = (event: KeyboardEvent): void => {
    const [step, from] = [ARROWS.get(event.key), cursor ?? ([0, 0] as const)];
    if (step) {
      const to: Cell = [from[0] + step[0], from[1] + step[1]];
      setPointed(fits(to, scene) ? to : from);
    } else if (event.key === "Enter" || event.key === " ") onChoose?.(from);
    else return;
    setByKeys(true);
    event.preventDefault();
  };

  return (
    <div
      class={onChoose ? "board editable" : "board"}
      style={{ "--aspect": String(width / height), "--widest": `${String(width * 5)}rem` }}
      role="application"
      aria-roledescription="board"
      aria-label={`${String(rows)} ranks by ${String(cols)} files. The arrow keys move${onChoose ? ", and Enter uses the chosen tool" : ""}.`}
      tabIndex={0}
      onKeyDown={press}
      onFocus={() => {
        setPointed(cursor ?? [0, 0]);
        setByKeys(true);
      }}
    >
      <svg
        viewBox={[-0.5 - margin, 0.5 - rows, width, height].join(" ")}
        aria-hidden="true"
        onPointerMove={point}
        onPointerLeave={(event) => {
          if (event.pointerType === "mouse") setPointed(undefined);
        }}
        onClick={(event) => {
          const cell = point(event);
          if (cell) onChoose?.(cell);
        }}
      >
        {ground}
        {chosen && attacked.length > 0 && <path class="attacker" d={squares([chosen.cell])} />}
        <path class="attacked-squares" d={squares(attacked)} />
        <path class="attacked" d={dots(attacked)} />
        {marks}
        {tour && <Trail tour={tour} moves={moves} />}
        {cursor && <path class="cursor" d={squares([cursor])} />}
      </svg>
      <p class="unseen" aria-live="polite">
        {cursor && isByKeys ? contents(scene, cursor, attacked) : ""}
      </p>
    </div>
  );
}
