import { type Address, concat, encodeFunctionData, parseEther, type TransactionReceipt } from "viem";
import { describe, expect, it } from "vitest";
import type { TestContract } from "../support/evm";
import { type Quirk, startNode, without } from "../support/evm-node";
import { chainForFile, openShop } from "../support/evm-shop";
import { pruned } from "../support/proxy-faults";

const evm = chainForFile();
const PRICE = parseEther("0.01");
const PAYS = ["ether", "coin", "treasury", "credit"] as const;
const UNCONFIRMED = { code: "unconfirmed" };
const noTraces = without("debug_traceTransaction");
const noTracedLogs: Quirk = ({ method, params }, forward) =>
  method === "debug_traceTransaction" ? forward({ method, params: [params[0], { tracer: "callTracer" }] }) : undefined;

const data = ({ abi }: TestContract, functionName: string, ...args: unknown[]) =>
  encodeFunctionData({ abi, functionName, args });
const batch = (wallet: TestContract, target: TestContract, ...calls: string[]) =>
  wallet.write("executeAll", [calls.map(() => target.address), calls]);
const open = async (quirk?: Quirk) =>
  openShop(evm, { account: null, client: (await startNode(evm, quirk)).client }).store;
const verify = async (contract: TestContract, { transactionHash }: TransactionReceipt, quirk?: Quirk) =>
  (await open(quirk)).verifyReturn({ ...contract.item(), transaction: transactionHash });
const find = async (contract: TestContract, account: Address, quirk?: Quirk) =>
  (await open(quirk)).findReturns([contract.item()], { account });
const returnOf = (sale: TestContract, account: Address, ids: bigint[], value = PRICE * BigInt(ids.length)) => ({
  account: account.toLowerCase(),
  lines: ids.map((id) => ({ item: sale.item(id) })),
  paid: { value },
});

async function sell(holder: Address, pays: (typeof PAYS)[number], hasEvent = true) {
  const [coin, forwarder] = [await evm.deploy("RoutedCoin"), await evm.deploy("PlainForwarder")];
  const sale = await evm.deploy("ManyRoutesNft", [PAYS.indexOf(pays), hasEvent, coin.address, forwarder.address]);
  await sale.write("mint", [holder, 2n], { value: 2n * PRICE });
  await coin.write("mint", [pays === "treasury" ? evm.seller : sale.address, 2n * PRICE]);
  await coin.write("approve", [sale.address, 2n * PRICE]);
  const forward = (call: string) => forwarder.write("forward", [holder, sale.address, call], { from: evm.other });
  return { sale, forward };
}

async function expectUnknown(sale: TestContract, receipt: TransactionReceipt, account: Address, quirk?: Quirk) {
  await expect(verify(sale, receipt, quirk)).rejects.toMatchObject(UNCONFIRMED);
  expect(await find(sale, account, quirk)).toMatchObject({ returns: [], complete: false });
}

describe("what a smart account was paid", () => {
  it.each(["coin", "treasury"] as const)("leaves out a buy-back in the same batch (%s)", async (pays) => {
    const wallet = await evm.deploy("SmartAccount");
    const { sale } = await sell(wallet.address, pays);
    const receipt = await batch(wallet, sale, data(sale, "refund", 1n), data(sale, "sellBack", 2n));
    expect(await verify(sale, receipt)).toMatchObject(returnOf(sale, wallet.address, [1n]));
    for (const quirk of [noTraces, noTracedLogs]) await expectUnknown(sale, receipt, wallet.address, quirk);
  });

  it("leaves out a buy-back made from within the refund", async () => {
    const wallet = await evm.deploy("ReenteringAccount");
    const { sale } = await sell(wallet.address, "ether");
    const receipt = await wallet.write("giveBack", [sale.address, 1n]);
    for (const quirk of [undefined, noTracedLogs]) {
      expect(await verify(sale, receipt, quirk)).toMatchObject(returnOf(sale, wallet.address, [1n]));
    }
  });

  it("leaves it out of an EIP-7702 account's own transaction too", async () => {
    const [from, code] = [evm.accounts[5], await evm.deploy("ReenteringAccount")];
    await evm.test.setCode({ address: from, bytecode: concat(["0xef0100", code.address]) });
    const { sale } = await sell(from, "ether");
    const receipt = await sale.write("refund", [1n], { from });
    expect(await verify(sale, receipt)).toMatchObject(returnOf(sale, from, [1n]));
    await expectUnknown(sale, receipt, from, noTraces);
  });

  it.each(["none", "earlier", "in the batch"])(
    "counts a batch's withdrawal only with no other credit (%s)",
    async (other) => {
      const wallet = await evm.deploy("SmartAccount");
      const { sale } = await sell(wallet.address, "credit");
      const calls = [data(sale, "refund", 1n), data(sale, "withdraw")];
      if (other === "earlier") await batch(wallet, sale, data(sale, "sellBack", 2n));
      if (other === "in the batch") calls.unshift(data(sale, "sellBack", 2n));
      const { lines, paid } = (await verify(sale, await batch(wallet, sale, ...calls)))!;
      expect(lines).toMatchObject([{ item: sale.item(1n) }]);
      expect(paid?.value).toBe(other === "none" ? PRICE : undefined);
    },
  );

  it("counts what came from the seller's treasury", async () => {
    const wallet = await evm.deploy("SmartAccount");
    const { sale } = await sell(wallet.address, "treasury");
    const receipt = await batch(wallet, sale, data(sale, "refund", 1n));
    for (const quirk of [undefined, noTraces]) {
      expect(await verify(sale, receipt, quirk)).toMatchObject(returnOf(sale, wallet.address, [1n]));
    }
  });

  it("joins a credit to its withdrawal", async () => {
    const wallet = await evm.deploy("SmartAccount");
    const { sale } = await sell(wallet.address, "credit");
    const asked = await batch(wallet, sale, data(sale, "refund", 1n));
    const claimed = await batch(wallet, sale, data(sale, "withdraw"));
    await evm.mine(3);
    await expect(verify(sale, claimed, pruned(2))).rejects.toMatchObject(UNCONFIRMED);
    const { id, paid } = (await verify(sale, asked))!;
    expect(paid).toBeUndefined();
    for (const quirk of [undefined, noTraces]) {
      expect(await verify(sale, claimed, quirk)).toMatchObject({ id, ...returnOf(sale, wallet.address, [1n]) });
    }
  });

  it.each(["before", "after"])("gives no sum for a withdrawal that also collects a sale made %s", async (when) => {
    const { sale } = await sell(evm.buyer, "credit");
    const send = (name: string, ...args: unknown[]) => sale.write(name, args, { from: evm.buyer });
    if (when === "before") await send("sellBack", 2n);
    await send("refund", 1n);
    if (when === "after") await send("sellBack", 2n);
    const { lines, paid } = (await verify(sale, await send("withdraw")))!;
    expect([lines.length, paid]).toEqual([1, undefined]);
  });

  it("adds up two refunds that are alike", async () => {
    const [wallet, edition] = [await evm.deploy("SmartAccount"), await evm.deploy("FinalEdition", [PRICE, 1_000n])];
    await wallet.write("execute", [edition.address, 2n * PRICE, data(edition, "buy", 1n, 2n)], { value: 2n * PRICE });
    const refund = data(edition, "refund", 1n, 1n);
    expect(await verify(edition, await batch(wallet, edition, refund, refund))).toMatchObject({
      lines: [{ quantity: 2n }],
      paid: { value: 2n * PRICE },
    });
  });
});

