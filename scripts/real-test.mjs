import { tool } from "./commands.mjs";
import { installGeth } from "./geth.mjs";
import { installBrowser, installDependencies } from "./install.mjs";
import { runSuites } from "./suites.mjs";

installDependencies();
installDependencies("tests/real/rainbowkit");
await installBrowser();

try {
  installGeth();
} catch (error) {
  console.error(error.code === "ENOENT" ? "Building geth needs Go 1.25 or later: https://go.dev/dl/" : error.message);
  console.log("0 passed, 1 failed");
  process.exit(1);
}
await runSuites({ real: tool("vitest", "vitest", "run", "--project", "real", ...process.argv.slice(2)) });
