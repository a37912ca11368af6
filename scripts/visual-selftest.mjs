// Shows that `npm run test:visual` catches the smallest changes and nothing else. Too slow for `npm test`.
import { tool } from "./commands.mjs";
import { runSuites } from "./suites.mjs";

await runSuites({ visual: tool("vitest", "vitest", "run", "--config", "tests/visual/vitest.config.mjs") });
