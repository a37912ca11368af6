import type { RefundItem } from "refundkit/core";
import { parseEther, zeroAddress } from "viem";
import { describe, expect, it } from "vitest";
import { DAY } from "../support/evm";
import { type Quirk, startNode, without } from "../support/evm-node";
import { behave, chainForFile, openShop, PRICE, sellNft, WINDOW } from "../support/evm-shop";

const evm = chainForFile();
const PAYS = { payout: { value: PRICE, symbol: "ETH" } };
const CANNOT_PAY = { reason: "seller-cannot-pay" };

async function sell(name: string, count: number, coin?) {
  const { sale } = await sellNft(evm, name, { coin });
  await sale.write("buyMany", [BigInt(count - 1)], { from: evm.buyer, value: coin ? 0n : BigInt(count - 1) * PRICE });
  return { sale, items: Array.from({ length: count }, (_, index) => sale.item(index + 1)) };
}

/** Reads the items, as the store does first. `tryAll` gives their trials, and the calls that those alone took. */
async function openPage(items: RefundItem[], account: string | null, quirk?: Quirk) {
  const { client, traffic } = await startNode(evm, quirk);
  const { source } = openShop(evm, { client, account: null });
  await source.read(items, { account });
  return async function tryAll(offer = {}) {
    traffic.calls.length = 0;
    const trials = await source.dryRun(
      items.map((item) => ({ item, ...offer })),
      { account },
    );
    return { trials, calls: traffic.calls.length };
  };
}

it("tries 24 owned items in one call, each against the whole escrow", async () => {
  const { sale, items } = await sell("TimedNft", 24);
  await evm.test.setBalance({ address: sale.address, value: PRICE });
  const tryAll = await openPage(items, evm.buyer);
  expect(await tryAll()).toMatchObject({ trials: items.map(() => ({ holder: PAYS })), calls: 1 });
});

it("tries a screen of resales in one call, for each holder and for the next owner", async () => {
  const { sale, items } = await sell("TimedNft", 24);
  await sale.write("transferFrom", [evm.buyer, evm.other, 2n], { from: evm.buyer });
  const trials = items.map(() => ({ holder: PAYS, nextOwner: PAYS }));
  expect(await (await openPage(items, null))({ sale: "resale" })).toMatchObject({ trials, calls: 1 });
});

it("goes on where a node's gas runs out", async () => {
  const { items } = await sell("TimedNft", 24);
  const tryAll = await openPage(items, evm.buyer, ({ method, params: [message, ...rest] }, forward) =>
    message?.to ? forward({ method, params: [{ ...message, gas: "0x4c4b40" }, ...rest] }) : undefined,
  );
  const { trials, calls } = await tryAll();
  expect(trials).toMatchObject(items.map(() => ({ holder: PAYS })));
  expect([2, 3, 4]).toContain(calls);
});

it("asks in parts where a node limits the size of a request", async () => {
  const { items } = await sell("TimedNft", 24);
  const tryAll = await openPage(items, evm.buyer, ({ params }) =>
    JSON.stringify(params).length > 25_000 && params[2] ? { status: 413 } : undefined,
  );
  const { trials, calls } = await tryAll();
  expect(trials).toMatchObject(items.map(() => ({ holder: PAYS })));
  expect([3, 4, 5, 6]).toContain(calls);
});

it("leaves most cards unchecked, and cheap, on a node with no state overrides", async () => {
  const { items } = await sell("TimedNft", 24);
  const tryAll = await openPage(items, null, (call, forward) =>
    call.params[2] ? forward({ ...call, params: call.params.slice(0, 2) }) : without("eth_simulateV1")(call, forward),
  );
  const { trials, calls } = await tryAll({ sale: "resale" });
  expect(trials).toEqual([{ holder: { payout: null } }, ...Array(23).fill({})]);
  expect(calls).toBeLessThanOrEqual(12);
});

it("learns an unnamed coin once, which then names the quote", async () => {
  const { items } = await sell("TrickyNft", 12, await evm.deploy("Coin", ["USDC", 6]));
  const tryAll = await openPage(items, null);
  const amount = { value: PRICE, symbol: "USDC" };
  const trials = items.map(() => ({ holder: { payout: amount, quoted: amount } }));
  expect(await tryAll()).toMatchObject({ trials, calls: expect.toSatisfy((calls) => calls <= 10) });
  expect(await tryAll()).toMatchObject({ trials, calls: 1 });
});

