import { fileURLToPath } from "node:url";

import { defineConfig } from "vite";

import { manual } from "./manual/plugin.ts";

const repository = fileURLToPath(new URL("..", import.meta.url));

export default defineConfig({
  // Relative addresses, so that any folder of any host can serve the site.
  base: "./",
  plugins: [manual(repository)],
  // The first versions with `light-dark()`, which the manual's styles use as they are.
  build: { target: ["chrome123", "firefox128", "safari17.5"], assetsInlineLimit: 0 },
  worker: { format: "es" },
  server: { fs: { allow: [repository] } },
});
