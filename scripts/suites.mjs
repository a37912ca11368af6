import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { root } from "./commands.mjs";

const OWN_SUMMARY = /^\d+ passed, \d+ failed.*$/gm;
const VITEST_SUMMARY = /^ +Tests {2}\d.*$/gm;
const PLAYWRIGHT_SUMMARY = /^ {2}\d+ (passed|failed|skipped|did not run)\b.*$/gm;
// A log is read, and often cut, from its end.
const LINES_REPEATED = 100;

/** What a suite's output says of it. A check that counts nothing, such as lint, is one test. */
function countResults(output, hasSucceeded) {
  const text = stripVTControlCharacters(output);
  const lines = text.match(OWN_SUMMARY)?.slice(-1) ?? text.match(VITEST_SUMMARY) ?? text.match(PLAYWRIGHT_SUMMARY);
  const count = (words) =>
    [...(lines ?? []).join("\n").matchAll(new RegExp(`(\\d+) (${words})`, "g"))].reduce((sum, [, n]) => sum + +n, 0);
  return {
    passed: lines ? count("passed") : Number(hasSucceeded),
    // A runner can fail outside any test.
    failed: Math.max(count("failed"), Number(!hasSucceeded)),
    skipped: count("skipped|todo|did not run"),
  };
}

function summarize({ passed, failed, skipped }) {
  return `${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ""}`;
}

function runSuite([program, ...args]) {
  const child = spawn(program, args, { cwd: root, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output += text;
      process[stream].write(text);
    });
  }
  child.on("error", (error) => console.error(error.message));
  return new Promise((resolve) =>
    child.on("close", (status) => resolve({ ...countResults(output, status === 0), output })),
  );
}

/**
 * Runs every suite, whatever became of the one before, and closes on their sum.
 * @param {Record<string, import("./commands.mjs").Command>} suites
 */
export async function runSuites(suites) {
  const total = { passed: 0, failed: 0, skipped: 0 };
  const rows = [];
  const failures = [];
  for (const [name, command] of Object.entries(suites)) {
    console.log(`\n── ${name}`);
    const start = performance.now();
    const results = await runSuite(command);
    for (const key in total) total[key] += results[key];
    const seconds = Math.round((performance.now() - start) / 1000);
    rows.push(`${results.failed ? "✗" : "✓"} ${name.padEnd(22)}${summarize(results)} (${seconds} s)`);
    const ending = results.output.split("\n").slice(-LINES_REPEATED).join("\n");
    if (results.failed) failures.push(`\n── how ${name} failed\n${ending}`);
  }
  for (const failure of failures) console.log(failure);
  console.log(`\n${rows.join("\n")}\n\n${summarize(total)}`);
  process.exitCode = total.failed ? 1 : 0;
}
