import { concat, encodeFunctionData, keccak256, parseEther } from "viem";
import { describe, expect, it } from "vitest";
import { DAY, type TestContract } from "../support/evm";
import { type Quirk, type RpcAnswer, startNode, without } from "../support/evm-node";
import { behave, chainForFile, openShop, PRICE, sellNft, WINDOW } from "../support/evm-shop";
import { logsLimitedTo, pruned } from "../support/proxy-faults";
import { backSale, SHAPE_PRICE, sellShape, sellUnlockKey, sellWithDesk } from "../support/shapes";
import { callAs } from "../support/wallet-accounts";

const evm = chainForFile();
const noTraces = without("debug_traceTransaction");
const UNCONFIRMED = { code: "unconfirmed" };
const send = async (contract: TestContract, name: string, ...args: unknown[]) =>
  (await contract.write(name, args, { from: evm.buyer })).transactionHash;
const open = async (quirk?: Quirk, options = {}) =>
  openShop(evm, { ...options, client: (await startNode(evm, quirk)).client }).store;
const verify = async (contract: TestContract, transaction: string, quirk?: Quirk, options = {}) =>
  (await open(quirk, { account: null, ...options })).verifyReturn({ ...contract.item(), transaction });

describe("verifyReturn", () => {
  it("tells who returned what, what was paid and when, under one id, and when it is final", async () => {
    const { sale, item } = await sellNft(evm, "TimedNft");
    const receipt = await sale.write("refund", [1n], { from: evm.buyer });
    const transaction = receipt.transactionHash;
    const found = await verify(sale, transaction);
    expect(found).toMatchObject({
      account: evm.buyer.toLowerCase(),
      transaction,
      lines: [{ item }],
      paid: { value: PRICE, symbol: "ETH" },
      fee: { value: receipt.gasUsed * receipt.effectiveGasPrice },
      endedAt: (await evm.now()) * 1000,
      final: false,
      state: { status: "pending", step: "completed" },
      explorerUrl: `https://explorer.test/tx/${transaction}`,
    });
    await evm.mine(70);
    const shouted = ` 0x${transaction.slice(2).toUpperCase()} `;
    expect(await verify(sale, shouted)).toMatchObject({ id: found!.id, final: true });

    const unpriced = await verify(sale, transaction, pruned(4));
    expect([unpriced!.lines, unpriced!.paid]).toEqual([found!.lines, undefined]);
  });

  it.each([undefined, noTraces])("says no to a sale, a gift, a burn and an event that lies (%#)", async (quirk) => {
    const { sale } = await sellNft(evm, "LookalikeNft");
    await sale.write("buyMany", [3n], { from: evm.buyer, value: 3n * PRICE });
    const other = await sellNft(evm, "TimedNft");
    const gift = encodeFunctionData({ abi: sale.abi, functionName: "transferFrom", args: [evm.buyer, evm.other, 3n] });
    const padding = encodeFunctionData({ abi: sale.abi, functionName: "refund", args: [3n] });
    const wallet = evm.wallet(evm.buyer);
    const hashes = [
      await send(sale, "sellBack", 1n),
      await send(sale, "burnAndBoast", 2n),
      await wallet.sendTransaction({ to: sale.address, data: concat([gift, sale.address, padding]) }),
      await send(sale, "boast", 4n),
      await wallet.sendTransaction({ to: sale.address, data: padding, gas: 200_000n }),
      await send(other.sale, "refund", 1n),
    ];
    for (const hash of hashes) expect(await verify(sale, hash, quirk)).toBeNull();
    expect(await (await open(quirk)).findReturns([sale.item()])).toEqual({ returns: [], complete: true });
  });

  it("gives a return to whoever made the call, and not to the one who sold to them", async () => {
    const [{ sale }, flipper] = [await sellNft(evm, "TimedNft"), await evm.deploy("Flipper")];
    await send(sale, "approve", flipper.address, 1n);
    const transaction = await send(flipper, "buyAndReturn", sale.address, 1n);
    expect(await verify(sale, transaction)).toMatchObject({ account: flipper.address.toLowerCase() });
    await expect(verify(sale, transaction, noTraces)).rejects.toMatchObject({ code: "unconfirmed" });
    const store = await open(noTraces);
    expect(await store.verifyReturn({ ...sale.item(), transaction, account: evm.buyer })).toBeNull();
  });

  it("tells a call that did nothing from one that took the item and paid nothing", async () => {
    const pretender = (await sellNft(evm, "PretendingNft")).sale;
    expect(await verify(pretender, await send(pretender, "refund", 1n))).toBeNull();
    const { sale } = await sellNft(evm, "TrickyNft");
    await behave(sale, "SkipsInSilence");
    expect(await verify(sale, await send(sale, "refund", 1n))).toBeNull();
    await behave(sale, "PaysNothing");
    expect(await verify(sale, await send(sale, "refund", 1n))).toMatchObject({
      paid: { value: 0n },
      state: { status: "rejected", reason: "not-paid" },
    });
  });

  it("throws for what is pending, unknown, malformed or out of reach", async () => {
    const { sale } = await sellNft(evm, "TimedNft");
    await evm.test.setAutomine(false);
    const { address, abi } = sale;
    const pending = await evm.wallet(evm.buyer).writeContract({ address, abi, functionName: "refund", args: [1n] });
    const codeOf = (hash: string, quirk?: Quirk) => verify(sale, hash, quirk).catch(({ code }) => code);
    const codes = [await codeOf(pending), await codeOf(keccak256("0x")), await codeOf("0x12")];
    await evm.mine();
    await evm.test.setAutomine(true);
    expect(codes).toEqual(["unconfirmed", "unconfirmed", "invalid-option"]);
    expect(await codeOf(pending, () => ({ status: 502 }))).toBe("unreachable");
  });

  it("verifies a smart account's return, and not its failed one", async () => {
    const [{ sale }, account] = [await sellNft(evm, "TimedNft"), await evm.deploy("SafeAccount")];
    await callAs(account, sale, "buy", [], PRICE);
    const execute = (id: bigint) => {
      const data = encodeFunctionData({ abi: sale.abi, functionName: "refund", args: [id] });
      return send(account, "execTransaction", keccak256(data), sale.address, data);
    };
    expect(await verify(sale, await execute(1n))).toBeNull();
    expect(await verify(sale, await execute(1n), noTraces)).toBeNull();
    const found = await verify(sale, await execute(2n));
    expect(found).toMatchObject({ account: account.address, lines: [{ item: sale.item(2n) }], paid: { value: PRICE } });
    expect(found!.fee).toBeUndefined();
    expect(await verify(sale, found!.transaction, noTraces)).toEqual(found);
    // With no replay either, nothing proves the call.
    for (const quirk of [without("debug_traceTransaction", "eth_simulateV1"), pruned(1)]) {
      await expect(verify(sale, found!.transaction, quirk)).rejects.toMatchObject(UNCONFIRMED);
    }
  });

  it.each([
    ["BuyBackNft", true],
    ["LookalikeNft", false],
    ["EventlessBuyBackNft", false],
  ])("with no traces, never takes a buy-back by %s for a refund", async (name, isRefundProvable) => {
    const { sale } = await sellNft(evm, name);
    const [account, liar] = [await evm.deploy("SmartAccount"), await evm.deploy("DisobedientAccount")];
    await callAs(account, sale, "buyMany", [2n], 2n * PRICE);
    await send(sale, "transferFrom", evm.buyer, liar.address, 1n);
    const data = (functionName: string, id: bigint) => encodeFunctionData({ abi: sale.abi, functionName, args: [id] });

    for (const buyBack of [
      await send(account, "execute", sale.address, 0n, concat([data("sellBack", 2n), data("refund", 2n)])),
      await send(liar, "execute", sale.address, 0n, data("refund", 1n)),
    ]) {
      expect(await verify(sale, buyBack)).toBeNull();
      await expect(verify(sale, buyBack, noTraces)).rejects.toMatchObject(UNCONFIRMED);
    }
    const refunded = await send(account, "execute", sale.address, 0n, data("refund", 3n));
    expect(await verify(sale, refunded, noTraces).catch((error) => error)).toMatchObject(
      isRefundProvable ? { account: account.address, paid: { value: PRICE } } : UNCONFIRMED,
    );
  });

  it("with no traces, proves a refund that has no event, and a batch that approves a refund at another address", async () => {
    const [{ sale }, account] = [await sellNft(evm, "EventlessNft"), await evm.deploy("SmartAccount")];
    const data = ({ abi }: TestContract, functionName: string, ...args: unknown[]) =>
      encodeFunctionData({ abi, functionName, args });
    await callAs(account, sale, "buy", [], PRICE);
    const refunded = await send(account, "execute", sale.address, 0n, data(sale, "refund", 2n));
    expect(await verify(sale, refunded, noTraces)).toMatchObject({ paid: { value: PRICE } });

    const { token, desk, contracts } = await sellWithDesk(evm, "erc20", { coin: await evm.deploy("BareToken") });
    const quantity = parseEther("2");
    await send(token, "transfer", account.address, quantity);
    const calls = [data(token, "approve", desk.address, quantity), data(desk, "refund", quantity)];
    const batch = await send(account, "executeAll", [token.address, desk.address], calls);
    expect(await verify(token, batch, noTraces, { contracts })).toMatchObject({
      lines: [{ quantity }],
      paid: { value: 2n * SHAPE_PRICE },
    });
  });

  it("gives the holder a return that an approved account made with refundFrom", async () => {
    const [{ sale, item }, relay] = [await sellNft(evm, "BuyBackNft"), await evm.deploy("SmartAccount")];
    await send(sale, "approve", relay.address, 1n);
    const data = encodeFunctionData({ abi: sale.abi, functionName: "refundFrom", args: [evm.buyer, 1n] });
    const { transactionHash } = await relay.write("execute", [sale.address, 0n, data]);
    for (const quirk of [undefined, noTraces]) {
      const returned = { account: evm.buyer.toLowerCase(), lines: [{ item }], paid: { value: PRICE } };
      expect(await verify(sale, transactionHash, quirk)).toMatchObject(returned);
    }
  });

  it("verifies a refund that logs no transfer, and does not deny it once the state is gone", async () => {
    const { sale, item } = await sellNft(evm, "UnloggedNft");
    const transaction = await send(sale, "refund", 1n);
    expect(await verify(sale, transaction)).toMatchObject({ lines: [{ item }], paid: { value: PRICE } });
    await evm.mine(5);
    await expect(verify(sale, transaction, pruned(4))).rejects.toMatchObject(UNCONFIRMED);
    expect(await (await open(pruned(4))).findReturns([sale.item()])).toMatchObject({ returns: [], complete: false });
  });

  it("goes by the chain's time only where there is no finalized block", async () => {
    const { sale } = await sellNft(evm, "TimedNft");
    const transaction = await send(sale, "refund", 1n);
    const onFinalized =
      (answer: RpcAnswer): Quirk =>
      ({ params }) =>
        params[0] === "finalized" ? answer : undefined;
    const noTag = onFinalized({ error: { code: -32602, message: "invalid block tag" } });
    const store = await open(noTag);
    expect((await store.findReturns([sale.item()])).returns).toMatchObject([{ final: false }]);
    await evm.travel(31 * 60);
    expect((await store.findReturns([sale.item()])).returns).toMatchObject([{ final: true }]);
    expect(await verify(sale, transaction, noTag)).toMatchObject({ final: true });
    expect(await verify(sale, transaction)).toMatchObject({ final: false });
    await expect(verify(sale, transaction, onFinalized({ status: 502 }))).rejects.toMatchObject({
      code: "unreachable",
    });
  });

  it("gives quantities, a batch's lines, and the coin that was paid", async () => {
    const edition = await evm.deploy("FinalEdition", [PRICE, 1_000n]);
    for (const id of [1n, 2n]) await edition.write("buy", [id, 5n], { from: evm.buyer, value: 5n * PRICE });
    expect(await verify(edition, await send(edition, "refundBatch", [1n, 2n], [2n, 3n]))).toMatchObject({
      lines: [2n, 3n].map((quantity) => ({ item: edition.item(quantity - 1n), quantity, unit: { decimals: 0 } })),
      paid: { value: 5n * PRICE },
    });

    const coin = await evm.deploy("BareToken");
    const { token, desk, contracts } = await sellWithDesk(evm, "erc20", { coin });
    await send(token, "approve", desk.address, parseEther("2"));
    expect(await verify(token, await send(desk, "refund", parseEther("2")), undefined, { contracts })).toMatchObject({
      lines: [{ quantity: parseEther("2"), unit: { decimals: 18, symbol: "BARE" } }],
      paid: { value: 2n * SHAPE_PRICE, currency: `eip155:31337/erc20:${coin.address}` },
    });
  });

  it("verifies and finds returns that take no token", async () => {
    const [lock, raise] = [await sellUnlockKey(evm), await backSale(evm, "Crowdsale")];
    const before = await evm.balance(lock.sale.address);
    const cancelled = await send(lock.sale, "cancelAndRefund", 1n);
    const paid = { value: before - (await evm.balance(lock.sale.address)) };
    expect(await verify(lock.sale, cancelled)).toMatchObject({ lines: [{ item: lock.item }], paid });

    await raise.missGoal();
    const claimed = await send(raise.sale, "claimRefund", evm.buyer);
    expect(await verify(raise.sale, claimed)).toMatchObject({ paid: { value: SHAPE_PRICE } });
    expect(await verify(raise.sale, await send(raise.sale, "claimRefund", evm.buyer))).toBeNull();
    expect(await (await open()).findReturns([lock.sale.item(), raise.sale.item()])).toMatchObject({
      returns: [{ transaction: claimed }, { transaction: cancelled }],
      complete: true,
    });
  });

  it.each([
    ["CreditNft", [WINDOW], "refund", "withdrawPayments"],
    ["RequestNft", [DAY, true], "requestRefund", "claimRefund"],
  ])(
    "counts the two steps of %s once, and as complete only when the money has come",
    async (name, more, ask, claim) => {
      const { sale, item } = await sellShape(evm, name, { more });
      const asked = await verify(sale, await send(sale, ask, 1n));
      expect(asked).toMatchObject({ lines: [{ item }], final: false, state: { step: "waiting" } });
      expect(asked!.paid).toBeUndefined();
      await evm.travel(DAY);
      expect(await verify(sale, await send(sale, claim, name === "CreditNft" ? evm.buyer : 1n))).toMatchObject({
        id: asked!.id,
        lines: [{ item }],
        paid: { value: SHAPE_PRICE },
      });
      const { returns } = await (await open()).findReturns([sale.item()]);
      expect(returns).toMatchObject([{ id: asked!.id, state: { step: "completed" } }]);
    },
  );
});