describe.for([
  { node: "with eth_simulateV1", quirk: undefined },
  { node: "without it", quirk: without("eth_simulateV1") },
])("on a node $node", ({ quirk }) => {
  it("24 items blocked for one cause cost little, and one call to try again", async () => {
    const { sale, items } = await sell("TimedNft", 24);
    await sale.write("withdraw");
    const tryAll = await openPage(items, evm.buyer, quirk);
    const blocked = await tryAll();
    expect(blocked.trials).toMatchObject(items.map(() => ({ holder: CANNOT_PAY })));
    expect(blocked.calls).toBeLessThanOrEqual(10);
    expect(await tryAll({ quick: true })).toEqual({ trials: items.map(() => ({})), calls: 1 });
    await evm.test.setBalance({ address: sale.address, value: PRICE });
    expect(await tryAll({ quick: true })).toMatchObject({ trials: items.map(() => ({ holder: PAYS })), calls: 1 });
  });

  it("a right that ends with a resale shows in the next owner's trial", async () => {
    const { sale, items } = await sell("TrickyNft", 12);
    await behave(sale, "OnlyForTheBuyer");
    const { trials, calls } = await (await openPage(items, evm.other, quirk))({ sale: "resale" });
    expect(trials).toMatchObject(items.map(() => ({ holder: PAYS, nextOwner: { reason: "not-eligible" } })));
    expect(calls).toBeLessThanOrEqual(10);
  });

  it("a return that pays nothing does so for the next owner too", async () => {
    const { sale, item } = await sellNft(evm, "TrickyNft");
    await behave(sale, "PaysNothing");
    const { trials } = await (await openPage([item], null, quirk))();
    expect(trials).toMatchObject([{ holder: CANNOT_PAY, nextOwner: CANNOT_PAY }]);
  });

  it("a contract that refuses the probe is not held to that", async () => {
    const { items } = await sell("MindsProbes", 2);
    const { trials } = await (await openPage(items, null, quirk))({ sale: "resale" });
    const trial = quirk ? { holder: { payout: null } } : { holder: PAYS, nextOwner: PAYS };
    expect(trials).toMatchObject([trial, trial]);
    expect(JSON.stringify(trials, (_, value) => (typeof value === "bigint" ? 0 : value))).not.toContain("reason");
  });
});

it("gives a reason only to the items that have it", async () => {
  const { sale, items } = await sell("MindsProbes", 4);
  for (const id of [1n, 2n, 4n]) await sale.write("bar", [id]);
  const { trials } = await (await openPage(items, evm.buyer))();
  const barred = { holder: { reason: "not-eligible" } };
  expect(trials).toMatchObject([barred, barred, { holder: PAYS }, barred]);
});

it("shares the thorough dry run among returns that pay nothing", async () => {
  const { sale, items } = await sell("TrickyNft", 12);
  await behave(sale, "PaysNothing");
  const { trials, calls } = await (await openPage(items, null))();
  expect(trials).toMatchObject(items.map(() => ({ holder: CANNOT_PAY, nextOwner: CANNOT_PAY })));
  expect(calls).toBeLessThanOrEqual(14);
});

it("draws nothing from a trial transfer that fails", async () => {
  const { item } = await sellNft(evm, "BoundNft");
  const { trials, calls } = await (await openPage([item], null))({ sale: "resale" });
  expect(Object.keys(trials[0]!)).toEqual(["holder"]);
  expect(calls).toBe(1);
});

describe("a mint page", () => {
  const trialOf = async (item: RefundItem, quirk?: Quirk) => (await (await openPage([item], null, quirk))()).trials[0];

  it("tries a token that was sold lately, passing over one that is no longer refundable", async () => {
    const sale = await evm.deploy("TrickyNft", [zeroAddress, PRICE, WINDOW]);
    expect(await trialOf(sale.item())).toEqual({});
    await evm.buy(sale);
    await evm.travel(15 * DAY);
    await evm.buy(sale);
    await evm.buy(sale);
    await sale.write("use", [3n], { from: evm.buyer });
    expect(await trialOf(sale.item())).toMatchObject({ holder: PAYS });
    await sale.write("withdraw");
    expect(await trialOf(sale.item())).toMatchObject({ holder: CANNOT_PAY, nextOwner: CANNOT_PAY });
  });

  it("tries the first token where the node serves no logs", async () => {
    const { sale } = await sellNft(evm, "TimedNft");
    expect(await trialOf(sale.item(), without("eth_getLogs"))).toMatchObject({ holder: PAYS });
  });

  it("of a fungible token tries a recent buyer's quantity", async () => {
    const token = await evm.deploy("TimedToken", [zeroAddress, PRICE, WINDOW]);
    await token.write("buy", [parseEther("2")], { from: evm.buyer, value: 2n * PRICE });
    const payout = { value: 2n * PRICE, quantity: { value: parseEther("2") } };
    expect(await trialOf(token.item())).toMatchObject({ holder: { payout } });
    await token.write("withdraw");
    expect(await trialOf(token.item())).toMatchObject({ holder: CANNOT_PAY });
  });
});
