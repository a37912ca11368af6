import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, posix } from "node:path";

/** @typedef {{ abi: import("viem").Abi, bytecode: `0x${string}`, deployedBytecode: `0x${string}` }} Artifact */

const root = join(import.meta.dirname, "..");
const require = createRequire(join(root, "package.json"));
const TEST_CONTRACTS = "tests/contracts";

/** A file and all that it imports, under names that are the same on every machine. */
function collectSources(name, sources = {}) {
  if (sources[name]) return sources;
  const path = join(root, name.startsWith("@") ? "node_modules" : "", name);
  const content = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
  sources[name] = { content };
  for (const [, target] of content.matchAll(/^import\b[^"]*"([^"]+)"/gm)) {
    collectSources(target.startsWith(".") ? posix.join(posix.dirname(name), target) : target, sources);
  }
  return sources;
}

function runCompiler(input, file) {
  const { errors = [], contracts } = JSON.parse(require("solc").compile(input));
  const failures = errors.filter(({ severity }) => severity === "error");
  if (failures.length) throw new Error(failures.map(({ formattedMessage }) => formattedMessage).join("\n"));
  return Object.fromEntries(
    Object.entries(contracts[file]).map(([name, { abi, evm }]) => [
      name,
      { abi, bytecode: `0x${evm.bytecode.object}`, deployedBytecode: `0x${evm.deployedBytecode.object}` },
    ]),
  );
}

/**
 * Compiles one file, named from the repository's root. The result is cached by content.
 * @param {string} file
 * @param {object} [settings] solc's own
 * @returns {Record<string, Artifact>}
 */
export function compile(file, settings = {}) {
  const outputSelection = { [file]: { "*": ["abi", "evm.bytecode.object", "evm.deployedBytecode.object"] } };
  const input = JSON.stringify({
    language: "Solidity",
    sources: collectSources(file),
    settings: { evmVersion: "cancun", ...settings, outputSelection },
  });
  const hash = createHash("sha256").update(require("solc/package.json").version).update(input).digest("hex");
  const directory = join(root, ".cache", "solidity");
  const cached = join(directory, `${hash}.json`);
  if (existsSync(cached)) return JSON.parse(readFileSync(cached, "utf8"));

  const artifacts = runCompiler(input, file);
  // Written aside and renamed, so that another process never reads half a file.
  const draft = `${cached}.${randomUUID()}`;
  mkdirSync(directory, { recursive: true });
  writeFileSync(draft, JSON.stringify(artifacts));
  renameSync(draft, cached);
  return artifacts;
}

/**
 * A contract under tests/contracts, by name.
 * @param {string} name
 * @returns {Artifact}
 */
export function artifact(name) {
  const declaration = new RegExp(`^contract ${name}\\b`, "m");
  const [file, other] = readdirSync(join(root, TEST_CONTRACTS))
    .filter((entry) => entry.endsWith(".sol"))
    .map((entry) => `${TEST_CONTRACTS}/${entry}`)
    .filter((path) => declaration.test(readFileSync(join(root, path), "utf8")));
  if (!file) throw new Error(`No file in ${TEST_CONTRACTS} declares "contract ${name}".`);
  if (other) throw new Error(`Both ${file} and ${other} declare "contract ${name}".`);
  return compile(file)[name];
}
