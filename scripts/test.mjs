import { npm, tool } from "./commands.mjs";
import { installBrowser, installDependencies } from "./install.mjs";
import { runSuites } from "./suites.mjs";

installDependencies();
await installBrowser();

const vitest = (project) => tool("vitest", "vitest", "run", "--project", project);
const suites = {
  format: npm("run", "--silent", "format"),
  knip: npm("run", "--silent", "knip"),
  lint: npm("run", "--silent", "lint"),
  types: npm("run", "--silent", "types"),
  unit: vitest("unit"),
  react: vitest("react"),
  chain: vitest("chain"),
  size: npm("run", "--silent", "size"),
  browser: tool("@playwright/test", "playwright", "test"),
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(suites, name));
if (unknown) {
  console.error(`There is no suite "${unknown}". Name any of: ${Object.keys(suites).join(", ")}.`);
  process.exit(1);
}
await runSuites(asked.length ? Object.fromEntries(asked.map((name) => [name, suites[name]])) : suites);
