// The reason for a "no", step by step. The board shows the figure of the chosen step.

import type { JSX } from "preact";

import type { Step } from "../answer/steps";
import { Stepper } from "./Player";

export function Reason({
  steps,
  place,
  onPlace,
}: {
  steps: Step[];
  place: number;
  onPlace: (place: number) => void;
}): JSX.Element {
  const figure = steps[place]?.figure;
  return (
    <section class="reason" aria-label="The reason">
      <div class="controls">
        {steps.length > 1 && <Stepper noun="step" place={place} last={steps.length - 1} onPlace={onPlace} />}
        <p class="caption" aria-live="polite">
          {steps.length > 1 && (
            <strong>
              Step {place + 1} of {steps.length}.{" "}
            </strong>
          )}
          {figure?.caption}
          {figure?.lines && ` Lines: ${figure.lines} moves.`}
        </p>
      </div>
      <ol>
        {steps.map(({ text, isTable }, index) => (
          <li key={index}>
            <button
              type="button"
              class={isTable ? "table" : ""}
              aria-current={index === place && "step"}
              onClick={() => {
                onPlace(index);
              }}
            >
              <span>{text}</span>
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
