import { createClient, http, zeroAddress } from "viem";
import { afterEach, describe, expect, it, vi } from "vitest";
import { findLogs } from "../../src/sources/evm/rpc/logs";
import { type Quirk, startNode } from "../support/evm-node";
import { chainForFile, openShop, PRICE, sellNft } from "../support/evm-shop";
import { chained, logsLimitedTo, noOverrides, when } from "../support/proxy-faults";
import { sellShape } from "../support/shapes";

const evm = chainForFile();
const RETURNED = { status: "non-refundable", reason: "already-used" };
const refusal = (message: string) => ({ error: { code: -32000, message } });
const isDeployless = ({ method, params }) => method === "eth_call" && !params[0].to;
const soldOutItems = async (count: number) => {
  const sale = await evm.deploy("SoldOutNft");
  return Array.from({ length: count }, (_, id) => sale.item(id + 1));
};

afterEach(() => void vi.restoreAllMocks());

describe("a token that nobody holds", () => {
  async function returnToContract() {
    const { sale, item } = await sellShape(evm, "RestockingNft");
    await sale.write("getRefund", [[1n]], { from: evm.buyer });
    return { sale, item };
  }

  it("under a sale-wide deadline is returned, unless it was only sent to its contract", async () => {
    const { sale, item } = await returnToContract();
    const stock = await evm.buy(sale, evm.seller);
    await sale.write("transferFrom", [evm.seller, sale.address, 2n]);
    const shop = openShop(evm, { account: null });
    expect(await shop.state(item)).toMatchObject(RETURNED);
    for (const each of [stock, sale.item(3)]) expect(await shop.state(each)).toMatchObject({ status: "open" });
  });

  it("is returned if a refund burned it, and not if its holder did", async () => {
    const { sale, item } = await sellShape(evm, "BurnableRefundNft");
    const burned = await evm.buy(sale);
    await sale.write("refund", [1n], { from: evm.buyer });
    await sale.write("burn", [2n], { from: evm.buyer });
    const shop = openShop(evm, { account: null });
    expect(await shop.state(item)).toMatchObject(RETURNED);
    expect(await shop.state(burned)).toMatchObject({ status: "non-refundable", reason: "not-eligible" });
  });

  it("has its terms until it is minted, and not once it is burned", async () => {
    const sale = await evm.deploy("TimedNft", [zeroAddress, PRICE, 1000]);
    const item = { ...sale.item(1), terms: { days: 14 } };
    const shop = openShop(evm, { account: null });
    expect(await shop.state(item)).toMatchObject({ window: { days: 14 } });
    await evm.buy(sale);
    await sale.write("refund", [1n], { from: evm.buyer });
    expect(await shop.state(item)).toMatchObject(RETURNED);
  });

  it.for([{ status: 502 }, refusal("the method eth_getLogs does not exist")])(
    "is searched for again after %j",
    async (fault) => {
      const { item } = await returnToContract();
      let isDown = true;
      const { client } = await startNode(evm, ({ method }) => (isDown && method === "eth_getLogs" ? fault : undefined));
      const shop = openShop(evm, { client, account: null });
      expect((await shop.look(item)).status).toBe("unavailable");
      isDown = false;
      expect(await shop.state(item)).toMatchObject(RETURNED);
    },
  );

  it("is not remembered as returned once the chain is rolled back", async () => {
    const { sale } = await sellShape(evm, "RestockingNft");
    const { source } = openShop(evm);
    const isUsed = async () => (await source.read([sale.item(2)], { account: null })).facts[0].used;
    const id = await evm.test.snapshot();
    await evm.buy(sale);
    await sale.write("getRefund", [[2n]], { from: evm.buyer });
    expect(await isUsed()).toBe(true);
    await evm.test.revert({ id });
    expect(await isUsed()).toBeUndefined();
    await evm.buy(sale);
    await evm.mine(3);
    expect(await isUsed()).toBeUndefined();
  });

  it("is found in ranges that the node takes, newest first, within a budget", async () => {
    const { sale, item } = await returnToContract();
    await evm.mine(250);
    const { client, traffic } = await startNode(evm, logsLimitedTo(100));
    expect(await openShop(evm, { client, account: null }).state(item)).toMatchObject(RETURNED);

    traffic.calls.length = 0;
    const toBlock = Number(await evm.client.getBlockNumber());
    const search = { filters: [{ address: sale.address }], toBlock, budget: { requests: 3 } };
    expect(await findLogs(client, search)).toEqual({ logs: [], complete: false, oldest: toBlock - 199 });
    expect(traffic.calls).toHaveLength(3);
  });
});

