// The verdict, or how the work is going.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { answerOf, type Outcome } from "../answer/outcome";
import { grouped, subject, verdictOf } from "../answer/verdict";
import { looseWords } from "../question/request";
import { has } from "../question/words";
import { BOUNDED_SECONDS, isEngineReady, stop } from "../state/running";
import { submit } from "../state/session";

function Progress({ outcome: { work, best, answers, isBounded } }: { outcome: Outcome }): JSX.Element {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const started = Date.now();
    const timer = window.setInterval(() => {
      setSeconds(Math.round((Date.now() - started) / 1000));
    }, 1000);
    return () => {
      window.clearInterval(timer);
    };
  }, []);
  const news = [
    `${String(seconds)} s${isBounded ? ` of ${String(BOUNDED_SECONDS)}` : ""}`,
    best && `best so far ${best.best}, bound ${best.bound}`,
    answers.length > 0 && `${grouped(answers.length)} found`,
    work && `${work.label}: ${grouped(work.done)}${work.total ? ` of ${grouped(work.total)}` : ""}`,
  ];
  return (
    <div class="progress">
      <div>
        {work?.total ? (
          <progress aria-label="Progress" max={work.total} value={work.done} />
        ) : (
          <progress key="unmeasured" aria-label="Progress" />
        )}
        <p>{news.filter(Boolean).join(" · ")}</p>
      </div>
      <button type="button" onClick={stop}>
        Stop
      </button>
    </div>
  );
}

export function Status({ outcome }: { outcome: Outcome | undefined }): JSX.Element {
  const { tone, word, text } = verdictOf(outcome);
  const answer = outcome?.isJson ? answerOf(outcome) : undefined;
  const isWorking = tone === "working";
  const isLoading = isWorking && !isEngineReady.value;
  const isOwnLimit = outcome && !outcome.isOverdue && has(looseWords(outcome.request), "--timeout", "--memory");
  const isUnfinished =
    tone === "unknown" ||
    outcome?.isOverdue === true ||
    (outcome?.ending?.kind === "exited" && outcome.ending.status === 3);
  return (
    <div class={`verdict is-${tone}`}>
      <div role="status">
        <strong class="badge">{isLoading ? "Loading" : word}</strong>{" "}
        <div>
          {answer && <h2>{subject(answer.question)}</h2>}{" "}
          <p>{isLoading ? "The engine is on its way. You can set up a question meanwhile." : text}</p>
        </div>
      </div>
      {outcome && isWorking && !isLoading && <Progress key={outcome.answers} outcome={outcome} />}
      {outcome?.isBounded && isUnfinished && !isOwnLimit && (
        <div class="progress">
          <p>The page allows itself {BOUNDED_SECONDS} seconds and a little memory, until you ask for more.</p>
          <button
            type="button"
            onClick={() => {
              submit(false);
            }}
          >
            Ask without that limit
          </button>
        </div>
      )}
    </div>
  );
}
