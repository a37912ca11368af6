import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { bytecodeModules } from "../../scripts/build-bytecode.mjs";

it("ships the bytecode of the Solidity beside it (if not: node scripts/build-bytecode.mjs)", () => {
  for (const { path, content } of bytecodeModules()) {
    expect(readFileSync(path, "utf8").replaceAll("\r\n", "\n"), path).toBe(content);
  }
});
