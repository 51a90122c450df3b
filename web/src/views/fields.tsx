// Controls that each edit one part of the command.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

import { has, valueOf, without, withSwitch, withValues } from "../question/words";
import { AFTER_TYPING, editWords, words } from "../state/session";

export type Options = readonly (readonly [value: string, label: string])[];

export function Field({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

/** While it has the focus it shows what was typed, even if that is not yet a value that `onValue` takes. */
export function Typed({
  value,
  onValue,
  isNumber = false,
  placeholder = "",
}: {
  value: string;
  onValue: (value: string) => void;
  isNumber?: boolean;
  placeholder?: string;
}): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const shared = {
    value: typed ?? value,
    placeholder,
    onInput: (event: { currentTarget: HTMLInputElement }): void => {
      setTyped(event.currentTarget.value);
      onValue(event.currentTarget.value.trim());
    },
    onBlur: (): void => {
      setTyped(undefined);
    },
  };
  return isNumber ? (
    <input type="number" min="0" {...shared} />
  ) : (
    <input type="text" autocapitalize="off" autocomplete="off" spellcheck={false} {...shared} />
  );
}

export function NumberFlag({
  label,
  flag,
  otherwise,
}: {
  label: string;
  flag: string;
  otherwise: string;
}): JSX.Element {
  const set = (value: string): void => {
    editWords(withValues(words.value, flag, value), AFTER_TYPING);
  };
  return (
    <Field label={label}>
      <Typed isNumber value={valueOf(words.value, flag) ?? ""} placeholder={otherwise} onValue={set} />
    </Field>
  );
}

/** A field whose value is one of a list. */
interface OneOf {
  label: string;
  value: string;
  options: Options;
  onValue: (value: string) => void;
}

export function Menu({ label, value, options, onValue }: OneOf): JSX.Element {
  const all = options.some((option) => option[0] === value) ? options : [...options, [value, value] as const];
  return (
    <Field label={label}>
      <select
        value={value}
        onChange={(event) => {
          onValue(event.currentTarget.value);
        }}
      >
        {all.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function MenuFlag({ label, flag, options }: { label: string; flag: string; options: Options }): JSX.Element {
  return (
    <Menu
      label={label}
      options={options}
      value={valueOf(words.value, flag) ?? ""}
      onValue={(value) => {
        editWords(withValues(words.value, flag, value));
      }}
    />
  );
}

export function Switch({
  label,
  flag,
  excludes = [],
}: {
  label: string;
  flag: string;
  excludes?: string[];
}): JSX.Element {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={has(words.value, flag)}
        onChange={(event) => {
          editWords(withSwitch(without(words.value, ...excludes), flag, event.currentTarget.checked));
        }}
      />
      {label}
    </label>
  );
}

export function Choice({ label, value, options, onValue }: OneOf): JSX.Element {
  return (
    <fieldset class="choice">
      <legend>{label}</legend>
      <div>
        {options.map(([each, text]) => (
          <label key={each}>
            <input
              type="radio"
              name={label}
              checked={each === value}
              onChange={() => {
                onValue(each);
              }}
            />
            <span>{text}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

const RESULTS: Options = [
  ["", "One"],
  ["--count", "Count"],
  ["--count --distinct", "Distinct"],
  ["--limit 100", "First 100"],
];

/** Whether one solution comes back, their number, or a list. */
export function Results(): JSX.Element {
  const now = words.value;
  const value = has(now, "--all", "--limit")
    ? "--limit 100"
    : has(now, "--distinct")
      ? "--count --distinct"
      : has(now, "--count")
        ? "--count"
        : "";
  const set = (flags: string): void => {
    const rest = withValues(withValues(without(now, "--count", "--distinct", "--all"), "--limit"), "--up-to");
    editWords([...rest, ...flags.split(" ").filter(Boolean)]);
  };
  return <Choice label="Solutions" value={value} options={RESULTS} onValue={set} />;
}
