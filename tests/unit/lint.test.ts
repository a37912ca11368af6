import { ESLint } from "eslint";
import { expect, it } from "vitest";

const eslint = new ESLint();

it.each([
  ["src/components/x.tsx", "void (<p>Final sale</p>);", "no-restricted-syntax"],
  ["src/components/x.tsx", 'void (<p>{window.a ? "Yes" : null}</p>);', "no-restricted-syntax"],
  ["src/components/x.tsx", 'void (<p aria-label="Close" />);', "no-restricted-syntax"],
  ["src/components/x.tsx", 'void element("p", {}, "Close");', "no-restricted-syntax"],
  ["src/components/x.tsx", 'import "../store/store.js";', "no-restricted-imports"],
  ["src/hooks/x.ts", 'import "@radix-ui/react-dialog";', "no-restricted-imports"],
  ["src/store/returns/x.ts", 'import "../../sources/evm/index.js";', "no-restricted-imports"],
  ["src/store/x.ts", 'import "react";', "no-restricted-imports"],
  ["src/sources/demo/x.ts", 'import "viem";', "no-restricted-imports"],
  ["src/sources/evm/read/x.ts", 'import "../dry-run/prepare.js";', "no-restricted-imports"],
  ["src/sources/evm/rpc/request.ts", 'export type { CallResult } from "./call.js";', "local/no-import-cycle"],
])("lint refuses, in %s, %s", async (filePath, code, rule) => {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual([rule]);
});
