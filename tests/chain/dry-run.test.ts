import { encodeFunctionData, zeroAddress } from "viem";
import { describe, expect, it } from "vitest";
import { holdUntil, type Quirk, startNode, without } from "../support/evm-node";
import { behave, chainForFile, fund, openShop, PRICE, sellNft, WINDOW } from "../support/evm-shop";

const evm = chainForFile();
const shopOn = async (quirk?: Quirk, options = {}) =>
  openShop(evm, { client: (await startNode(evm, quirk)).client, ...options });

describe.for([
  { node: "with eth_simulateV1", quirk: undefined },
  { node: "without it", quirk: without("eth_simulateV1") },
])("on a node $node", ({ quirk }) => {
  it("measures ether, and the fee", async () => {
    const { item } = await sellNft(evm, "TrickyNft");
    const { plan, received } = await (await shopOn(quirk)).giveBack([{ item }]);
    const ether = { value: PRICE, decimals: 18, symbol: "ETH" };
    expect(plan).toMatchObject({ calls: [{ payout: ether, quoted: ether, fee: { symbol: "ETH" } }], warnings: [] });
    expect(received).toBe(PRICE);

    const [hash] = (await evm.client.getBlock()).transactions;
    const { gasUsed, effectiveGasPrice } = await evm.client.getTransactionReceipt({ hash: hash! });
    const ratio = Number(plan.calls[0]!.fee!.value) / Number(gasUsed * effectiveGasPrice);
    expect(ratio).toBeGreaterThan(0.8);
    expect(ratio).toBeLessThan(1.6);
  });

  it.for([
    { name: "Coin", args: ["USDC", 6], symbol: "USDC", decimals: 6 },
    { name: "OldCoin", args: [], symbol: "MKR", decimals: 8 },
  ])("finds $symbol, which no getter names", async ({ name, args, ...money }) => {
    const coin = await evm.deploy(name, args);
    const { sale, item } = await sellNft(evm, "TrickyNft", { coin, price: 25_000_000n });
    await evm.test.setBalance({ address: sale.address, value: PRICE });
    const shop = await shopOn(quirk);
    expect(await shop.state(item)).not.toHaveProperty("quote");
    const { plan, endings, received } = await shop.giveBack([{ item }], coin);
    const paid = { value: 25_000_000n, ...money };
    expect(plan).toMatchObject({ calls: [{ payout: paid, quoted: paid }], warnings: [] });
    expect(endings).toMatchObject([{ paid }]);
    expect(received).toBe(25_000_000n);
  });

  it("warns of a fee on transfer, whatever the log claims", async () => {
    const coin = await evm.deploy("FeeCoin");
    const { item } = await sellNft(evm, "TimedNft", { coin, price: 1000n });
    const { plan, received } = await (await shopOn(quirk)).giveBack([{ item }], coin);
    expect(plan).toMatchObject({
      calls: [{ payout: { value: 990n }, quoted: { value: 1000n } }],
      warnings: ["pays-less"],
    });
    expect(received).toBe(990n);
  });

  it("warns of a smaller payout, and sends nothing until that is acknowledged", async () => {
    const { sale, item } = await sellNft(evm, "TrickyNft");
    await behave(sale, "PaysAFifth");
    const shop = await shopOn(quirk);
    const plan = await shop.plan(item);
    expect(plan).toMatchObject({ calls: [{ payout: { value: PRICE / 5n } }], warnings: ["pays-less"] });
    await expect(shop.store.requestReturn(plan)).rejects.toMatchObject({ code: "unacknowledged" });
    expect((await shop.giveBack([{ item }])).received).toBe(PRICE / 5n);
  });

  it("warns when the money goes to another address", async () => {
    const { sale, item } = await sellNft(evm, "TrickyNft");
    await behave(sale, "PaysTheSeller");
    const { plan, received } = await (await shopOn(quirk)).giveBack([{ item }]);
    expect(plan).toMatchObject({ calls: [{ payout: { value: 0n } }], warnings: ["pays-elsewhere"] });
    expect(received).toBe(0n);
  });

  it("warns when the fee is more than the refund", async () => {
    const { item } = await sellNft(evm, "TimedNft", { price: 1000n });
    expect((await (await shopOn(quirk)).plan(item)).warnings).toEqual(["fee-exceeds-refund"]);
  });

  it.for(["PaysNothing", "SkipsInSilence"] as const)("refuses a contract that %s", async (behaviour) => {
    const { sale, item } = await sellNft(evm, "TrickyNft");
    await behave(sale, behaviour);
    expect(await (await shopOn(quirk)).plan(item)).toMatchObject({
      calls: [],
      refused: [{ reason: "seller-cannot-pay" }],
    });
  });

  it.for([undefined, "Coin", "OldCoin"])("refuses an empty escrow of %s", async (name) => {
    const coin = name ? await evm.deploy(name, name === "Coin" ? ["USD", 6] : []) : undefined;
    const { sale, item } = await sellNft(evm, "TimedNft", { coin });
    await sale.write("withdraw");
    const shop = await shopOn(quirk);
    expect(await shop.refusal(item)).toBe("seller-cannot-pay");
    expect(await shop.state(item)).toMatchObject({ status: "open" });
  });

  it.for([
    ["Honest", undefined],
    ["PaysWithLittleGas", "seller-cannot-pay"],
    ["RefusesContracts", "seller-cannot-pay"],
  ] as const)("tells whether a smart account can be paid: %s", async ([behaviour, reason]) => {
    const { sale, item: own } = await sellNft(evm, "TrickyNft");
    const wallet = await evm.deploy("CountingWallet");
    const execute = (functionName: string, args: unknown[], value?: bigint) =>
      wallet.write("execute", [sale.address, encodeFunctionData({ abi: sale.abi, functionName, args })], { value });
    await execute("buy", [], PRICE);
    await behave(sale, behaviour);

    expect(await (await shopOn(quirk, { account: wallet.address })).refusal(sale.item(2))).toBe(reason);
    await execute("refund", [2n]).catch(() => {});
    expect(await evm.balance(wallet.address)).toBe(reason ? 0n : PRICE);
    expect((await (await shopOn(quirk)).giveBack([{ item: own }])).received).toBe(PRICE);
  });
});

