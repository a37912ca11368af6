import { tool } from "./commands.mjs";
import { installBrowser, installDependencies } from "./install.mjs";
import { buildNeo } from "./neo-build.mjs";
import { runSuites } from "./suites.mjs";

installDependencies();
await installBrowser();

try {
  console.log("Building neo-go and the test contracts…");
  buildNeo();
} catch (error) {
  console.error(error.code === "ENOENT" ? "The Neo tests need Go 1.25 or later: https://go.dev/dl/" : error.message);
  console.log("0 passed, 1 failed");
  process.exit(1);
}
await runSuites({ neo: tool("vitest", "vitest", "run", "--project", "neo", ...process.argv.slice(2)) });
