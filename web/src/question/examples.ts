import type { Mode, Request } from "./request";

export interface Example {
  name: string;
  request: Request;
}

function example(name: string, command: string): Example {
  return { name, request: { command, files: {} } };
}

export const OPENING: Request = { command: "tour zebra 10 --closed", files: {} };

export const EXAMPLES: readonly Example[] = [
  { name: "The zebra's tour", request: OPENING },
  example("Why the giraffe has none", "tour giraffe 11"),
  example("Hoey's bishops", "place bishop 8 --most --count --distinct"),
  example("February 2023", "ponder"),
  example("Five queens guard all", "place queen 8 --dominate"),
  example("A knight on 100×100", "tour knight 100 --closed"),
  example("Masyu", "solve grids/masyu"),
];

/** The tabs, each with what it shows when it is first opened. */
export const TABS: readonly (Example & { mode: Mode })[] = [
  { mode: "tour", name: "Tour", request: OPENING },
  { mode: "place", ...example("Place", "place queen 8") },
  { mode: "queens", ...example("Ponder", "ponder") },
  { mode: "puzzle", ...example("Puzzle", "solve peaceable-queens --board 6") },
  {
    mode: "check",
    name: "Check",
    request: { command: "check typed.txt", files: { "typed.txt": " 1  4  7 10\n12  9  2  5\n 3  6 11  8\n" } },
  },
];
