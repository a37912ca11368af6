import { cpSync } from "node:fs";
import { join } from "node:path";
import { zeroAddress } from "viem";
import { afterAll, beforeAll, expect, test } from "vitest";
import { npm, root } from "../../scripts/commands.mjs";
import { DAY } from "../support/evm";
import { chainForFile, PRICE, WINDOW } from "../support/evm-shop";
import { injectWallet } from "../support/injected-wallet";
import { emptyFolder, install, openPage, packTarball, run, serve } from "./consumer";
import { eventually, returnAndGetPaid } from "./returning";

const NEXT = "node_modules/next/dist/bin/next";
const ON_LOOPBACK = ["--hostname", "127.0.0.1", "--port", "0"];
// As far from the browser's as can be.
const SERVER_PLACE = { TZ: "America/Los_Angeles", LC_ALL: "de_DE.UTF-8" };

const evm = chainForFile();
const app = emptyFolder();
let sale, server;

beforeAll(async () => {
  // Token 1 has expired, 2 is in its last day, 3 is another's, and 4 is the buyer's.
  sale = await evm.deploy("TimedNft", [zeroAddress, PRICE, WINDOW]);
  for (const holder of [evm.other, evm.other, evm.other, evm.buyer]) await evm.buy(sale, holder);
  await sale.write("setDeadline", [1n, (await evm.now()) - DAY]);
  await sale.write("setDeadline", [2n, (await evm.now()) + 3_000]);

  const isSource = (path) => !/[\\/](node_modules|\.next)$/.test(path);
  cpSync(join(root, "examples/next"), app, { recursive: true, filter: isSource });
  await install(app, [`refundkit@file:${await packTarball()}`]);
  await run(app, npm("run", "build"), { NEXT_PUBLIC_RPC_URL: evm.url, NEXT_PUBLIC_COLLECTION: sale.address });
  server = await serve(app, [NEXT, "start", ...ON_LOOPBACK], SERVER_PLACE);
});
afterAll(() => server?.stop());

async function badgesInHtml(cookie = ""): Promise<string[]> {
  const html = await (await fetch(server.url, { headers: { cookie } })).text();
  const badges = html.matchAll(/data-refund="badge".*?(Refundable until|Return by|Final sale|Checking|unavailable)/g);
  return [...badges].map(([, words]) => words);
}

async function connectAs(account: string) {
  const { page, faults } = await openPage();
  await page.addInitScript(injectWallet, { url: evm.url, account });
  // A click before hydration does nothing, and the page asks the node only after it.
  await Promise.all([page.waitForRequest((request) => request.url().startsWith(evm.url)), page.goto(server.url)]);
  await page.getByRole("button", { name: "Connect wallet" }).first().click();
  await eventually(page.getByText("Return by").first()).toBeVisible();
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  return { page, faults, cookie };
}

const FOR_A_VISITOR = ["Final sale", "Refundable until", "Refundable until", "Refundable until"];

test("the badges are in the HTML", async () => {
  expect(await badgesInHtml()).toEqual(FOR_A_VISITOR);
});

test("requests made at once each get their own account's badges", async () => {
  const visitors = [
    { cookie: "", badges: FOR_A_VISITOR },
    { ...(await connectAs(evm.buyer)), badges: FOR_A_VISITOR.with(3, "Return by") },
    { ...(await connectAs(evm.other)), badges: FOR_A_VISITOR.with(1, "Return by").with(2, "Return by") },
  ];
  const crowd = Array.from({ length: 30 }, (_, index) => visitors[index % visitors.length]);
  expect(await Promise.all(crowd.map(({ cookie }) => badgesInHtml(cookie)))).toEqual(crowd.map(({ badges }) => badges));
});

test("a browser in another zone and locale, with its clock a day off, hydrates with no warning", async () => {
  const [locale, timeZone] = ["en-GB", "Pacific/Kiritimati"];
  const { page, faults } = await openPage({ locale, timezoneId: timeZone });
  await page.clock.setSystemTime(Date.now() + DAY * 1000);
  await page.goto(server.url);

  const deadline = Number(await sale.read("refundDeadlineOf", [3n])) * 1000;
  const date = new Date(deadline).toLocaleDateString(locale, { dateStyle: "medium", timeZone });
  const part = (id, name) => page.getByLabel(`Dune #${id}`).locator(`[data-refund=${name}]`);
  await eventually(part(3, "badge")).toHaveText(`Refundable until ${date}`);
  await eventually(part(2, "badge")).toHaveAttribute("data-status", "open");
  await eventually(part(2, "countdown")).toContainText(/[34]\d min/);
  expect(faults).toEqual([]);
});

test("a holder's page hydrates and sees a return through", async () => {
  const { page, faults } = await connectAs(evm.buyer);
  await page.addInitScript(injectWallet, { url: evm.url, account: evm.buyer, isApproved: true });
  await page.reload();
  // Only a button in view gets its dry run.
  await page.getByLabel("Dune #4").scrollIntoViewIfNeeded();
  await returnAndGetPaid(page, evm);
  expect(faults).toEqual([]);
});
