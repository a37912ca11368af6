import { createRefundStore, type RefundItem } from "refundkit/core";
import { evmSource } from "refundkit/evm";
import { toHex } from "viem";
import { describe, expect, it } from "vitest";
import type { TestContract } from "../support/evm";
import { holdUntil, type Quirk, type RpcCall, startNode, without } from "../support/evm-node";
import { chainForFile, openShop, PRICE, sellNft } from "../support/evm-shop";
import { chained, logsLimitedTo, when } from "../support/proxy-faults";
import { backSale, sellUnlockKey } from "../support/shapes";

const evm = chainForFile();
const FAR = 10n ** 30n;
const idsOf = (items: RefundItem[]) => items.map(({ tokenId }) => tokenId);

async function openThrough(quirk?: Quirk) {
  const node = await startNode(evm, quirk);
  const count = (method: string) => node.traffic.calls.filter((call) => call.method === method).length;
  return { ...openShop(evm, { client: node.client }), calls: node.traffic.calls, count };
}

async function mint(nft: TestContract, first: bigint, count = 1n, to = evm.buyer) {
  await nft.write("mint", [to, first, count]);
}

/** Anvil's few blocks, as the start of a chain of 100 million on which nothing has happened since. */
const longChain: Quirk = ({ method, params }, forward) => {
  if (method === "eth_blockNumber") return { result: toHex(100_000_000) };
  if (method === "eth_getLogs") return Number(params[0].fromBlock) > 1e6 ? { result: [] } : undefined;
  return Number(params[1]) > 1e6 ? forward({ method, params: params.with(1, "latest") }) : undefined;
};

