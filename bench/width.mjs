import { setTimeout as sleep } from "node:timers/promises";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { CountdownTimer, DeadlineTooltip, RefundProvider, RefundRoot } from "refundkit";
import { createRefundStore } from "refundkit/core";
import { evmSource } from "refundkit/evm";
import { createPublicClient, http } from "viem";
import { startChain } from "./support/chain.mjs";
import { figure, medians, printMachine, printTable } from "./support/report.mjs";
import { startSite } from "./support/site.mjs";

const RUNS = 3;
const chains = await Promise.all([31337, 31338, 31339].map(startChain));
const [chain] = chains;
const site = await startSite(chains);
const stock = async (on, count) => ({
  chainId: on.id,
  account: on.account,
  count,
  contract: await on.collection(count),
});
const rows = [];

try {
  const large = await stock(chain, 100_000);
  const first = (count) => ({ ...large, count });
  const scattered = [];
  for (let index = 0; index < 200; index++) scattered.push(await stock(chains[index % 3], 5));

  await inBrowser("1,000 cards over 200 contracts and 3 chains", (play) => play("grid", scattered));
  await inBrowser(
    "1,000 cards mounted again, from the cache",
    async (play) => (await play("remountable", first(1_000)), play("remount", 1_000)),
  );
  const past = await stock(chains[1], 1_000);
  await chains[1].skipDays(15);
  await inBrowser("1,000 cards whose windows have closed", (play) => play("closed", past));
  await inBrowser("200 owned items, until the first 24 buttons", (play) => play("owned", first(200)));
  await inBrowser("opening the dialog", async (play) => (await play("owned", first(200)), play("dialog")));
  await inBrowser(
    "then its measured payout",
    async (play) => (await play("owned", first(1)), await play("dialog"), play("payout")),
  );
  for (const count of [1_000, 10_000]) {
    await inBrowser(`\`useRefunds\` sorting and filtering ${figure(count)}`, (play) => play("sorted", first(count)));
  }
  await scroll(large);
  for (const count of [10_000, 100_000]) await report(`\`load\` of ${figure(count)} in Node`, () => load(first(count)));
  for (const count of [1_000, 10_000])
    await report(`server rendering ${figure(count)} cards`, () => serve(first(count)));

  printTable(["task", "time", "requests", "heap"], rows);
  printMachine(site.version);
} finally {
  await Promise.all([site, ...chains].map(({ stop }) => stop()));
}

async function report(task, measure, runs = RUNS) {
  console.error(task);
  const results = [];
  for (let run = 0; run < runs; run++) results.push(await measure());
  const { time, requests, heap } = medians(results);
  rows.push([task, figure(time, "ms"), figure(requests), heap === undefined ? "" : figure(heap, "MB")]);
}

function playerOf(tab) {
  return (scene, given) =>
    tab.cost(() => tab.page.evaluate(([name, setup]) => window.scenes[name](setup), [scene, given]));
}

function inBrowser(task, scene) {
  return report(task, async () => {
    const tab = await site.open("width");
    const result = { ...(await scene(playerOf(tab))), heap: await tab.heap() };
    await tab.page.close();
    return result;
  });
}

/** One page throughout, so that the heap shows what a long scroll leaves behind. */
async function scroll(collection) {
  const tab = await site.open("width");
  const play = playerOf(tab);
  const once = (task, scene, given) =>
    report(task, async () => ({ ...(await play(scene, given)), heap: await tab.heap() }), 1);
  await play("window", collection);
  await once("the cards in view, after flicking to row 10,000", "scroll", { from: 0, to: 10_000 });
  await once("and on to row 100,000", "scroll", { from: 10_100, to: 99_900 });
  await play("back", 50_000);
  await once("back to cards seen before", "back", 99_924);
  await tab.page.close();
}

function shopOf({ chainId, contract, count }) {
  const nativeCurrency = { name: "Ether", symbol: "ETH", decimals: 18 };
  const client = createPublicClient({ chain: { id: chainId, nativeCurrency }, transport: http(chain.url) });
  const source = evmSource({ clients: [client] });
  const items = Array.from({ length: count }, (_, index) => ({ chainId, contract, tokenId: index + 1 }));
  return { source, items, store: createRefundStore({ source }) };
}

async function heapNow() {
  // Lets go of what the last run left on the stack and in its sockets.
  await sleep(200);
  globalThis.gc();
  return process.memoryUsage().heapUsed / 1e6;
}

async function load(collection) {
  const { store, items } = shopOf(collection);
  const [heap, requests, start] = [await heapNow(), chain.traffic.requests, performance.now()];
  const results = await store.load(items);
  const cost = { time: performance.now() - start, requests: chain.traffic.requests - requests };
  cost.heap = (await heapNow()) - heap;
  if (!results.every(({ state }) => state)) throw results.find(({ error }) => error).error;
  store.destroy();
  return cost;
}

async function serve(collection) {
  const { source, store, items } = shopOf(collection);
  await store.load(items);
  const start = performance.now();
  const card = (item, key) =>
    createElement(RefundRoot, { item, key }, createElement(DeadlineTooltip), createElement(CountdownTimer));
  const html = renderToString(
    createElement(RefundProvider, { source, initialData: store.dehydrate() }, items.map(card)),
  );
  const time = performance.now() - start;
  if (html.includes("loading")) throw new Error("A card was rendered without its data.");
  store.destroy();
  return { time, requests: 0 };
}
