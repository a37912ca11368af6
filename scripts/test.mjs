import { readdirSync } from "node:fs";
import { npm, root, tool } from "./commands.mjs";
import { installBrowser, installDependencies } from "./install.mjs";
import { runSuites } from "./suites.mjs";

installDependencies();
await installBrowser();

const vitest = (project) => tool("vitest", "vitest", "run", "--project", project);
const hasSizeLimits = readdirSync(root).some((name) => name.startsWith(".size-limit"));
const suites = {
  lint: npm("run", "--silent", "lint"),
  types: npm("run", "--silent", "types"),
  unit: vitest("unit"),
  react: vitest("react"),
  chain: vitest("chain"),
  ...(hasSizeLimits && { size: npm("run", "--silent", "size") }),
  browser: tool("@playwright/test", "playwright", "test"),
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(suites, name));
if (unknown) {
  console.error(`There is no suite "${unknown}". Name any of: ${Object.keys(suites).join(", ")}.`);
  process.exit(1);
}
await runSuites(asked.length ? Object.fromEntries(asked.map((name) => [name, suites[name]])) : suites);