describe("where the node cannot show the payment", () => {
  const noSimulation = without("eth_simulateV1", "eth_createAccessList");
  const refusesOverrides: Quirk = (call, forward) =>
    call.params[2]
      ? { error: { code: -32602, message: "too many arguments, want at most 2" } }
      : noSimulation(call, forward);
  const dropsOverrides: Quirk = (call, forward) =>
    call.params[2] ? forward({ ...call, params: call.params.slice(0, 2) }) : noSimulation(call, forward);

  it.for([refusesOverrides, dropsOverrides])("says unmeasured on a node with no state overrides", async (quirk) => {
    const { item } = await sellNft(evm, "TimedNft");
    const { plan, received } = await (await shopOn(quirk)).giveBack([{ item }]);
    expect(plan).toMatchObject({ calls: [{ payout: null, quoted: { value: PRICE } }], warnings: ["unmeasured"] });
    expect(received).toBe(PRICE);
  });

  it("says unmeasured, not unpaid, if another currency cannot be ruled out", async () => {
    const coin = await evm.deploy("Coin", ["USDC", 6]);
    const { item } = await sellNft(evm, "TrickyNft", { coin });
    const plan = await (await shopOn(noSimulation)).plan(item);
    expect(plan).toMatchObject({ calls: [{ payout: null }], warnings: ["unmeasured"] });
    expect(plan.calls[0]).not.toHaveProperty("quoted");

    const shop = await shopOn(noSimulation, { contracts: [{ contract: item.contract, paymentToken: coin.address }] });
    expect(await shop.state(item)).toMatchObject({ quote: { value: PRICE, symbol: "USDC" } });
    const named = await shop.plan(item);
    expect(named).toMatchObject({ calls: [{ payout: { value: PRICE } }], warnings: ["partly-measured"] });
  });

  it.for(["eth_simulateV1", "eth_estimateGas", "eth_getCode"])("throws if %s meets a rate limit", async (busy) => {
    const { item } = await sellNft(evm, "TimedNft");
    const shop = await shopOn(({ method }) => (method === busy ? { status: 429 } : undefined));
    await expect(shop.plan(item)).rejects.toMatchObject({ code: "unreachable" });
  });

  it("asks only once for a method that is not there", async () => {
    const { item } = await sellNft(evm, "TimedNft");
    const { client, traffic } = await startNode(evm, without("eth_simulateV1"));
    const shop = openShop(evm, { client });
    await shop.plan(item);
    await shop.plan(item);
    expect(traffic.calls.filter(({ method }) => method === "eth_simulateV1")).toHaveLength(1);
  });
});

it("takes two round trips: one to read, and one to run the return", async () => {
  const { item } = await sellNft(evm, "TimedNft");
  const [reading, running] = [holdUntil(3), holdUntil(5)];
  const { client, traffic } = await startNode(evm, (call, forward) =>
    (/eth_call|blockNumber/.test(call.method) ? reading : running)(call, forward),
  );
  const plan = await openShop(evm, { client }).source.prepare([{ item }], { account: evm.buyer });
  expect(plan.calls).toMatchObject([{ payout: { value: PRICE } }]);
  expect(traffic.calls).toHaveLength(8);
});

it("warns when the payment is not in the currency that was named", async () => {
  const coin = await evm.deploy("Coin", ["ETH", 18]);
  const { item } = await sellNft(evm, "TrickyNft", { coin });
  const plan = await openShop(evm, { contracts: [{ contract: item.contract, paymentToken: zeroAddress }] }).plan(item);
  expect(plan.warnings).toEqual(["pays-other-currency"]);
  expect(plan.calls[0]!.payout!.currency).not.toBe(plan.calls[0]!.quoted!.currency);
});

