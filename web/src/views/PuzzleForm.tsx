// The puzzle's editor, with its tables beside it. It is loaded when it is first needed.

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import { BUILT_INS, opened, tablesOf, withoutTable, withTable } from "../question/puzzles";
import { looseWords, requestOf } from "../question/request";
import { outcome } from "../state/running";
import { AFTER_POINTING, edit, editFile, open, request } from "../state/session";
import { Editor } from "./Editor";
import { Field, Results } from "./fields";

const GROUPS: [string, RegExp][] = [
  ["Pieces on a board", /^(?!grids\/|ponder-)/],
  ["Pencil puzzles", /^grids\//],
  ["Ponder This", /^ponder-/],
];

function StartFrom(): JSX.Element {
  return (
    <Field label="Start from">
      <select
        value=""
        onChange={(event) => {
          open(requestOf(["solve", event.currentTarget.value]));
          event.currentTarget.value = "";
        }}
      >
        <option value="" disabled>
          a built-in puzzle or a month…
        </option>
        {GROUPS.map(([label, names]) => (
          <optgroup key={label} label={label}>
            {BUILT_INS.filter(({ name }) => names.test(name)).map(({ name, title }) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
    </Field>
  );
}

export function PuzzleForm(): JSX.Element {
  const asked = request.value;
  // A built-in puzzle is asked by its name until it is edited.
  const editable = useMemo(() => opened(asked), [asked]);
  const [newName, setNewName] = useState("");
  const file = looseWords(editable)[1] ?? "";
  const textOf = (name: string): string => (Object.hasOwn(editable.files, name) ? (editable.files[name] ?? "") : "");
  const fault = outcome.value?.request === editable ? outcome.value.fault : undefined;
  return (
    <>
      <StartFrom />
      <section class="file">
        <header>
          <h3>{file}</h3>
          <a href="manual/puzzles.html">How to write one</a>
        </header>
        <Editor
          isToml
          label="The puzzle"
          text={textOf(file)}
          fault={fault}
          onText={(text) => {
            editFile(file, text, editable);
          }}
        />
        {fault && <p class="fault">{fault.message}</p>}
      </section>
      {tablesOf(editable).map(({ name, file }) => (
        <section class="file" key={name}>
          <header>
            <h3>Data: {name}</h3>
            <button
              type="button"
              class="quiet"
              aria-label={`Remove the table ${name}`}
              onClick={() => {
                edit(withoutTable(editable, name), AFTER_POINTING);
              }}
            >
              Remove
            </button>
          </header>
          <Editor
            label={`The table ${name}`}
            text={textOf(file)}
            onText={(text) => {
              editFile(file, text, editable);
            }}
          />
        </section>
      ))}
      <div class="row ends">
        <Field label="Name of a new table">
          <input
            type="text"
            value={newName}
            placeholder="clue"
            autocapitalize="off"
            onInput={(event) => {
              setNewName(event.currentTarget.value.trim());
            }}
          />
        </Field>
        <button
          type="button"
          disabled={!/^[A-Za-z_]\w*$/.test(newName)}
          onClick={() => {
            edit(withTable(editable, newName));
            setNewName("");
          }}
        >
          Add data
        </button>
      </div>
      <Results />
    </>
  );
}
