// Compiles the Solidity under src/ into the modules beside it: node scripts/build-bytecode.mjs
import { writeFileSync } from "node:fs";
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

const programs = [
  { folder: "lens", name: "Lens", part: "bytecode" },
  { folder: "time", name: "Clock", part: "bytecode" },
  { folder: "dry-run", name: "Probe", part: "deployedBytecode" },
];

/** @returns {{ path: string, content: string }[]} */
export function bytecodeModules() {
  return programs.map(({ folder, name, part }) => {
    const directory = posix.join("src/sources/evm", folder);
    const code = compile(`${directory}/${name}.sol`, settings)[name][part];
    return {
      path: join(import.meta.dirname, "..", directory, "bytecode.ts"),
      content: [
        `// Generated from ${name}.sol by scripts/build-bytecode.mjs.`,
        "// prettier-ignore",
        `export const ${name.toUpperCase()}_CODE: \`0x\${string}\` = "${code}";\n`,
      ].join("\n"),
    };
  });
}

if (process.argv[1] === import.meta.filename) {
  for (const { path, content } of bytecodeModules()) writeFileSync(path, content);
}
