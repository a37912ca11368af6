import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { npm, root } from "../../scripts/commands.mjs";
import { openPage, shell } from "./consumer";
import { eventually } from "./returning";

const PATIENT = { timeout: 180_000 };

/** Holds the port until the test ends. If another program has it, that serves as well. */
async function occupy(port: number): Promise<void> {
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening").catch(() => {});
  onTestFinished(() => void server.close());
}

function signalGroup(leader: number, signal: string | number): boolean {
  try {
    return process.kill(-leader, signal);
  } catch {
    return false;
  }
}

/** In a process group of its own, as a terminal would run it. */
async function npmStart() {
  const [program, ...args] = npm("start");
  const child = spawn(program, args, { cwd: root, env: shell, detached: true });
  onTestFinished(() => void signalGroup(child.pid, "SIGKILL"));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  await expect.poll(() => output.includes("Ctrl-C") || child.exitCode !== null, PATIENT).toBe(true);
  expect(output).toContain("Ctrl-C");
  const addressOf = (name) => new RegExp(`${name} +(http://127\\.0\\.0\\.1:\\d+)`).exec(output)[1];
  const expectAllToEnd = () => expect.poll(() => signalGroup(child.pid, 0), { timeout: 20_000 }).toBe(false);
  return { child, output, addressOf, expectAllToEnd };
}

test("npm start serves the shop and Storybook, steps over a taken port, and ends on Ctrl-C", async () => {
  await occupy(5173);
  const { child, output, addressOf, expectAllToEnd } = await npmStart();
  expect(output).toContain("Port 5173 is taken");
  // Where the README's example looks for it.
  expect(addressOf("Chain")).toBe(`http://127.0.0.1:${/the chain gets (\d+)/.exec(output)?.[1] ?? 8545}`);

  const { page, faults } = await openPage();
  await page.goto(addressOf("Shop"));
  await eventually(page.locator("[data-refund=badge]").first()).toContainText("Refundable until");
  expect(faults).toEqual([]);

  const { entries } = await (await fetch(`${addressOf("Storybook")}/index.json`)).json();
  const story = Object.values(entries).find(({ type, title }) => type === "story" && title.endsWith("RefundBadge"));
  await page.goto(`${addressOf("Storybook")}/iframe.html?id=${story.id}`);
  await eventually(page.locator("[data-refund=badge]").first()).toBeVisible(PATIENT);

  signalGroup(child.pid, "SIGINT");
  await expectAllToEnd();
});

test("npm start leaves nothing running when npm alone is ended", async () => {
  const { child, expectAllToEnd } = await npmStart();
  child.kill("SIGTERM");
  await expectAllToEnd();
});
