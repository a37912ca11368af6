import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { root } from "../../scripts/commands.mjs";

const suite = (output: string, status = 0) => [
  process.execPath,
  "--eval",
  `console.log(${JSON.stringify(output)}); process.exitCode = ${status}`,
];

function run(...suites: string[][]) {
  const code = `import { runSuites } from "./scripts/suites.mjs"; await runSuites(${JSON.stringify({ ...suites })});`;
  return spawnSync(process.execPath, ["--input-type=module", "--eval", code], { cwd: root });
}

function closingOf(...suites: string[][]) {
  const { stdout, status } = run(...suites);
  return [`${stdout}`.trim().split("\n").at(-1), status];
}

test("the closing line sums vitest, Playwright, a nested run and a plain check", () => {
  const suites = [
    " Test Files  2 passed (2)\n      Tests  10 passed (10)",
    "  4 passed (2s)",
    "5 passed, 0 failed",
    "",
  ];
  expect(closingOf(...suites.map((output) => suite(output)))).toEqual(["20 passed, 0 failed", 0]);
});

test.each([
  ["a failed test", suite("      Tests  2 failed | 3 passed | 1 skipped (6)", 1), "4 passed, 2 failed, 1 skipped"],
  ["a runner that fails outside any test", suite("      Tests  3 passed (3)", 1), "4 passed, 1 failed"],
  ["a failure behind a clean exit", suite("1 passed, 1 failed"), "2 passed, 1 failed"],
  ["a program that is missing", ["refundkit-no-such-program"], "1 passed, 1 failed"],
])("%s fails the run, and the next suite still runs", (_, failing, closing) => {
  expect(closingOf(failing, suite(""))).toEqual([closing, 1]);
});

test("a failure is shown again at the end, from either stream", () => {
  const failing = [process.execPath, "--eval", `console.error("expected 1, got 2"); process.exitCode = 1`];
  expect(`${run(failing, suite("the next suite")).stdout}`).toMatch(/the next suite.*expected 1, got 2/s);
});