describe("several lines", () => {
  const linesOf = (sale, ids: number[]) => ids.map((id) => ({ item: sale.item(id) }));
  const buyMore = (sale, count: bigint) => sale.write("buyMany", [count], { from: evm.buyer, value: count * PRICE });

  it("take one signature where there is a batch call, less those refused", async () => {
    const sale = await evm.deploy("FinalNft", [PRICE, 100n]);
    await buyMore(sale, 4n);
    await sale.write("setDeadline", [2n, 1n]);
    await sale.write("transferFrom", [evm.buyer, evm.other, 3n], { from: evm.buyer });
    const lines = [...linesOf(sale, [1, 2, 3, 4]), { item: { ...sale.item(1), contract: evm.other } }];
    const { plan, received } = await openShop(evm).giveBack(lines);
    expect(plan.calls).toMatchObject([{ lines: [lines[0], lines[3]], payout: { value: 2n * PRICE } }]);
    expect(plan.refused.map(({ reason }) => reason)).toEqual(["expired", "not-owner", "unreadable"]);
    expect(received).toBe(2n * PRICE);
  });

  it("leave out an id that the batch would skip in silence", async () => {
    const { sale } = await sellNft(evm, "EndTimeNft");
    await buyMore(sale, 2n);
    await sale.write("bar", [2n]);
    const { plan, received } = await openShop(evm).giveBack(linesOf(sale, [1, 2, 3]));
    expect(plan).toMatchObject({
      calls: [{ lines: linesOf(sale, [1, 3]) }],
      refused: [{ line: { item: sale.item(2) } }],
    });
    expect(received).toBe(2n * PRICE);
  });

  it.for([
    ["SmallIdNft", 1],
    ["TimedNft", 3],
    ["SilentFallbackNft", 3],
  ] as const)("of %s take %i signatures", async ([name, signatures]) => {
    const { sale } = await sellNft(evm, name);
    await buyMore(sale, 2n);
    const { plan, received } = await openShop(evm).giveBack(linesOf(sale, [1, 2, 3]));
    expect(plan.calls).toHaveLength(signatures);
    expect(received).toBe(3n * PRICE);
  });

  it.for(["TimedNft", "GuaranteeNft"])("of %s stop where the escrow runs out", async (name) => {
    const { sale } = await sellNft(evm, name);
    await buyMore(sale, 2n);
    await evm.test.setBalance({ address: sale.address, value: 2n * PRICE });
    const { plan, received } = await openShop(evm).giveBack(linesOf(sale, [1, 2, 3]));
    expect(plan.refused).toMatchObject([{ line: { item: sale.item(3) }, reason: "seller-cannot-pay" }]);
    expect(received).toBe(2n * PRICE);
  });

  it("keep their currencies apart", async () => {
    const coin = await evm.deploy("Coin", ["USDC", 6]);
    const sale = await evm.deploy("TimedNft", [coin.address, 5n, WINDOW]);
    await fund(evm, coin, sale, 5n);
    await sale.write("buy", [], { from: evm.buyer });
    const lines = [{ item: sale.item(1) }, { item: (await sellNft(evm, "TimedNft")).item }];
    const { calls } = await openShop(evm).store.preview(lines);
    expect(calls.map(({ payout }) => payout)).toMatchObject([
      { value: 5n, symbol: "USDC" },
      { value: PRICE, symbol: "ETH" },
    ]);
  });
});

describe("the fee on an OP Stack chain", () => {
  async function feeWith(oracle) {
    const { item } = await sellNft(evm, "TimedNft");
    const { client } = await startNode(evm, undefined, { contracts: { gasPriceOracle: { address: oracle } } });
    return (await openShop(evm, { client }).plan(item)).calls[0].fee;
  }

  it("includes the data fee", async () => {
    const { value } = await feeWith((await evm.deploy("DataFeeOracle")).address);
    // The unsigned transaction is 70 bytes, and its gas costs less than one of them.
    expect(value / 10n ** 15n).toBe(70n);
  });

  it("is left out, not understated, where the oracle does not answer", async () => {
    expect(await feeWith(evm.other)).toBeUndefined();
  });
});

it("asks for the gas price and the account's code once for a page of buttons, and again after a failure", async () => {
  const { sale, item } = await sellNft(evm, "TimedNft");
  const items = [item, await evm.buy(sale), await evm.buy(sale)];
  let isDown = true;
  const node = await startNode(evm, ({ method }) => (isDown && method === "eth_getCode" ? { status: 503 } : undefined));
  const shop = openShop(evm, { client: node.client });
  await expect(shop.plan(item)).rejects.toMatchObject({ code: "unreachable" });
  isDown = false;
  await evm.mine();
  node.traffic.calls.length = 0;
  const plans = await Promise.all(items.map((each) => shop.plan(each)));
  expect(plans.map(({ calls }) => calls[0].payout.value)).toEqual([PRICE, PRICE, PRICE]);
  const lookups = node.traffic.calls.map(({ method }) => method).filter((method) => /gasPrice|getCode/.test(method));
  expect(lookups.sort()).toEqual(["eth_gasPrice", "eth_getCode"]);
});
