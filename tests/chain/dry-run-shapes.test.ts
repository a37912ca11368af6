import { defineDialect } from "refundkit/evm";
import { createWalletClient, custom, maxUint256, parseEther, zeroAddress } from "viem";
import { describe, expect, it } from "vitest";
import { DAY, type TestContract } from "../support/evm";
import { startNode, without } from "../support/evm-node";
import { chainForFile, openShop, type ShopOptions, watchIncome, WINDOW } from "../support/evm-shop";
import { backSale, sellShape, sellUnlockKey, sellWithDesk, SHAPE_PRICE as PRICE } from "../support/shapes";

const evm = chainForFile();
const ONE = parseEther("1");
const COMPLETED = { status: "pending", step: "completed" };
const inCoin = (isCoin: boolean) => (isCoin ? evm.deploy("Coin", ["DAI", 18]) : undefined);
const withoutSimulation = async () => ({ client: (await startNode(evm, without("eth_simulateV1"))).client });

/** A shop whose buyer turns down the wallet's prompt of this number. */
function shopThatDeclines(prompt: number, options: ShopOptions) {
  const honest = evm.wallet(evm.buyer);
  const request = (args, more) =>
    args.method === "eth_sendTransaction" && --prompt === 0
      ? Promise.reject(Object.assign(new Error("User rejected the request."), { code: 4001 }))
      : honest.request(args, more);
  const wallet = createWalletClient({ chain: evm.chain, account: evm.buyer, transport: custom({ request }) });
  return openShop(evm, { ...options, wallet });
}

describe("Unlock Protocol", () => {
  it.for([false, true])(
    "pays at least what it would ten minutes on, and voids the key (in a coin: %s)",
    async (isCoin) => {
      const coin = await inCoin(isCoin);
      const { sale, item } = await sellUnlockKey(evm, { coin });
      const { plan, endings, received } = await openShop(evm).giveBack([{ item }], coin);
      expect(plan).toMatchObject({ calls: [{ atLeast: true, item: "voided" }], warnings: [] });
      const { payout, current } = plan.calls[0]!;
      expect(current!.value - payout!.value).toBeOneOf(
        [-1n, 0n, 1n].map((rounding) => (PRICE * 600n) / BigInt(30 * DAY) + rounding),
      );
      expect(received).toBeGreaterThan(payout!.value);
      expect(received).toBeLessThanOrEqual((PRICE * 9n) / 10n);
      expect(endings).toMatchObject([{ ...COMPLETED, paid: { value: received } }]);
      expect(await sale.read("isValidKey", [1n])).toBe(false);
    },
  );

  it("is tried ahead of time in bulk too, and on a node without eth_simulateV1", async () => {
    const { sale, item } = await sellUnlockKey(evm);
    const shop = openShop(evm, await withoutSimulation());
    const now = await sale.read("getCancelAndRefundValue", [1n]);
    const later = expect.toSatisfy(
      (value) => value <= now - (PRICE * 600n) / BigInt(30 * DAY) && value > (now * 99n) / 100n,
    );
    expect(await shop.source.dryRun([{ item }], { account: evm.buyer })).toMatchObject([
      { holder: { payout: { value: later } } },
    ]);
    expect(await shop.plan(item)).toMatchObject({ calls: [{ atLeast: true, payout: { value: later } }], warnings: [] });
    await evm.test.setBalance({ address: sale.address, value: 0n });
    expect(await shop.refusal(item)).toBe("seller-cannot-pay");
  });
});

describe("a ticket", () => {
  it("that is always refundable needs no setting", async () => {
    const { item } = await sellShape(evm, "Ticket");
    expect(await openShop(evm).giveBack([{ item }])).toMatchObject({ plan: { warnings: [] }, received: PRICE });
  });

  it("waits for its event to be cancelled", async () => {
    const { sale, item } = await sellShape(evm, "EventTicket");
    const shop = openShop(evm);
    expect(await shop.refusal(item)).toBe("not-open-yet");
    await sale.write("cancelEvent");
    expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
  });

  it("that stays in the wallet is refunded with the others, in one call", async () => {
    const { sale, item } = await sellShape(evm, "KeptTicket");
    const lines = [{ item }, { item: await evm.buy(sale) }];
    await sale.write("cancelEvent");
    const dialect = defineDialect({
      name: "kept",
      token: "erc721",
      refund: "claimRefund()",
      used: "hasRefunded(address)",
      item: "kept",
    });
    const shop = openShop(evm, { contracts: [{ contract: sale.address, dialect }] });
    const { plan, endings, received } = await shop.giveBack(lines);
    expect(plan).toMatchObject({ calls: [{ lines, item: "kept", payout: { value: 2n * PRICE } }], warnings: [] });
    expect(endings).toMatchObject([COMPLETED, COMPLETED]);
    expect(received).toBe(2n * PRICE);
  });
});

