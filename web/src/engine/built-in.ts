// The files of `puzzles/`, by their paths from the top of the repository.

import type { Files } from "./protocol";

const found = import.meta.glob<string>("../../../puzzles/**/*.{toml,g6}", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const BUILT_IN_FILES: Files = Object.fromEntries(
  Object.entries(found).map(([path, text]) => [path.replace("../../../", ""), text]),
);