describe("findReturns", () => {
  it("merges this device's returns with the chain's, newest first and never twice", async () => {
    const { sale, item } = await sellNft(evm, "TimedNft");
    await evm.buy(sale);
    await evm.buy(sale, evm.other);
    await sale.write("refund", [3n], { from: evm.other });
    const elsewhere = await send(sale, "refund", 2n);
    await evm.mine(40);
    const { store } = openShop(evm);
    await store.requestReturn(await store.preview([{ item: { ...item, name: "Mine" } }]), { note: "Too sandy" });

    const paid = { value: PRICE };
    expect(await store.findReturns([sale.item()])).toMatchObject({
      complete: true,
      returns: [
        { id: store.returns()[0]!.id, lines: [{ item: { name: "Mine" } }], paid, agreed: paid, note: "Too sandy" },
        { transaction: elsewhere, lines: [{ item: { name: "Dune #2" } }], paid },
      ],
    });
    const { returns, complete } = await (await open(logsLimitedTo(10))).findReturns([sale.item()]);
    expect([complete, ...returns.map(({ transaction }) => transaction)]).toEqual([
      true,
      store.returns()[0]!.transaction,
      elsewhere,
    ]);
  });

  it("shows the newest returns before it has read them all", async () => {
    const token = await evm.deploy("FinalToken", [PRICE, 999n]);
    await token.write("buy", [10n ** 6n], { from: evm.buyer, value: PRICE });
    const hashes: string[] = [];
    while (hashes.length < 6) hashes.unshift(await send(token, "refund", 1_000n));
    const shown: unknown[] = [];
    const onProgress = (returns) => shown.push(returns.map(({ transaction }) => transaction));
    await (await open()).findReturns([token.item()], { onProgress });
    expect([shown[0], shown.at(-1)]).toEqual([hashes.slice(0, 4), hashes]);
  });

  it("drops a return whose block was replaced, and is not complete on a node with no logs", async () => {
    const { sale } = await sellNft(evm, "TimedNft");
    const [store, id] = [await open(), await evm.test.snapshot()];
    await send(sale, "refund", 1n);
    expect((await store.findReturns([sale.item()])).returns).toHaveLength(1);
    expect(await (await open(without("eth_getLogs"))).findReturns([sale.item()])).toEqual({
      returns: [],
      complete: false,
    });
    await evm.test.revert({ id });
    await evm.mine(2);
    expect(await store.findReturns([sale.item()])).toEqual({ returns: [], complete: true });
  });
});

