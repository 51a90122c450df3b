// The files of a request that has no editor of its own, and the form of `check`.

import type { JSX } from "preact";

import { grouped } from "../answer/verdict";
import { take } from "../state/dropping";
import { editFile, request } from "../state/session";
import { Field } from "./fields";

/** A longer file would make typing slow, and nobody types a proof. */
const MAX_SHOWN = 100_000;

export function Files(): JSX.Element {
  return (
    <>
      {Object.entries(request.value.files).map(([name, text]) =>
        text.length > MAX_SHOWN ? (
          <p key={name} class="lead">
            {name} has {grouped(text.length)} characters, too many to show.
          </p>
        ) : (
          <Field key={name} label={name}>
            <textarea
              rows={6}
              wrap="off"
              spellcheck={false}
              value={text}
              onInput={(event) => {
                editFile(name, event.currentTarget.value);
              }}
            />
          </Field>
        ),
      )}
    </>
  );
}

export function CheckForm(): JSX.Element {
  const choose = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    void take([...(input.files ?? [])]);
    input.value = "";
  };
  return (
    <>
      <p class="lead">
        The checker shares no code with the search. It reads a proof, an answer in JSON, or a tour or a placement as
        somebody typed it.
      </p>
      <label class="dropzone">
        <input type="file" multiple onChange={choose} />
        <strong>Choose a file</strong> or drop it anywhere on the page. It stays on your device.
      </label>
    </>
  );
}