describe("whose return it is", () => {
  it.each(["multicall", "forwarder"])("is the holder's through a %s", async (route) => {
    const { sale, forward } = await sell(evm.buyer, "ether");
    const refunds = [data(sale, "refund", 1n), data(sale, "refund", 2n)];
    const isBatch = route === "multicall";
    const receipt = await (isBatch ? sale.write("multicall", [refunds], { from: evm.buyer }) : forward(refunds[0]));
    const returned = returnOf(sale, evm.buyer, isBatch ? [1n, 2n] : [1n]);
    for (const quirk of [undefined, noTraces]) {
      expect(await verify(sale, receipt, quirk)).toMatchObject(returned);
      expect(await find(sale, evm.buyer, quirk)).toMatchObject({ returns: [returned], complete: true });
    }
    await evm.mine(3);
    await expectUnknown(sale, receipt, evm.buyer, pruned(2));
  });

  it("is the holder's when a forwarder brings the claim too", async () => {
    const { sale, forward } = await sell(evm.buyer, "credit");
    await forward(data(sale, "refund", 1n));
    expect(await verify(sale, await forward(data(sale, "withdraw")))).toMatchObject(returnOf(sale, evm.buyer, [1n]));
  });

  it("is the holder's, and not the payee's", async () => {
    const { sale } = await sell(evm.buyer, "ether");
    const receipt = await sale.write("refund", [evm.other, 1n], { from: evm.buyer });
    for (const quirk of [undefined, noTraces]) {
      expect(await verify(sale, receipt, quirk)).toMatchObject(returnOf(sale, evm.buyer, [1n], 0n));
      expect(await find(sale, evm.other, quirk)).toEqual({ returns: [], complete: true });
    }
  });

  it("is unknown where the call took the item of someone whom it does not name", async () => {
    const { sale } = await sell(evm.buyer, "ether");
    await expectUnknown(sale, await sale.write("refund", [1n]), evm.buyer);
  });
});

describe("with no traces", () => {
  it("proves a smart account's call that has no arguments", async () => {
    const [wallet, fund] = [await evm.deploy("SmartAccount"), await evm.deploy("SilentFund")];
    await fund.write("back", [wallet.address], { value: PRICE });
    const receipt = await batch(wallet, fund, data(fund, "claimRefund"));
    expect(await verify(fund, receipt, noTraces)).toMatchObject({ account: wallet.address, paid: { value: PRICE } });
    await evm.mine(3);
    await expect(verify(fund, receipt, pruned(2))).rejects.toMatchObject(UNCONFIRMED);
  });

  it.each(["ether", "treasury", "credit"] as const)("does not deny a return that left no sign (%s)", async (pays) => {
    const wallet = await evm.deploy("OwnMethodAccount");
    const { sale } = await sell(wallet.address, pays, false);
    const receipt = await wallet.write("giveBack", [sale.address, 1n]);
    await evm.mine(3);
    for (const quirk of [pruned(2), noTraces]) await expectUnknown(sale, receipt, wallet.address, quirk);
    expect(await verify(sale, receipt)).toMatchObject({ lines: [{ item: sale.item(1n) }] });
  });
});