it.for([
  ["Presale", false],
  ["Crowdsale", true],
] as const)("a %s pays back once its goal is missed", async ([name, isCoin]) => {
  const coin = await inCoin(isCoin);
  const { item, missGoal } = await backSale(evm, name, { coin });
  const shop = openShop(evm);
  expect((await shop.plan(item)).calls).toEqual([]);
  await missGoal();
  expect(await openShop(evm, { account: evm.other }).refusal(item)).toBe("not-owner");
  const { plan, endings, received } = await shop.giveBack([{ item }], coin);
  expect(plan).toMatchObject({ calls: [{ item: "none", payout: { value: PRICE } }], warnings: [] });
  expect(endings).toMatchObject([COMPLETED]);
  expect(received).toBe(PRICE);
});

describe("approving a second contract first", () => {
  const isOperator = (token: TestContract, desk: TestContract) =>
    token.read("isApprovedForAll", [evm.buyer, desk.address]);

  it("approves one NFT", async () => {
    const { token, desk, item, contracts } = await sellWithDesk(evm, "erc721");
    const shop = openShop(evm, { contracts });
    const trial = { payout: { value: PRICE } };
    expect(await shop.source.dryRun([{ item, sale: "resale" }], { account: null })).toMatchObject([
      { holder: trial, nextOwner: trial },
    ]);
    const { plan, endings, received } = await shop.giveBack([{ item }]);
    expect(plan).toMatchObject({ calls: [{ actions: ["approve", "return"], fee: { symbol: "ETH" } }], warnings: [] });
    expect(endings).toMatchObject([COMPLETED]);
    expect(received).toBe(PRICE);
    expect(await isOperator(token, desk)).toBe(false);
  });

  it.for([false, true])("leaves an edition's operator as it was: %s", async (was) => {
    const { token, desk, item, contracts } = await sellWithDesk(evm, "erc1155");
    await token.write("setApprovalForAll", [desk.address, was], { from: evm.buyer });
    const { plan, endings, received } = await openShop(evm, { contracts }).giveBack([{ item, quantity: 2n }]);
    expect(plan.calls[0]!.actions).toEqual(was ? undefined : ["approve", "return", "revoke"]);
    expect(endings).toMatchObject([{ ...COMPLETED, paid: { value: 2n * PRICE } }]);
    expect(received).toBe(2n * PRICE);
    expect(await isOperator(token, desk)).toBe(was);
  });

  it.for([0n, ONE, 4n * ONE, maxUint256])("leaves an allowance of %i as it was", async (earlier) => {
    const { token, desk, item, contracts } = await sellWithDesk(evm, "erc20");
    await token.write("approve", [desk.address, earlier], { from: evm.buyer });
    const { plan, received } = await openShop(evm, { contracts }).giveBack([{ item, quantity: 2n * ONE }]);
    expect(plan.calls[0]!.actions).toEqual(earlier === maxUint256 ? undefined : ["approve", "return"]);
    expect(received).toBe(2n * PRICE);
    expect(await token.read("allowance", [evm.buyer, desk.address])).toBe(earlier);
  });

  it("spends an earlier allowance that the coin will not let it raise", async () => {
    const token = await evm.deploy("StrictAllowanceToken", [evm.buyer]);
    const desk = await evm.deploy("TokenDesk", [token.address, zeroAddress, PRICE]);
    await evm.test.setBalance({ address: desk.address, value: PRICE });
    await token.write("approve", [desk.address, 3n * ONE], { from: evm.buyer });
    const shop = openShop(evm, { contracts: [{ contract: token.address, refundContract: desk.address }] });
    expect((await shop.giveBack([{ item: token.item(), quantity: ONE }])).received).toBe(PRICE);
  });

  it("takes back an edition's approval after the buyer has put that off", async () => {
    const { token, desk, item, contracts } = await sellWithDesk(evm, "erc1155");
    const { store, giveBack } = shopThatDeclines(3, { contracts });
    expect(await giveBack([{ item }])).toMatchObject({ endings: [{ approvalStands: true }], received: 5n * PRICE });
    expect(await store.revokeApproval(item)).toMatchObject({ ...COMPLETED, paid: { value: 5n * PRICE } });
    expect(await isOperator(token, desk)).toBe(false);
  });

  describe("an edition's approval, once the buyer has put the withdrawal off", () => {
    async function stopBeforeClaim() {
      const { token, item } = await sellWithDesk(evm, "erc1155");
      const desk = await evm.deploy("CreditEditionDesk", [token.address, zeroAddress, PRICE]);
      await evm.test.setBalance({ address: desk.address, value: 5n * PRICE });
      const shop = shopThatDeclines(3, { contracts: [{ contract: token.address, refundContract: desk.address }] });
      const { endings } = await shop.giveBack([{ item }]);
      return { token, desk, item, endings, store: shop.store };
    }

    it("is said to stand, and can be taken back while the seller cannot pay", async () => {
      const { token, desk, item, endings, store } = await stopBeforeClaim();
      expect(endings).toMatchObject([{ step: "claimable", approvalStands: true }]);
      await evm.test.setBalance({ address: desk.address, value: 0n });
      const ending = await store.revokeApproval(item);
      expect(ending).toMatchObject({ step: "claimable" });
      expect(ending).not.toHaveProperty("approvalStands");
      expect(await isOperator(token, desk)).toBe(false);
      await evm.test.setBalance({ address: desk.address, value: 5n * PRICE });
      expect(await store.claim(item)).toMatchObject({ ...COMPLETED, paid: { value: 5n * PRICE } });
    });

    it("is still taken back after someone else has made the withdrawal", async () => {
      const { token, desk, item, store } = await stopBeforeClaim();
      await desk.write("withdrawPayments", [evm.buyer], { from: evm.other });
      expect(await store.claim(item)).toMatchObject(COMPLETED);
      expect(await isOperator(token, desk)).toBe(false);
    });
  });

  it("approves nothing if the return would then fail", async () => {
    const { desk, item, contracts } = await sellWithDesk(evm, "erc721");
    await evm.test.setBalance({ address: desk.address, value: 1n });
    expect(await openShop(evm, { contracts }).plan(item)).toMatchObject({
      calls: [],
      refused: [{ reason: "seller-cannot-pay" }],
    });
  });

  it("works without eth_simulateV1, which hides part of it", async () => {
    const { item, contracts } = await sellWithDesk(evm, "erc721");
    const { plan, received } = await openShop(evm, { contracts, ...(await withoutSimulation()) }).giveBack([{ item }]);
    expect(plan.warnings).toEqual(["partly-measured"]);
    expect(received).toBe(PRICE);
  });

  it("goes on after the buyer has stopped, or puts the earlier approval back", async () => {
    for (const goesOn of [true, false]) {
      const { token, desk, item, contracts } = await sellWithDesk(evm, "erc721");
      await token.write("approve", [evm.other, 1n], { from: evm.buyer });
      const { store, giveBack } = shopThatDeclines(2, { contracts });
      expect((await giveBack([{ item }])).endings).toMatchObject([{ approvalStands: true }]);
      expect(BigInt(await token.read("getApproved", [1n]))).toBe(BigInt(desk.address));

      const received = await watchIncome(evm, evm.buyer);
      await (goesOn ? store.continueReturn(item) : store.revokeApproval(item));
      expect(await received()).toBe(goesOn ? PRICE : 0n);
      expect(await token.read("getApproved", [1n])).toBe(goesOn ? zeroAddress : evm.other);
    }
  });
});