it("shows the new deadline after an upgrade that keeps the old view", async () => {
  const logic = async (name: string) => (await evm.deploy(name, [zeroAddress, PRICE])).address;
  const proxy = await evm.deploy("UpgradeableProxy", [await logic("RestockingNft")]);
  const sale = evm.at("ShortenedNft", proxy.address);
  const item = await evm.buy(sale);
  const shop = openShop(evm, { account: null });
  expect((await shop.state(item))!.window.deadline!.at).toBe(Number(await sale.read("getRefundEndTime")) * 1000);
  await proxy.write("upgradeTo", [await logic("ShortenedNft")]);
  expect((await shop.state(item))!.window.deadline!.at).toBe(Number(await sale.read("refundDeadlineOf", [1n])) * 1000);
});

describe("an escrow", () => {
  async function fundEscrow(name: string) {
    const coin = await evm.deploy("EscrowCoin");
    const escrow = await evm.deploy(name, [coin.address]);
    await coin.write("mint", [evm.buyer, 70n]);
    await coin.write("escrowFund", [escrow.address, 70n], { from: evm.buyer });
    return { coin, escrow, item: coin.item(), contracts: [{ contract: coin.address, escrow: escrow.address }] };
  }

  it("with no views that stops after a partial return is unknown", async () => {
    const { coin, escrow, item, contracts } = await fundEscrow("SilentEscrow");
    const shop = openShop(evm, { contracts });
    await shop.giveBack([{ item, quantity: 10n }], coin);
    shop.store.dismiss(item);
    await escrow.write("succeed");
    expect((await shop.look(item)).status).toBe("unavailable");
  });

  it("whose payment token has no decimals is open, and pays", async () => {
    const coin = await evm.deploy("UnmarkedEscrowCoin");
    const escrow = await evm.deploy("StatusEscrow", [coin.address]);
    await coin.write("fund", [escrow.address, 70n], { from: evm.buyer });
    const shop = openShop(evm, { contracts: [{ contract: coin.address, escrow: escrow.address }] });
    expect(await shop.state(coin.item())).toMatchObject({ status: "open", isHolder: true });
    expect((await shop.giveBack([{ item: coin.item() }], coin)).received).toBe(70n);
  });
});

describe("a node", () => {
  const needsTo = when(isDeployless, () => refusal("failed to serialize transaction: toAddressIsNull"));

  it("that needs a `to` is read through a state override, and asked without one only at first", async () => {
    const { item } = await sellNft(evm, "TimedNft");
    const { client, traffic } = await startNode(evm, needsTo);
    const shop = openShop(evm, { client });
    expect(await shop.state(item)).toMatchObject({ status: "open" });
    traffic.calls.length = 0;
    expect(await shop.state(item)).toMatchObject({ status: "open" });
    expect(traffic.calls.filter(isDeployless)).toEqual([]);
    expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
  });

  it.for<[RegExp, Quirk]>([
    [/no `to`.*state overrides/, chained(needsTo, noOverrides)],
    [/size of a request/, () => ({ status: 413 })],
    [/gas required exceeds allowance/, () => refusal("gas required exceeds allowance (50000)")],
  ])("that leaves no way to read is named for it: %s", async ([cause, quirk]) => {
    const { client } = await startNode(evm, quirk);
    expect((await openShop(evm, { client }).look((await soldOutItems(1))[0])).error!.message).toMatch(cause);
  });

  it("that has timed out 10 times is polled as cheaply as before within a minute", async () => {
    const items = await soldOutItems(1000);
    let timeouts = 0;
    const isLens = ({ params }) => params[0].data.length > 1000;
    const { client, traffic } = await startNode(evm, (call) =>
      isLens(call) && timeouts-- > 0 ? refusal("execution aborted (timeout = 5s)") : undefined,
    );
    const { source } = openShop(evm, { client });
    const poll = async () => {
      traffic.calls.length = 0;
      await source.read(items, { account: null });
      return traffic.calls.filter(isLens).length;
    };
    const before = await poll();
    timeouts = 10;
    await poll();
    expect(await poll()).toBeGreaterThan(before);
    const now = performance.now.bind(performance);
    vi.spyOn(performance, "now").mockImplementation(() => now() + 30_000);
    expect(await poll()).toBe(before);
  });

  it("that allows ten calls a second is asked more slowly, and everything is read", async () => {
    const items = await soldOutItems(5000);
    let answered: number[] = [];
    let refused = 0;
    const { url } = await startNode(evm, () => {
      answered = answered.filter((time) => time > performance.now() - 400);
      if (answered.length >= 4) return (refused++, { status: 429 });
      answered.push(performance.now());
    });
    const client = createClient({ chain: evm.chain, transport: http(url, { retryCount: 0 }) });
    const results = await openShop(evm, { client }).store.load(items);
    expect(new Set(results.map(({ status }) => status))).toEqual(new Set(["open"]));
    expect(refused).toBeGreaterThan(0);
    expect(refused).toBeLessThan(12);
  });
});
