import { execFileSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "test",
  fullyParallel: true,
  workers: 2,
  reporter: "dot",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1280, height: 720 },
    launchOptions: {
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      // WebGL with no graphics card.
      args: ["--enable-unsafe-swiftshader"],
    },
  },
});
