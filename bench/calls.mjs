import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { createTestClient, http, publicActions } from "viem";
import { startChain } from "./support/chain.mjs";
import { figure, medians, printMachine, printTable } from "./support/report.mjs";
import { startSite } from "./support/site.mjs";

const { values: options } = parseArgs({
  options: {
    rows: { type: "string", default: "owned,scroll,refill,outage,idle" },
    runs: { type: "string", default: "7" },
  },
});
const ROWS = { owned, scroll, refill, outage, idle };
const LIVE = "[data-kind=request]";
const BADGE = "[data-refund=badge][data-status=open]";

const chain = await startChain(31337);
const node = createTestClient({ mode: "anvil", transport: http(chain.url) }).extend(publicActions);
const site = await startSite([chain]);
try {
  const rows = [];
  for (const name of options.rows.split(",")) rows.push(await ROWS[name]());
  printTable(["at 50 ms of latency", "refundkit", "target"], rows);
  printMachine(site.version);
} finally {
  await Promise.all([site.stop(), chain.stop()]);
}

/** Opens a page, and counts each JSON-RPC call that it makes, be it alone or in a batch. */
async function open(name = "calls") {
  const tab = await site.open(name);
  const meter = { calls: 0, page: tab.page };
  tab.page.on("request", (request) => {
    if (/\/rpc\/\d+$/.test(request.url())) meter.calls += [request.postDataJSON()].flat().length;
  });
  meter.show = (setup) => tab.page.evaluate((given) => window.show(given), { chainId: chain.id, ...setup });
  meter.during = async (action) => {
    const before = meter.calls;
    const { bytes, time } = await tab.cost(action);
    return { calls: meter.calls - before, bytes, time };
  };
  return meter;
}

async function owned() {
  const setup = {
    contract: await chain.collection(24),
    count: 24,
    card: "button",
    account: chain.account,
    until: LIVE,
  };
  const pages = [
    ["calls", setup],
    ["calls-peer", { ...setup, multicall: chain.multicall, readsFirst: false }],
    ["calls-peer", { ...setup, multicall: chain.multicall, readsFirst: true }],
  ];
  const runs = pages.map(() => []);
  // In turns, so that a busy spell of the machine falls on all alike.
  for (let run = 0; run < options.runs; run++) {
    for (const [place, [name, given]] of pages.entries()) {
      const tab = await open(name);
      runs[place].push(await tab.during(() => tab.show(given)));
      await tab.page.close();
    }
  }
  const [ours, peer, reader] = runs.map(medians).map(({ calls, time }) => `${calls} calls, ${figure(time, "ms")}`);
  const figures = `${ours}; the peer ${peer}, or if it reads the deadlines first, ${reader}`;
  return ["24 owned items, until every button shows", figures, "6 calls, no later than the peer"];
}

async function scroll() {
  const tab = await open();
  await tab.show({ contract: await chain.collection(200), count: 200, card: "resale", until: BADGE });
  let screens = 0;
  do {
    screens++;
    await tab.page.waitForFunction(() =>
      [...document.querySelectorAll("[data-refund=card]")]
        .filter((card) => card.getBoundingClientRect().top < innerHeight)
        .every((card) => card.textContent.includes("A return pays you")),
    );
    await sleep(250);
  } while (await tab.page.evaluate(() => [scrollY, scrollBy(0, innerHeight)][0] !== scrollY));
  await tab.page.close();
  return [`200 resale cards with checkouts, scrolled through in ${screens} screens`, `${tab.calls} calls`, "25 calls"];
}

async function refill() {
  const address = await chain.collection(24);
  const escrow = await node.getBalance({ address });
  const fund = (value) => node.setBalance({ address, value }).then(() => node.mine({ blocks: 1 }));
  await fund(0n);
  const tab = await open();
  await tab.show({
    contract: address,
    count: 24,
    card: "button",
    account: chain.account,
    until: "[data-kind=blocked]",
  });
  const start = performance.now();
  const { calls } = await tab.during(async () => {
    await fund(escrow);
    await tab.page.locator(LIVE).nth(23).waitFor({ timeout: 300_000 });
  });
  const seconds = figure((performance.now() - start) / 1000, "s");
  await tab.page.close();
  return ["24 blocked buttons, once the escrow is refilled", `all live in ${seconds}, ${calls} calls`, "30 s"];
}

async function outage() {
  const tab = await open();
  await tab.show({
    contract: await chain.collection(350),
    count: 350,
    card: "button",
    timeout: 1_000,
    until: ".grid",
    matches: 1,
  });
  const read = () => tab.during(() => tab.page.evaluate(() => window.store.refresh()));
  await read();
  const before = await read();
  let timeouts = 0;
  await tab.page.route("**/rpc/*", () => void timeouts++);
  while (timeouts < 10) await read();
  await tab.page.unrouteAll({ behavior: "ignoreErrors" });
  await sleep(55_000);
  const after = await read();
  await tab.page.close();
  const cost = ({ calls, bytes }) => `${calls} calls, ${figure(bytes / 1000, "kB")}`;
  return [
    "a poll of 350 items, within a minute of 10 timeouts",
    `${cost(after)}; before, ${cost(before)}`,
    "as before",
  ];
}

async function idle() {
  const tab = await open();
  await tab.show({
    contract: await chain.collection(200),
    count: 200,
    card: "button",
    account: chain.account,
    until: LIVE,
    matches: 1,
  });
  // A block every three seconds keeps the returns within the 64 blocks that anvil does not call final.
  await node.setIntervalMining({ interval: 3 });
  const completed = await tab.page.evaluate(async () => {
    const { store, items } = window;
    const giveBack = async (item) => store.requestReturn(await store.preview([{ item }]), { acknowledged: true });
    // A few at a time, because a browser has only six connections to the node.
    for (let first = 0; first < items.length; first += 25)
      await Promise.all(items.slice(first, first + 25).map(giveBack));
    return store.returns().filter(({ state }) => state.step === "completed").length;
  });
  await node.setIntervalMining({ interval: 12 });
  const { calls } = await tab.during(() => sleep(60_000));
  await Promise.all([tab.page.close(), node.setAutomine(true)]);
  return [`an idle minute with ${completed} finished returns that are not yet final`, `${calls} calls`, "20 calls"];
}
