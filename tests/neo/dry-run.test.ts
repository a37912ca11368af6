import { describe, expect, it } from "vitest";
import { hash160, integer, invocation, NEO } from "./support/chain";
import { PRICE, QUANTITY, useShop } from "./support/shop";

const shop = useShop();
const planOf = ({ item, buyer }, quantity?) => shop.open(buyer).preview([{ item, quantity }]);
const unnamed = () => shop.chain.deploy("prints", { without: ["paymentToken/0"] });

describe("the dry run", () => {
  it("gives the fee that is then charged, with the narrowest scope", async () => {
    const { item, buyer } = await shop.buyPrint();
    const before = await shop.chain.balanceOf(buyer.hash);
    const store = shop.open(buyer);
    const plan = await store.preview([{ item }]);
    await store.requestReturn(plan);
    expect(await shop.chain.balanceOf(buyer.hash)).toBe(before + PRICE - plan.calls[0].fee.value);
    expect(buyer.signers).toEqual([{ account: buyer.hash, scopes: "CalledByEntry" }]);
  });

  it("refuses a contract whose payout returns false", async () => {
    const print = await shop.buyPrint({ contract: await shop.chain.deploy("prints"), escrow: PRICE - 1n });
    const credits = await shop.buyCredits({ contract: await shop.chain.deploy("credits"), escrow: 0n });
    for (const purchase of [print, credits]) {
      expect(await planOf(purchase)).toMatchObject({ calls: [], refused: [{ reason: "seller-cannot-pay" }] });
    }
  });

  it("measures NEO, and not the GAS that moving it mints", async () => {
    const { item, buyer } = await shop.buyPrint({ contract: await unnamed(), currency: NEO, price: 1_000n });
    await shop.chain.run(shop.chain.fund(buyer.hash, 1_000_000, NEO));
    const store = shop.open(buyer);
    const plan = await store.preview([{ item }]);
    const neo = { value: 1_000n, symbol: "NEO", decimals: 0 };
    expect(plan).toMatchObject({ calls: [{ payout: neo, quoted: neo }], warnings: [] });
    expect(await store.requestReturn(plan)).toMatchObject([{ step: "completed", paid: neo }]);
  });

  it.for([
    ["half the quote", { quirk: "pays-half" }, { value: PRICE / 2n }, ["pays-less"]],
    ["another currency than it names", { currency: NEO, price: 2n }, { symbol: "NEO" }, ["pays-other-currency"]],
    ["less than the fee", { price: 100n }, { value: 100n }, ["fee-exceeds-refund"]],
  ])("warns of a contract that pays %s", async ([, sale, payout, warnings]) => {
    expect(await planOf(await shop.buyPrint(sale))).toMatchObject({ calls: [{ payout }], warnings });
  });

  it("shows no figure in a token that only calls itself GAS", async () => {
    const [contract, currency] = [await unnamed(), await shop.chain.deploy("credits", { symbol: "GAS" })];
    await shop.chain.run(invocation(currency, "give", hash160(contract), integer(PRICE)));
    const plan = await planOf(await shop.buyPrint({ contract, currency, escrow: 0n }));
    expect(plan).toMatchObject({ calls: [{ payout: null, quoted: undefined }], warnings: ["unmeasured"] });
  });

  it("puts a fault in plain words, and lets the other lines through", async () => {
    const paused = await shop.buyPrint({ quirk: "paused" });
    const { item, buyer } = await shop.buyPrint({ buyer: paused.buyer });
    expect(await shop.open(buyer).preview([{ item: paused.item }, { item }])).toMatchObject({
      calls: [{ lines: [{ item }] }],
      refused: [{ reason: "locked", cause: expect.stringContaining("Refunds are paused") }],
    });
  });

  it("finds how much of a balance was bought when the rest was a gift", async () => {
    const purchase = await shop.buyCredits();
    await shop.chain.run(invocation(shop.credits, "give", hash160(purchase.buyer.hash), 777));
    expect(await planOf(purchase)).toMatchObject({
      calls: [{ lines: [{ quantity: QUANTITY }], payout: { value: PRICE } }],
      warnings: [],
    });
    expect((await planOf(purchase, QUANTITY + 1n)).refused).toMatchObject([{ reason: "too-many" }]);
  });

  it("calls refund(buyer, amount) where that is the only form", async () => {
    const contract = await shop.chain.deploy("credits", { without: ["refund/1"] });
    const { item, buyer, refunded } = await shop.buyCredits({ contract });
    const store = shop.open(buyer);
    await store.requestReturn(await store.preview([{ item, quantity: QUANTITY / 4n }]));
    expect(await refunded()).toBe(PRICE / 4n);
  });

  it("keeps the second token when the escrow covers only the first", async () => {
    const contract = await shop.chain.deploy("prints");
    const first = await shop.buyPrint({ contract });
    const second = await shop.buyPrint({ contract, buyer: first.buyer, escrow: 0n });
    const store = shop.open(first.buyer);
    expect(await store.requestReturn(await store.preview([{ item: first.item }, { item: second.item }]))).toMatchObject(
      [{ step: "completed" }, { status: "rejected", reason: "seller-cannot-pay", isHolder: true }],
    );
  });
});

describe("inspect", () => {
  it("tells whether a token's right to return would pass to a buyer", async () => {
    const inspect = async (sale) => shop.open().inspect((await shop.buyPrint(sale)).item);
    expect(await inspect({})).toEqual({ resale: "transfers", pays: true });
    expect(await inspect({ quirk: "first-buyer" })).toEqual({ resale: "ends", pays: true });
    expect(await inspect({ quirk: "paused" })).toEqual({ resale: "unknown" });
    expect(await inspect({ contract: await unnamed(), escrow: 0n })).toEqual({ resale: "unknown", pays: false });
  });

  it("knows of a fungible token only through a holder", async () => {
    const { item, buyer } = await shop.buyCredits();
    expect(await shop.open().inspect(item)).toEqual({ resale: "unknown" });
    expect(await shop.open(undefined, { account: buyer.address }).inspect(item)).toEqual({
      resale: "ends",
      pays: true,
    });
  });
});