describe("explain", () => {
  it("gives the holder, the payout and what was detected, and then the return", async () => {
    const { sale, item } = await sellNft(evm, "TimedNft");
    const { store } = openShop(evm, { account: null });
    expect(await store.explain(item)).toMatchObject({
      holder: evm.buyer.toLowerCase(),
      status: "open",
      text: expect.stringContaining("can return this item until"),
      payout: { value: PRICE },
      detected: { token: "erc721", dialect: "erc5507", deadlineUnit: "seconds", call: "refund(uint256)" },
      resale: "transfers",
      paysSmartAccount: true,
    });
    expect(await store.explain(item, { account: evm.other })).toMatchObject({
      holder: evm.buyer.toLowerCase(),
      reason: "not-owner",
      payout: { value: PRICE },
      text: expect.stringContaining("doesn’t hold the item"),
    });

    const transaction = await send(sale, "refund", 1n);
    const after = await store.explain(item);
    expect(after).toMatchObject({
      reason: "already-used",
      returned: { transaction, endedAt: (await evm.now()) * 1000 },
    });
    expect(after.holder).toBeUndefined();
  });

  it("says why a holder is refused", async () => {
    const { sale, item } = await sellNft(evm, "TimedNft");
    const { store } = openShop(evm);
    await sale.write("withdraw");
    expect(await store.explain(item)).toMatchObject({
      reason: "seller-cannot-pay",
      text: expect.stringContaining("The seller can’t pay"),
      detected: { call: "refund(uint256)" },
    });
    await evm.travel(WINDOW + 1);
    expect(await store.explain(item)).toMatchObject({ status: "expired", reason: "expired" });
  });
});
