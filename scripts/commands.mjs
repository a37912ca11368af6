import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {[program: string, ...args: string[]]} Command */

export const root = join(dirname(fileURLToPath(import.meta.url)), "..");

export function readJson(...path) {
  return JSON.parse(readFileSync(join(...path), "utf8"));
}

/**
 * A dependency's own program, run by this Node with no shell in between.
 * @returns {Command}
 */
export function tool(dependency, program, ...args) {
  const folder = join(root, "node_modules", dependency);
  const { bin } = readJson(folder, "package.json");
  return [process.execPath, join(folder, typeof bin === "string" ? bin : bin[program]), ...args];
}

/**
 * By its script where that is known, since on Windows `npm` itself needs a shell.
 * @returns {Command}
 */
export function npm(...args) {
  const script = process.env.npm_execpath;
  return script?.endsWith("npm-cli.js") ? [process.execPath, script, ...args] : ["npm", ...args];
}

/** Runs a command in the repository's root. If it fails, so does this process, with `advice`. */
export function runOrExit([program, ...args], advice) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit" });
  if (status === 0) return;
  console.error([error?.message, advice].filter(Boolean).join("\n"));
  process.exit(status ?? 1);
}