describe("findItems", () => {
  it("finds every kind of holding, whatever its state, and nothing of another's", async () => {
    const { sale } = await sellNft(evm, "TimedNft");
    await evm.buy(sale, evm.other);
    await evm.buy(sale);
    const [listed, edition, token, unheld] = [
      await evm.deploy("ListedNft"),
      await evm.deploy("BareEdition"),
      await evm.deploy("BareToken"),
      await evm.deploy("BareToken"),
    ];
    await listed.write("mint", [evm.buyer, FAR]);
    for (const id of [2n, FAR, FAR + 1n]) await edition.write("mint", [evm.buyer, id, 5n]);
    await edition.write("safeTransferFrom", [evm.buyer, evm.other, FAR + 1n, 5n, "0x"], { from: evm.buyer });
    await token.write("mint", [evm.buyer, 5n]);

    const collections = [sale, listed, edition, token, unheld, sale].map((each) => each.item());
    expect(await openShop(evm).store.findItems(collections)).toEqual({
      complete: true,
      items: [
        { ...sale.item(1n), name: "Dune #1" },
        { ...sale.item(3n), name: "Dune #3" },
        { ...listed.item(FAR), name: `Moss #${FAR}` },
        edition.item(2n),
        edition.item(FAR),
        { ...token.item(), name: "Bare" },
      ],
    });
  });

  it("finds an Unlock key that has expired, and a place in a crowdfund", async () => {
    const [lock, raise] = [await sellUnlockKey(evm, { duration: 60 }), await backSale(evm, "Presale")];
    await raise.missGoal();
    const collections = [lock.sale.item(), raise.sale.item()];
    const { store } = openShop(evm);
    expect(await store.findItems(collections)).toMatchObject({ complete: true, items: [lock.item, raise.item] });
    expect(await store.findItems(collections, { account: evm.other })).toEqual({ complete: true, items: [] });
  });

  it("takes one round trip where ids count up, and a few more from a node with little gas", async () => {
    const nft = await evm.deploy("AnyIdNft");
    for (const first of [0n, 450n]) await mint(nft, first, 450n);
    const all = { complete: true, items: Array.from({ length: 900 }, (_, id) => nft.item(BigInt(id))) };
    const { store, calls } = await openThrough(holdUntil(3));
    expect(await store.findItems([nft.item()])).toMatchObject(all);
    expect(calls).toHaveLength(3);
    await nft.write("transferFrom", [evm.buyer, evm.other, 0n], { from: evm.buyer });
    all.items.shift();
    expect(await store.findItems([nft.item()])).toMatchObject(all);
    expect(calls).toHaveLength(6);

    const littleGas: Quirk = ({ method, params }, forward) =>
      method === "eth_call"
        ? forward({ method, params: params.with(0, { ...params[0], gas: toHex(3e6) }) })
        : undefined;
    const limited = await openThrough(chained(without("eth_getLogs"), littleGas));
    expect(await limited.store.findItems([nft.item()])).toMatchObject(all);
    expect(await store.findSample(nft.item())).toMatchObject({ item: nft.item(899n), holder: evm.buyer.toLowerCase() });
  });

  it("falls back to logs in the ranges that the node allows, and stops once the balance is met", async () => {
    const nft = await evm.deploy("AnyIdNft");
    await evm.mine(60);
    await mint(nft, 1n);
    await mint(nft, FAR);
    await evm.mine(30);
    const { store, calls, count } = await openThrough(logsLimitedTo(10));
    const seen: unknown[] = [];
    const found = await store.findItems([nft.item()], { onProgress: (items) => seen.push(idsOf(items)) });
    expect([found.complete, seen]).toEqual([true, [[1n], [1n, FAR]]]);
    // The look at the collection, the guess, two ranges of ids, and the one that was logged.
    expect(count("eth_call")).toBe(5);
    const oldest = Number(calls.findLast(({ method }) => method === "eth_getLogs")!.params[0].fromBlock);
    expect(Number(await evm.client.getBlockNumber()) - oldest).toBeLessThan(50);
  });

  it("stops at its budget, says so, and goes on from there to the contract's first block", async () => {
    const edition = await evm.deploy("BareEdition");
    await edition.write("mint", [evm.buyer, FAR, 1n]);
    await evm.mine(300);
    const { store, count } = await openThrough(logsLimitedTo(10));
    const search = () => store.findItems([edition.item()], { budget: 25 });
    expect(await search()).toEqual({ items: [], complete: false });
    expect(count("eth_getLogs")).toBeLessThan(25);

    let found = await search();
    for (let tries = 0; tries < 6 && !found.complete; tries++) found = await search();
    expect(found).toEqual({ items: [edition.item(FAR)], complete: true });
  });

  it("gets further with each call, though its budget is less than a look at the newest blocks takes", async () => {
    const nft = await evm.deploy("AnyIdNft");
    await mint(nft, FAR);
    await evm.mine(200);
    const { store } = await openThrough(logsLimitedTo(10));
    let found;
    for (let call = 0; call < 25 && !found?.complete; call++)
      found = await store.findItems([nft.item()], { budget: 12 });
    expect([found.complete, idsOf(found.items)]).toEqual([true, [FAR]]);
  });

  it("finds all of a large batch, whose last owners cost much gas to read", async () => {
    const nft = await evm.deploy("BatchNft");
    await nft.write("mint", [evm.buyer, 300n]);
    const { complete, items } = await openShop(evm).store.findItems([nft.item()]);
    expect([complete, items.length]).toEqual([true, 300]);
  });

  it("asks only once whether each contract is newer than the blocks that are left", async () => {
    const editions = [await evm.deploy("BareEdition")];
    await evm.mine(30);
    while (editions.length < 6) editions.unshift(await evm.deploy("BareEdition"));
    const { store, count } = await openThrough(logsLimitedTo(1));
    expect(await store.findItems(editions.map((each) => each.item()))).toEqual({ items: [], complete: true });
    // Two for each contract, and one more for the oldest at each look.
    expect(count("eth_getTransactionCount")).toBeLessThanOrEqual(2 * editions.length + 6);
  });

  it("searches a chain of 100 million blocks newest first, within its budget", async () => {
    const edition = await evm.deploy("BareEdition");
    await edition.write("mint", [evm.buyer, 7n, 1n]);
    const { store, calls } = await openThrough(chained(logsLimitedTo(10_000), longChain));
    expect(await store.findItems([edition.item()], { budget: 40 })).toEqual({
      items: [edition.item(7n)],
      complete: false,
    });
    expect(calls.length).toBeLessThanOrEqual(45);
    expect(Number(calls.find(({ method }) => method === "eth_getLogs")!.params[0].toBlock)).toBe(100_000_000);
    expect(await store.findItems([{ ...edition.item(), fromBlock: 99_950_000n }])).toMatchObject({ complete: true });
  });

  it("reads limited ranges several at once, and leaves no block out where one is refused", async () => {
    const edition = await evm.deploy("BareEdition");
    const isOlder = ({ method, params }: RpcCall) =>
      method === "eth_getLogs" && Number(params[0].toBlock) <= 99_920_000;
    const read: number[][] = [];
    const { store } = await openThrough(
      chained(
        logsLimitedTo(10_000),
        when(({ params }) => Number(params[0]?.fromBlock) === 99_890_001, logsLimitedTo(500)),
        when(isOlder, holdUntil(4)),
        when(isOlder, ({ params: [range] }) => void read.push([Number(range.fromBlock), Number(range.toBlock)])),
        longChain,
      ),
    );
    expect(await store.findItems([{ ...edition.item(), fromBlock: 99_800_001 }])).toMatchObject({ complete: true });
    read.sort(([a], [b]) => a! - b!);
    expect([99_800_001, ...read.map(([, to]) => to! + 1)]).toEqual([...read.map(([from]) => from), 99_920_001]);
  });

  it("follows purchases and transfers, and looks again in three calls when nothing has changed", async () => {
    const { sale } = await sellNft(evm, "TimedNft");
    const { store, calls } = await openThrough();
    const held = async () => idsOf((await store.findItems([sale.item()])).items);
    expect(await held()).toEqual([1n]);
    await sale.write("buy", [], { from: evm.buyer, value: PRICE });
    await sale.write("transferFrom", [evm.buyer, evm.other, 1n], { from: evm.buyer });
    expect(await held()).toEqual([2n]);
    calls.length = 0;
    expect([await held(), calls.length]).toEqual([[2n], 3]);
  });

  it("goes by the balance of the block that it searched, where the node's answers come from two", async () => {
    const nft = await evm.deploy("AnyIdNft");
    for (const id of [1n, FAR]) await mint(nft, id);
    const earlier = toHex(await evm.client.getBlockNumber());
    await nft.write("transferFrom", [evm.buyer, evm.other, 1n], { from: evm.buyer });
    const { store } = await openThrough(({ method }) =>
      method === "eth_blockNumber" ? { result: earlier } : undefined,
    );
    expect(idsOf((await store.findItems([nft.item()])).items)).toEqual([1n, FAR]);
  });

  it("lets a bad collection fail alone, and never gives an outage as an empty list", async () => {
    const { sale, item } = await sellNft(evm, "TimedNft");
    const nothing = { chainId: evm.chain.id, contract: evm.other };
    expect(await openShop(evm).store.findItems([nothing, sale.item()])).toMatchObject({
      items: [item],
      complete: false,
      errors: [{ collection: nothing, error: { code: "no-contract" } }],
    });
    const { store } = await openThrough(() => ({ status: 502 }));
    await expect(store.findItems([sale.item()])).rejects.toMatchObject({ code: "unreachable" });
  });

  it("refuses bad input before it asks the node", async () => {
    const { store, calls } = await openThrough();
    const one = { chainId: evm.chain.id, contract: evm.other };
    const codeOf = (...args: Parameters<typeof store.findItems>) => store.findItems(...args).catch(({ code }) => code);
    expect(await codeOf(Array(101).fill(one))).toBe("limit-exceeded");
    expect(await codeOf([{ ...one, contract: "0x12" }])).toBe("invalid-item");
    expect(await codeOf([{ ...one, fromBlock: -1 }])).toBe("invalid-item");
    expect(await codeOf([{ ...one, chainId: 5 }])).toBe("unknown-chain");
    expect(await codeOf([one], { budget: 0 })).toBe("invalid-option");
    expect(await store.findItems([])).toEqual({ items: [], complete: true });
    await expect(openShop(evm, { account: null }).store.findItems([one])).rejects.toMatchObject({ code: "no-account" });
    expect(calls).toEqual([]);
  });

  it("takes a host's own function in place of the search", async () => {
    const { sale, item } = await sellNft(evm, "TimedNft");
    const findItems = async () => ({ items: [item, { ...item, tokenId: "0x1" }], complete: true });
    const source = { ...evmSource({ clients: [evm.client] }), findItems };
    const store = createRefundStore({ source, account: evm.buyer, storage: null });
    expect(idsOf((await store.findItems([sale.item()])).items)).toEqual(["0x1"]);
    store.destroy();
  });
});
