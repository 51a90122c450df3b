import { execFileSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const PORT = process.env.PORT ?? "4719";
const url = `http://127.0.0.1:${PORT}/some/folder/`;

export default defineConfig({
  testDir: "tests",
  timeout: 120_000,
  expect: { timeout: 40_000 },
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  webServer: { command: `node tests/serve.js ${PORT}`, url, cwd: import.meta.dirname },
  use: {
    baseURL: url,
    launchOptions: { executablePath, args: ["--disable-gpu", "--disable-quic"] },
    permissions: ["clipboard-read", "clipboard-write"],
  },
  projects: [
    { name: "desk", use: { viewport: { width: 1280, height: 860 } } },
    {
      name: "phone",
      testMatch: /page|looks/,
      use: { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true },
    },
  ],
});
