// The request on the page, kept in step with the address and with storage.

import { computed, signal } from "@preact/signals";

import { OPENING, TABS } from "../question/examples";
import { hashOf, looseWords, modeOf, requestIn, requestOf, type Mode, type Request } from "../question/request";
import type { Words } from "../question/words";
import { ask } from "./running";
import { forget, recall, store } from "./storage";

/** Longer addresses are refused by some browsers, and by most places where a link is pasted. */
export const MAX_LINK_LENGTH = 100_000;
/** The pause after an edit before it is asked, in milliseconds. */
export const AFTER_POINTING = 120;
export const AFTER_TYPING = 600;
/** A request that the address does not hold: one that has just been typed, or is too long. */
const UNLINKED = "unlinked";

export const request = signal<Request>(OPENING);
export const words = computed(() => looseWords(request.value));
export const mode = computed(() => modeOf(request.value));

/** What each tab last showed in this visit. */
const shown = new Map<Mode, Request>();
let pending: number | undefined;

function show(next: Request): void {
  window.clearTimeout(pending);
  request.value = next;
  shown.set(modeOf(next), next);
}

function writeAddress(how: "pushState" | "replaceState"): void {
  const hash = hashOf(request.value);
  const fits = hash.length <= MAX_LINK_LENGTH;
  history[how](null, "", fits ? hash : location.pathname);
  if (fits) forget("sessionStorage", UNLINKED);
  else store("sessionStorage", UNLINKED, request.value);
}

/** Asks the request as it stands. */
export function submit(isBounded: boolean): void {
  window.clearTimeout(pending);
  writeAddress("replaceState");
  void ask(request.value, isBounded);
}

/** Takes a change that the user made, and asks it after `pause`, if there is one. */
export function edit(next: Request, pause?: number): void {
  show(next);
  store("sessionStorage", UNLINKED, next);
  store("localStorage", modeOf(next), next);
  if (pause !== undefined) pending = window.setTimeout(submit, pause, true);
}

export function editWords(next: Words, pause = AFTER_POINTING): void {
  edit(requestOf(next, request.value.files), pause);
}

export function editFile(name: string, text: string, base = request.value): void {
  edit({ ...base, files: { ...base.files, [name]: text } }, AFTER_TYPING);
}

/** Goes to another request. The browser's Back returns to this one. */
export function open(next: Request): void {
  writeAddress("replaceState");
  show(next);
  writeAddress("pushState");
  void ask(next, true);
}

export function openTab(tab: (typeof TABS)[number]): void {
  open(shown.get(tab.mode) ?? recall("localStorage", tab.mode) ?? tab.request);
}

export function start(): void {
  const follow = (first?: Request): void => {
    show(first ?? requestIn(location.hash) ?? OPENING);
    void ask(request.value, true);
  };
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const unlinked = arrival?.type === "navigate" ? undefined : recall("sessionStorage", UNLINKED);
  if (!unlinked) forget("sessionStorage", UNLINKED);
  follow(unlinked);
  window.addEventListener("popstate", () => {
    forget("sessionStorage", UNLINKED);
    follow();
  });
}
