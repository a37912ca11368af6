import { parseArgs } from "node:util";
import { startChain } from "./support/chain.mjs";
import { figure, medians, printMachine, printTable } from "./support/report.mjs";
import { startSite } from "./support/site.mjs";

const { values: options } = parseArgs({
  options: {
    cards: { type: "string", default: "48,1000" },
    runs: { type: "string", default: "7" },
    idle: { type: "string", default: "60" },
  },
});
const GRIDS = ["peer", "refundkit"];
// The last of each is the target at 1,000 cards. At any other size it is to be no worse than the peer.
const ROWS = [
  ["time until every badge has its date", "time", "ms", 2],
  ["main-thread time to then", "mainThread", "ms", 2],
  [`idle main thread, over ${options.idle} s`, "idle", "ms/s", 3],
  ["heap", "heap", "MB", 2.5],
  ["RPC bytes", "kilobytes", "kB", 10],
  ["RPC requests", "requests", ""],
  ["requests a minute when idle", "polls", ""],
];

const chain = await startChain(31337);
const site = await startSite([chain]);
try {
  const rows = [];
  for (const count of options.cards.split(",").map(Number))
    rows.push(...(await compare({ count, contract: await chain.collection(count), multicall: chain.multicall })));
  printTable(["cards", "measure", "peer", "refundkit", "peer ÷ refundkit", "target"], rows);
  printMachine(site.version);
} finally {
  await Promise.all([site.stop(), chain.stop()]);
}

async function compare(setup) {
  const runs = Object.fromEntries(GRIDS.map((grid) => [grid, []]));
  // In turns, so that a busy spell of the machine falls on both alike.
  for (let run = 0; run < options.runs; run++) for (const grid of GRIDS) runs[grid].push(await load(grid, setup));
  const results = [];
  for (const grid of GRIDS) results.push({ ...medians(runs[grid]), ...(await rest(grid, setup)) });

  return ROWS.map(([label, field, unit, targetAtThousand]) => {
    const [peer, refundkit] = results.map((result) => result[field]);
    const row = [figure(setup.count), label, figure(peer, unit), figure(refundkit, unit)];
    if (!targetAtThousand) return [...row, "", ""];
    const [ratio, target] = [peer / refundkit, setup.count === 1_000 ? targetAtThousand : 1];
    return [...row, `${ratio.toFixed(2)}×`, `${target}×, ${ratio >= target ? "met" : "missed"}`];
  });
}

async function load(grid, setup) {
  const tab = await site.open(grid);
  const cost = await tab.cost(() => tab.page.evaluate((given) => window.show(given), setup));
  const heap = await tab.heap();
  await tab.page.close();
  return { ...cost, heap, kilobytes: cost.bytes / 1000 };
}

async function rest(grid, setup) {
  const tab = await site.open(grid);
  await tab.page.evaluate((given) => window.show(given), setup);
  await tab.page.waitForTimeout(1_000);
  const { mainThread, requests } = await tab.cost(() => tab.page.waitForTimeout(options.idle * 1000));
  await tab.page.close();
  return { idle: mainThread / options.idle, polls: (requests * 60) / options.idle };
}
