import type { JSX } from "preact";

import { EXAMPLES } from "../question/examples";
import { hashOf } from "../question/request";
import { mode, open, request } from "../state/session";
import { Question } from "./Question";
import { Stage } from "./Stage";

export function App(): JSX.Element {
  return (
    <>
      <nav class="examples" aria-label="Examples">
        {EXAMPLES.map(({ name, request: example }) => (
          <a
            key={name}
            href={hashOf(example)}
            aria-current={example.command === request.value.command}
            onClick={(event) => {
              if (event.ctrlKey || event.metaKey || event.shiftKey) return;
              event.preventDefault();
              open(example);
            }}
          >
            {name}
          </a>
        ))}
      </nav>
      <div class={`workspace mode-${mode.value}`}>
        <Stage />
        <Question />
      </div>
    </>
  );
}
