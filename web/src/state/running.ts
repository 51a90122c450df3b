// Runs requests, one at a time, and publishes their outcomes.

import { signal } from "@preact/signals";

import { hear, newOutcome, type Outcome } from "../answer/outcome";
import { loadEngine, run } from "../engine/client";
import type { Ending, Files, News } from "../engine/protocol";
import { isQuestion, type Request } from "../question/request";
import { has, without, withValues, wordsOf, type Words } from "../question/words";

/** The limits of work that the page begins by itself, as for a link. */
export const BOUNDED_SECONDS = 10;
const BOUNDED_BYTES = 512 * 2 ** 20;
/** The shim reads addresses as signed numbers of 32 bits. */
const MOST_BYTES = 2 ** 31;
/** The time that a run gets to come back after its limit, before its worker is ended. */
const GRACE_SECONDS = 1.5;
const SAMPLE_SECONDS = 2;
const MILLISECONDS_BETWEEN_UPDATES = 100;

export const outcome = signal<Outcome | undefined>(undefined);
export const isEngineReady = signal(false);

let current = new AbortController();

export function stop(): void {
  current.abort();
}

async function engine(): Promise<WebAssembly.Module | Ending> {
  try {
    const module = await loadEngine();
    isEngineReady.value = true;
    return module;
  } catch (error) {
    return { kind: "failed", message: `it could not be loaded (${String(error)}). Press Ask to try again.` };
  }
}

/** Runs a command beside the question, as for a download. */
export async function runAside(
  words: Words,
  files: Files,
  stopper: AbortSignal,
  memoryBytes = MOST_BYTES,
): Promise<Outcome> {
  const gathered = newOutcome({ command: "", files }, has(words, "--json"), false);
  const module = await engine();
  const listen = hear.bind(undefined, gathered);
  gathered.ending =
    module instanceof WebAssembly.Module ? await run(module, { words, files, memoryBytes }, listen, stopper) : module;
  return gathered;
}

/** The same question, without the flags that choose what comes back or limit the search. */
export function bareQuestion(words: Words): Words {
  const valued = ["--limit", "--up-to", "--svg", "--tikz", "--style", "--proof", "--lrat", "--veripb", "--timeout"];
  return valued.reduce(
    (rest, flag) => withValues(rest, flag),
    without(words, "--json", "--count", "--all", "--distinct", "--by-ends", "--directed", "--random", "--forced"),
  );
}

/** A count has no solution to draw, so one is asked for. */
async function illustrate(gathered: Outcome, words: Words, stopper: AbortSignal): Promise<void> {
  const [answer] = gathered.answers;
  if (answer?.answer !== "yes" || !has(words, "--count") || answer.question.kind === "kings") return;
  const bounded = AbortSignal.any([stopper, AbortSignal.timeout(1000 * SAMPLE_SECONDS)]);
  const [sample] = (await runAside([...bareQuestion(words), "--json"], gathered.request.files, bounded, BOUNDED_BYTES))
    .answers;
  if (sample?.answer === "yes" && sample.optimal !== false) gathered.sample = sample;
}

/** Ends any run, and starts this one. Unless `isBounded`, it goes on until it is stopped. */
export async function ask(request: Request, isBounded: boolean): Promise<void> {
  stop();
  const own = (current = new AbortController());
  let words: Words;
  try {
    words = wordsOf(request.command);
  } catch {
    const fault = { kind: "input", message: "The command has an unclosed quote: close it.", location: null } as const;
    outcome.value = { ...newOutcome(request, true, isBounded), fault, ending: { kind: "stopped" } };
    return;
  }

  const gathered = newOutcome(request, isQuestion(words), isBounded);
  let update: number | undefined;
  const publish = (): void => {
    update = undefined;
    if (current === own) outcome.value = { ...gathered };
  };
  publish();
  const module = await engine();
  if (module instanceof WebAssembly.Module) {
    const limit =
      isBounded && gathered.isJson && !has(words, "--timeout") ? ["--timeout", String(BOUNDED_SECONDS)] : [];
    const sent = gathered.isJson ? [...without(words, "--json"), "--json", ...limit] : words;
    const job = { words: sent, files: request.files, memoryBytes: isBounded ? BOUNDED_BYTES : MOST_BYTES };
    const giveUp = (): void => {
      gathered.isOverdue = true;
      own.abort();
    };
    const deadline = isBounded ? window.setTimeout(giveUp, 1000 * (BOUNDED_SECONDS + GRACE_SECONDS)) : undefined;
    const listen = (news: News): void => {
      hear(gathered, news);
      update ??= window.setTimeout(publish, MILLISECONDS_BETWEEN_UPDATES);
    };
    gathered.ending = await run(module, job, listen, own.signal);
    window.clearTimeout(deadline);
  } else gathered.ending = module;
  publish();
  await illustrate(gathered, words, own.signal);
  if (gathered.sample) publish();
}
