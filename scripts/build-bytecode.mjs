// Compiles the Solidity under src/ into the modules beside it: node scripts/build-bytecode.mjs
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { compile } from "./solidity.mjs";

// Paris has no PUSH0 or MCOPY, which some chains still lack.
const settings = {
  evmVersion: "paris",
  viaIR: true,
  // The code travels with every call and in every bundle, so it is optimised for size.
  optimizer: { enabled: true, runs: 1 },
  metadata: { appendCBOR: false },
};

const EVM = "src/sources/evm";
const root = join(import.meta.dirname, "..");

/** A library is compiled only as part of the program that imports it. */
const isProgram = (file) => file.endsWith(".sol") && /^contract /m.test(readFileSync(join(root, file), "utf8"));

/** A program with a constructor runs as one. Any other is put at an address by a state override. */
function constantFor(file) {
  const name = posix.basename(file, ".sol");
  const { abi, bytecode, deployedBytecode } = compile(file, settings)[name];
  const code = abi.some(({ type }) => type === "constructor") ? bytecode : deployedBytecode;
  const constant = `${name.replace(/\B[A-Z]/g, "_$&").toUpperCase()}_CODE`;
  return [
    `// Generated from ${name}.sol by scripts/build-bytecode.mjs.`,
    "// prettier-ignore",
    `export const ${constant}: \`0x\${string}\` = "${code}";\n`,
  ].join("\n");
}

/**
 * One module for each folder that has Solidity.
 * @returns {{ path: string, content: string }[]}
 */
export function bytecodeModules() {
  const folders = readdirSync(join(root, EVM), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.flatMap(({ name }) => {
    const files = readdirSync(join(root, EVM, name))
      .map((file) => posix.join(EVM, name, file))
      .filter(isProgram);
    const content = files.sort().map(constantFor);
    return files.length ? { path: join(root, EVM, name, "bytecode.ts"), content: content.join("\n") } : [];
  });
}

if (process.argv[1] === import.meta.filename) {
  for (const { path, content } of bytecodeModules()) writeFileSync(path, content);
}
