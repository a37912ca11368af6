import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/browser.mjs";

// Workers load this file again, and inherit the variable: one folder per run, so that two runs do not collide.
process.env.REFUNDKIT_RUN ??= String(process.pid);

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "*.spec.ts",
  outputDir: `test-results/${process.env.REFUNDKIT_RUN}`,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { launchOptions: launchOptions(), locale: "en-US", timezoneId: "UTC", screenshot: "only-on-failure" },
});
