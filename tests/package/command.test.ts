import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { npm } from "../../scripts/commands.mjs";
import { behave, chainForFile, sellNft } from "../support/evm-shop";
import { emptyFolder, install, packTarball, shell } from "./consumer";

const evm = chainForFile();

test("refundkit check runs from the installed tarball", async () => {
  const app = emptyFolder();
  writeFileSync(join(app, "package.json"), "{}");
  const refundkit = (...args: string[]) => {
    const [program, ...rest] = npm("exec", "--no", "--", "refundkit", ...args);
    return spawnSync(program, rest, { cwd: app, env: shell, encoding: "utf8" });
  };
  const { sale } = await sellNft(evm, "TrickyNft");
  const check = (...args: string[]) => refundkit("check", sale.address, "--rpc", evm.url, ...args);

  await install(app, [await packTarball()]);
  expect(refundkit("--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("refundkit check") });
  expect(check()).toMatchObject({ status: 0, stdout: expect.stringContaining("PASS: A return pays 0.5 ETH") });
  await behave(sale, "PaysAFifth");
  const { status, stdout } = check("--json");
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { result: "fail", warnings: ["pays-less"] }]);
});
