import { parseArgs } from "node:util";
import { startChain } from "./support/chain.mjs";
import { figure, medians, printMachine, printTable } from "./support/report.mjs";
import { startSite } from "./support/site.mjs";

const { values: options } = parseArgs({
  options: {
    cards: { type: "string", default: "100,1000,10000" },
    runs: { type: "string", default: "7" },
    idle: { type: "string", default: "60" },
  },
});
const sizes = options.cards.split(",").map(Number);
const GRIDS = ["floor", "bare", "peer", "refundkit"];
const ROWS = [
  ["time until every badge has its date", "time", "ms", 2],
  ["main-thread time to then", "mainThread", "ms", 2.5],
  [`idle main thread, over ${options.idle} s`, "idle", "ms/s", 3],
  ["heap", "heap", "MB", 3],
  ["RPC bytes", "kilobytes", "kB", 10],
  ["RPC requests", "requests", ""],
  ["requests a minute when idle", "polls", ""],
];

const chain = await startChain(31337);
const site = await startSite([chain]);
try {
  for (const count of sizes)
    await compare({ count, contract: await chain.collection(count), multicall: chain.multicall });
  printMachine(site.version);
} finally {
  await Promise.all([site.stop(), chain.stop()]);
}

async function compare(setup) {
  const runs = Object.fromEntries(GRIDS.map((grid) => [grid, []]));
  // In turns, so that a busy spell of the machine falls on all alike.
  for (let run = 0; run < options.runs; run++) for (const grid of GRIDS) runs[grid].push(await load(grid, setup));
  const results = {};
  for (const grid of GRIDS) results[grid] = { ...medians(runs[grid]), ...(await rest(grid, setup)) };

  const { peer, refundkit } = results;
  printTable(
    [`${figure(setup.count)} cards`, "floor", "bare", "tuned peer", "refundkit", "peer ÷ refundkit", "target at 1,000"],
    ROWS.map(([label, field, unit, target]) => [
      label,
      ...GRIDS.map((grid) => figure(results[grid][field], unit)),
      target ? `${(peer[field] / refundkit[field]).toFixed(2)}×` : "",
      target ? `${target}×` : "",
    ]),
  );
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
