import { defineConfig } from "vitest/config";
import { aliases } from "./scripts/aliases.mjs";

const project = (name, test) => ({
  extends: true,
  test: { name, include: [`tests/${name}/**/*.test.{ts,tsx}`], ...test },
});
const onNode = { testTimeout: 60_000, hookTimeout: 180_000, expect: { poll: { timeout: 20_000 } } };

export default defineConfig({
  resolve: { alias: aliases },
  test: {
    maxWorkers: 2,
    projects: [
      project("unit", { testTimeout: 30_000 }),
      project("react", { environment: "jsdom", setupFiles: ["tests/support/dom.ts"], testTimeout: 30_000 }),
      project("chain", onNode),
      project("neo", onNode),
      project("real", { ...onNode, include: ["tests/real/*.test.ts"] }),
      project("soak", onNode),
      project("package", { testTimeout: 300_000, hookTimeout: 600_000 }),
    ],
  },
});