describe("paid later", () => {
  it.for([true, false])(
    "withdraws a credit at once, and counts only what this return adds (eth_simulateV1: %s)",
    async (simulates) => {
      const { sale, item } = await sellShape(evm, "CreditNft", { more: [WINDOW] });
      await evm.buy(sale);
      await sale.write("refund", [2n], { from: evm.buyer });
      const { plan, endings, received } = await openShop(evm, simulates ? {} : await withoutSimulation()).giveBack([
        { item },
      ]);
      const warnings = simulates ? [] : ["partly-measured"];
      expect(plan).toMatchObject({ calls: [{ actions: ["return", "claim"], payout: { value: PRICE } }], warnings });
      expect(plan.calls[0]).not.toHaveProperty("claimableAt");
      expect(endings).toMatchObject([{ ...COMPLETED, paid: { value: PRICE } }]);
      expect(received).toBe(2n * PRICE);
    },
  );

  it.for([0n, PRICE])("shows all that a falling refund paid, beside an older credit of %s", async (older) => {
    const { sale, item } = await sellShape(evm, "FadingCreditNft", { more: [WINDOW] });
    await evm.buy(sale);
    if (older) await sale.write("refund", [2n], { from: evm.buyer });
    const calls = { refund: "giveBack(uint256)", claim: "withdrawPayments(address)" };
    const dialect = defineDialect({ name: "fading", token: "erc721", ...calls, falling: true });
    const shop = openShop(evm, { contracts: [{ contract: sale.address, dialect }] });
    const { plan, endings, received } = await shop.giveBack([{ item }]);
    expect(received - older).toBeGreaterThan(plan.calls[0].payout.value);
    expect(endings).toMatchObject([{ ...COMPLETED, paid: { value: received - older } }]);
  });

  it.for([true, false])("claims a week on, from another device (the token goes at once: %s)", async (takesAtOnce) => {
    const { item } = await sellShape(evm, "RequestNft", { more: [7 * DAY, takesAtOnce] });
    const shop = openShop(evm);
    const { plan, endings, received } = await shop.giveBack([{ item }]);
    const call = { actions: ["return", "claim"], payout: { value: PRICE }, claimableAt: null };
    expect(plan).toMatchObject({ calls: [call], warnings: [] });
    expect({ endings, received }).toMatchObject({ endings: [{ step: "waiting" }], received: 0n });
    expect(await shop.store.claim(item)).toMatchObject({ step: "waiting" });

    await evm.travel(7 * DAY);
    const elsewhere = openShop(evm);
    expect(await elsewhere.state(item)).toMatchObject({ step: "claimable" });
    const income = await watchIncome(evm, evm.buyer);
    expect(await elsewhere.store.claim(item)).toMatchObject({ ...COMPLETED, paid: { value: PRICE } });
    expect(await income()).toBe(PRICE);
  });

  it("dates a claim whose delay is declared, and collects it on the same device", async () => {
    const coin = await inCoin(true);
    const { sale, item } = await sellShape(evm, "RequestNft", { coin, more: [2 * DAY, true] });
    const calls = { refund: "requestRefund(uint256)", claim: "claimRefund(uint256)", claimDelay: 2 * DAY };
    const dialect = defineDialect({ name: "later", token: "erc721", ...calls });
    const shop = openShop(evm, { contracts: [{ contract: sale.address, dialect }] });
    const { plan } = await shop.giveBack([{ item }], coin);
    expect(plan.calls[0]!.claimableAt!.at / 1000).toBeCloseTo((await evm.now()) + 2 * DAY, -2);
    await evm.travel(2 * DAY);
    const income = await watchIncome(evm, evm.buyer, coin);
    expect(await shop.store.claim(item)).toMatchObject(COMPLETED);
    expect(await income()).toBe(PRICE);
  });

  it("sends nothing for a claim that was collected elsewhere", async () => {
    const { sale, item } = await sellShape(evm, "RequestNft", { more: [DAY, true] });
    const shop = openShop(evm);
    await shop.giveBack([{ item }]);
    await evm.travel(DAY);
    await sale.write("claimRefund", [1n], { from: evm.buyer });
    const nonce = await evm.client.getTransactionCount({ address: evm.buyer });
    await shop.store.claim(item);
    void shop.store.refresh();
    await expect.poll(() => shop.store.returns()[0]?.state).toMatchObject(COMPLETED);
    expect(await evm.client.getTransactionCount({ address: evm.buyer })).toBe(nonce);
  });

  it("costs two calls for each further item that is checked", async () => {
    const { sale } = await sellShape(evm, "RequestNft", { more: [7 * DAY, true] });
    await sale.write("buyMany", [7n], { from: evm.buyer, value: 7n * PRICE });
    const { client, traffic } = await startNode(evm);
    const { source } = openShop(evm, { client, account: null });
    const callsFor = async (ids: number[]) => {
      const offers = ids.map((id) => ({ item: sale.item(id) }));
      await source.read(
        offers.map(({ item }) => item),
        { account: null },
      );
      traffic.calls.length = 0;
      expect(await source.dryRun(offers, { account: null })).toMatchObject(
        ids.map(() => ({ holder: { payout: { value: PRICE } } })),
      );
      return traffic.calls.length;
    };
    await callsFor([1]);
    expect((await callsFor([2, 3, 4, 5, 6])) - (await callsFor([7, 8]))).toBe(6);
  });

  it("gives no first step if the second would not pay, or cannot be tried", async () => {
    const { sale, item } = await sellShape(evm, "RequestNft", { more: [7 * DAY, true] });
    expect(await openShop(evm, await withoutSimulation()).refusal(item)).toBe("unreadable");
    const { client } = await startNode(evm, without("eth_simulateV1", "eth_createAccessList"));
    expect(await openShop(evm, { client }).refusal(item)).toBe("unreadable");
    await sale.write("withdraw");
    expect(await openShop(evm).refusal(item)).toBe("seller-cannot-pay");
  });
});

it("says that the fee may be covered where a paymaster is set", async () => {
  const { item } = await sellShape(evm, "Ticket");
  const paymasters = { [evm.chain.id]: { url: evm.url } };
  expect((await openShop(evm, { paymasters }).plan(item)).calls).toMatchObject([{ sponsored: true }]);
  expect((await openShop(evm).plan(item)).calls[0]).not.toHaveProperty("sponsored");
});
