import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { createPublicClient, http, parseEther } from "viem";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { pagesIn } from "../support/code-blocks";
import { emptyFolder, openPage, packTarball, run, shell } from "./consumer";
import { eventually } from "./returning";

// Each page is read from the installed package, and followed as it is written.
const app = emptyFolder();
const installed = join(app, "node_modules/refundkit");
let tutorial: string;

beforeAll(async () => {
  const tarball = await packTarball();
  copyFileSync(tarball, join(app, basename(tarball)));
  tutorial = await run(app, ["tar", "-xOf", tarball, "package/docs/tutorial.md"]);
});

const blocksOf = (page: string) =>
  [...page.matchAll(/^```(\w+)(?: title="(.+)")?\n([^]*?)^```/gm)].map(([, language, file, code]) => ({
    language,
    file,
    code,
  }));
const sh = (command: string) => run(app, ["bash", "-ec", command], { npm_config_prefer_offline: "true" });

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** For a command that the reader leaves running. It has a process group of its own, since npx starts children. */
async function leaveRunning(command: string, port: number): Promise<void> {
  const child = spawn("bash", ["-c", command], { cwd: app, env: shell, detached: true, stdio: "ignore" });
  onTestFinished(() => void process.kill(-child.pid));
  await expect
    .poll(
      () =>
        fetch(`http://127.0.0.1:${port}`).then(
          () => true,
          () => false,
        ),
      { timeout: 60_000 },
    )
    .toBe(true);
}

async function returnIn(url: string): Promise<void> {
  const { page, faults } = await openPage();
  await page.goto(url);
  await page.getByRole("button", { name: "Request return" }).click();
  await page.getByRole("button", { name: "Confirm return" }).click();
  await eventually(page.locator("[data-refund=panel]")).toContainText("You were refunded 0.08 ETH");
  expect(faults).toEqual([]);
  await page.close();
}

test("the tutorial leads from an empty folder to a paid return", { timeout: 600_000 }, async () => {
  const [nodePort, sitePort] = [await freePort(), await freePort()];
  const site = `http://127.0.0.1:${sitePort}`;
  let printed = "";
  for (const { language, file, code } of blocksOf(tutorial.replaceAll("8545", `${nodePort}`))) {
    if (language !== "sh") writeFileSync(join(app, file), code);
    else if (code.startsWith("npx anvil")) await leaveRunning(code, nodePort);
    else if (!code.startsWith("npx vite")) printed = await sh(code);
    else await leaveRunning(`${code.trim()} --port ${sitePort}`, sitePort).then(() => returnIn(site));
  }
  expect(printed).toMatch(/0\.08\sETH/);

  const client = createPublicClient({ transport: http(`http://127.0.0.1:${nodePort}`) });
  const held = () => client.getBalance({ address: /0x[\da-f]{40}/.exec(tutorial)[0] });
  expect(await held()).toBe(parseEther("0.24"));
  await returnIn(site);
  expect(await held()).toBe(parseEther("0.16"));
});

test("the recipe for tests passes under Vitest and under Jest", { timeout: 600_000 }, async () => {
  const commands = [];
  for (const { language, file, code } of blocksOf(readFileSync(join(installed, "docs/recipes/tests.md"), "utf8"))) {
    if (language === "sh") commands.push(await sh(`exec 2>&1\n${code}`));
    else writeFileSync(join(app, file), code);
  }
  expect(commands.filter((output) => /Tests\b.*1 passed/.test(output))).toHaveLength(2);
});

test("every link in the installed manual leads to a file in the package", () => {
  const dead = pagesIn(installed).flatMap((page) =>
    [...readFileSync(join(installed, page), "utf8").matchAll(/\]\((?!https?:)([^)#]+)/g)]
      .filter(([, target]) => !existsSync(join(installed, dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  expect(dead).toEqual([]);
});
