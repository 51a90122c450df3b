import { defineConfig } from "@playwright/test";

import tests from "../playwright.config";

export default defineConfig({ ...tests, testDir: ".", timeout: 0, workers: 1, projects: tests.projects.slice(0, 1) });
