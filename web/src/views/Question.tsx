// The panel that asks: the tabs, the form of the chosen one, and the command that asks the same.

import type { ComponentType, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { TABS } from "../question/examples";
import type { Mode } from "../question/request";
import { edit, mode, openTab, request, submit } from "../state/session";
import { CopyButton } from "./CopyButton";
import { CheckForm, Files } from "./Files";
import { PlaceForm, QueensForm, TourForm } from "./forms";

function LazyPuzzleForm(): JSX.Element {
  const [loaded, setLoaded] = useState<{ PuzzleForm: ComponentType }>();
  const [note, setNote] = useState("Loading the editor…");
  useEffect(() => {
    import("./PuzzleForm").then(setLoaded, () => {
      setNote("The editor could not be loaded. Reload the page to try again.");
    });
  }, []);
  return loaded ? <loaded.PuzzleForm /> : <p class="lead">{note}</p>;
}

function OtherForm(): JSX.Element {
  return <p class="lead">This command has no form. Edit it below, or choose a tab.</p>;
}

const FORMS: Record<Mode, ComponentType> = {
  tour: TourForm,
  place: PlaceForm,
  queens: QueensForm,
  puzzle: LazyPuzzleForm,
  check: CheckForm,
  other: OtherForm,
};

function askNow(event: Event): void {
  event.preventDefault();
  submit(false);
  // On a phone the answer is above the form, and out of sight.
  document.querySelector(".verdict")?.scrollIntoView({ block: "nearest" });
}

export function Question(): JSX.Element {
  const Form = FORMS[mode.value];
  const { command } = request.value;
  return (
    <form
      class="card question"
      aria-label="The question"
      noValidate
      onSubmit={askNow}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) askNow(event);
      }}
    >
      <nav class="tabs" aria-label="Kind of question">
        {TABS.map((tab) => (
          <button
            key={tab.mode}
            type="button"
            aria-current={tab.mode === mode.value}
            onClick={() => {
              openTab(tab);
            }}
          >
            {tab.name}
          </button>
        ))}
      </nav>
      <div class="fields">
        <Form />
        {mode.value !== "puzzle" && <Files />}
      </div>
      <div class="command">
        <label for="command">The command that asks the same</label>
        <div class="prompt">
          <span aria-hidden="true">$ boardsat</span>
          <textarea
            id="command"
            rows={2}
            autocapitalize="off"
            spellcheck={false}
            value={command}
            onInput={(event) => {
              edit({ ...request.value, command: event.currentTarget.value });
            }}
            onKeyDown={(event) => {
              if (event.key !== "Enter") return;
              event.stopPropagation();
              askNow(event);
            }}
          />
        </div>
        <div class="buttons">
          <button type="submit" class="primary">
            Ask
          </button>
          <CopyButton label="Copy command" text={() => `boardsat ${command.replace(/^\s*(\$\s+)?boardsat\s+/, "")}`} />
        </div>
      </div>
    </form>
  );
}
