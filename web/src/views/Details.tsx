// What was certified, the program's own words, and the ways to take the answer away.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { answerOf, type Outcome } from "../answer/outcome";
import { evidenceOf } from "../answer/verdict";
import { hashOf, modeOf } from "../question/request";
import { downloadsOf, save, type Download } from "../state/downloads";
import { MAX_LINK_LENGTH, request } from "../state/session";
import { CopyButton } from "./CopyButton";

/** More text than this would make the page slow to lay out. */
const MAX_SHOWN = 200_000;

function link(): string {
  const hash = hashOf(request.value);
  if (hash.length > MAX_LINK_LENGTH) throw new RangeError("Too long for a link");
  return new URL(hash, location.href).href;
}

function Printed({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <pre role="group" aria-label={label} tabIndex={0}>
      {text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}\n…` : text}
    </pre>
  );
}

function TakeAway({ downloads }: { downloads: Download[] }): JSX.Element {
  const [making, setMaking] = useState<{ file: string; stopper: AbortController }>();
  const [fault, setFault] = useState("");
  useEffect(() => () => making?.stopper.abort(), [making]);
  const download = async ({ file, make }: Download): Promise<void> => {
    const stopper = new AbortController();
    setMaking({ file, stopper });
    setFault("");
    try {
      save(file, await make(stopper.signal));
    } catch (error) {
      if (!stopper.signal.aborted) setFault(`No ${file}: ${(error as Error).message}`);
    }
    setMaking((now) => (now?.stopper === stopper ? undefined : now));
  };
  return (
    <section class="take-away" aria-label="Take it away">
      <div class="buttons">
        <CopyButton label="Copy link" text={link} />
        {downloads.map((each, index) => (
          <button
            key={index}
            type="button"
            class="download"
            aria-label={`Download ${each.label}`}
            onClick={() => void download(each)}
          >
            {each.label}
          </button>
        ))}
      </div>
      {making && (
        <div class="progress">
          <p>Making {making.file}…</p>
          <button
            type="button"
            onClick={() => {
              setMaking(undefined);
            }}
          >
            Cancel
          </button>
        </div>
      )}
      <p class="fault" aria-live="polite">
        {fault}
      </p>
    </section>
  );
}

export function Details({ outcome, index }: { outcome: Outcome; index: number }): JSX.Element {
  const { isJson, stdout, stderr, description, ending } = outcome;
  const answer = isJson ? answerOf(outcome, index) : undefined;
  const printed = [stderr, description?.text ?? outcome.lines[index] ?? ""].join("");
  const isCheck = modeOf(outcome.request) === "check";
  return (
    <div class="details">
      {answer?.report && <Printed label="The puzzle's report" text={answer.report} />}
      {!isJson && !isCheck && stdout && <Printed label="The output" text={stdout} />}
      {!isJson && ending?.kind === "exited" && ending.isCutShort && (
        <p class="lead">The output was too long, and was cut short.</p>
      )}
      {answer && (
        <ul class="evidence" aria-label="Evidence">
          {evidenceOf(answer).map(({ isCertified, word, text }) => (
            <li key={text} class={isCertified ? "is-yes" : "is-unknown"}>
              <strong>{word}</strong> <span>{text}</span>
            </li>
          ))}
        </ul>
      )}
      {(isJson ? printed : stderr) && (
        <details open={Boolean(answer?.evidence.forced)}>
          <summary>
            {answer && outcome.answers.length > 0 && answer.answer !== "unknown"
              ? `The program's own words · ${answer.method}, ${answer.seconds.toFixed(answer.seconds < 1 ? 3 : 1)}\u00a0s`
              : "The program's own words"}
          </summary>
          <Printed label="The program's own words" text={isJson ? printed : stderr} />
        </details>
      )}
      {ending && <TakeAway key={outcome.answers} downloads={downloadsOf(outcome, index)} />}
    </div>
  );
}
