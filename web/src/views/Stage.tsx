// The answer: its verdict, its board, and the tools that change the question by pointing at it.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { answerOf, pictureOf } from "../answer/outcome";
import { stepsOf } from "../answer/steps";
import { grouped } from "../answer/verdict";
import { emptyScene, figureScene, solutionScene } from "../board/scene";
import type { Cell } from "../engine/json";
import { statedScene, withCell, withoutMarks, type Tool } from "../question/pointing";
import type { Mode } from "../question/request";
import { outcome } from "../state/running";
import { editWords, mode, request, words } from "../state/session";
import { Details } from "./Details";
import { Choice, type Options } from "./fields";
import { Player, Stepper } from "./Player";
import { Reason } from "./Reason";
import { Status } from "./Status";

/** On a longer side, a cell would be smaller than a pixel or two. */
const MAX_SIDE = 300;
const TOOLS: Partial<Record<Mode, Options>> = {
  tour: [
    ["hole", "Cut a hole"],
    ["start", "Set the start"],
    ["end", "Set the end"],
  ],
  place: [
    ["look", "Show attacks"],
    ["fixed", "Fix a piece"],
    ["hole", "Cut a hole"],
  ],
};

/** A position that goes back to 0 whenever `owner` changes. */
function usePlace(owner: unknown): [number, (place: number) => void] {
  const [held, setHeld] = useState<{ owner: unknown; place: number }>();
  return [
    held && held.owner === owner ? held.place : 0,
    (place) => {
      setHeld({ owner, place });
    },
  ];
}

/** The program's own picture. As an image, it can run no script. */
function Picture({ svg }: { svg: string }): JSX.Element {
  return (
    <img
      class="picture"
      alt="The answer, as the program draws it"
      src={`data:image/svg+xml,${encodeURIComponent(svg)}`}
    />
  );
}

export function Stage(): JSX.Element {
  const last = outcome.value;
  // An answer is never drawn on the board of another question.
  const current = last?.request === request.value ? last : undefined;
  const [index, setIndex] = usePlace(current?.answers);
  const answer = current && answerOf(current, index);
  const [step, setStep] = usePlace(answer);
  const [chosenTool, setTool] = useState("");
  const tools = TOOLS[mode.value];
  const tool = (tools?.find(([each]) => each === chosenTool) ?? tools?.[0])?.[0] as Tool | undefined;

  const steps = useMemo(
    () => (answer?.answer === "no" && answer.reason && answer.question.kind !== "graph" ? stepsOf(answer.reason) : []),
    [answer],
  );
  const [figure, sample, stated] = [steps[step]?.figure, current?.sample, tools && words.value];
  const scene = useMemo(() => {
    if (!answer) return stated && statedScene(stated);
    const board =
      answer.question.kind === "graph" || answer.spectrum || answer.evidence.forced
        ? undefined
        : emptyScene(answer.question);
    return board && (figure ? figureScene(board, figure) : solutionScene(board, sample ?? answer));
  }, [answer, figure, sample, stated]);
  const isDrawn = scene && Math.max(scene.rows, scene.cols) <= MAX_SIDE;
  const choose =
    isDrawn && tool && tool !== "look"
      ? (cell: Cell): void => {
          editWords(withCell(words.value, scene, tool, cell));
        }
      : undefined;
  const svg = current && !answer?.evidence.forced && pictureOf(current);
  const listed = current?.answers.length ?? 0;

  // While an edit is being answered the card keeps its height, so that a form below it stays still.
  const card = useRef<HTMLElement>(null);
  const settledHeight = useRef(0);
  useLayoutEffect(() => {
    if (current?.ending) settledHeight.current = card.current?.offsetHeight ?? 0;
  });
  const minHeight = current?.ending ? "0" : `${String(settledHeight.current)}px`;

  return (
    <section
      ref={card}
      style={{ minHeight }}
      class={current ? "card stage" : "card stage stale"}
      aria-label="The answer"
    >
      <Status outcome={last} />
      {isDrawn && tools && (
        <div class="tools">
          <Choice label="Click a cell to" value={tool ?? ""} options={tools} onValue={setTool} />
          <button
            type="button"
            class="quiet"
            disabled={scene.holes.length + (scene.pins?.length ?? 0) === 0}
            onClick={() => {
              editWords(withoutMarks(words.value));
            }}
          >
            Clear
          </button>
        </div>
      )}
      {isDrawn ? <Player scene={scene} onChoose={choose} /> : svg && <Picture svg={svg} />}
      {scene && !isDrawn && <p class="caption">A board with more than {MAX_SIDE} cells on a side is not drawn here.</p>}
      {isDrawn && sample && <p class="caption">The board shows one of them.</p>}
      {isDrawn && scene.men?.some((man) => man.piece && man.showsAttacks) && (
        <p class="caption">Point at a piece to see what it attacks.</p>
      )}
      {listed > 1 && (
        <div class="controls">
          <Stepper noun="solution" place={index} last={listed - 1} onPlace={setIndex} />
          <span class="place" aria-live="polite">
            Solution {grouped(index + 1)} of {grouped(listed)}
          </span>
        </div>
      )}
      {steps.length > 0 && <Reason steps={steps} place={step} onPlace={setStep} />}
      {current && <Details outcome={current} index={index} />}
    </section>
  );
}
