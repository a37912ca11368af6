import { npm } from "./commands.mjs";
import { runSuites } from "./suites.mjs";

await runSuites(Object.fromEntries(process.argv.slice(2).map((script) => [script, npm("run", script)])));
