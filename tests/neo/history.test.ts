import { describe, expect, it } from "vitest";
import { bytes, hash160, integer, invocation, GAS } from "./support/chain";
import { PRICE, QUANTITY, useShop } from "./support/shop";

const shop = useShop();
const collections = () => [shop.prints, shop.credits].map((contract) => ({ chainId: shop.chain.magic, contract }));

describe("an account's items and history", () => {
  it("finds what it holds, and after a return, the return from another device", async () => {
    const { buyer, item } = await shop.buyPrint();
    const credits = await shop.buyCredits({ buyer });
    await shop.buyPrint();
    const store = shop.open(buyer);
    const found = { ...item, tokenId: `0x${item.tokenId}` };
    expect(await store.findItems(collections())).toEqual({ items: [found, credits.item], complete: true });
    expect(await store.explain(item)).toMatchObject({
      holder: buyer.hash,
      payout: { value: PRICE },
      detected: { token: "nep11", deadlineUnit: "milliseconds" },
    });

    await store.requestReturn(await store.preview([{ item }]));
    await store.requestReturn(await store.preview([{ item: credits.item, quantity: QUANTITY / 2n }]));
    const expected = [
      {
        lines: [{ item: credits.item, quantity: QUANTITY / 2n, unit: { symbol: "CREDIT" } }],
        paid: { value: PRICE / 2n },
      },
      { paid: { value: PRICE, symbol: "GAS" }, fee: { symbol: "GAS" }, final: true },
    ];
    const elsewhere = shop.open(buyer);
    const history = await elsewhere.findReturns(collections());
    expect(history).toMatchObject({ returns: expected, complete: true });
    expect(await store.findReturns(collections())).toMatchObject({ returns: expected, complete: true });
    const { transaction } = history.returns[1]!;
    expect(await shop.open().verifyReturn({ ...collections()[0]!, transaction })).toEqual(history.returns[1]);
    expect(await elsewhere.explain(item)).toMatchObject({ reason: "already-used", returned: { transaction } });
  });

  it("lists more tokens than one script can", async () => {
    const { buyer } = await shop.buyPrint();
    const terms = [hash160(GAS), integer(1), integer(0), ""];
    const sales = Array.from({ length: 520 }, (_, id) =>
      invocation(shop.prints, "sell", hash160(buyer.hash), bytes(`cd${id.toString(16).padStart(4, "0")}`), ...terms),
    );
    while (sales.length) await shop.chain.run(...sales.splice(0, 130));
    const { items, complete } = await shop.open(buyer).findItems(collections());
    expect([new Set(items.map(({ tokenId }) => tokenId)).size, complete]).toEqual([521, true]);
  });

  it("does not deny a return that sent no notification of the token", async () => {
    const { buyer, item } = await shop.buyPrint({ quirk: "quiet" });
    const store = shop.open(buyer);
    await store.requestReturn(await store.preview([{ item }]));
    const verifying = shop.open().verifyReturn({ ...item, transaction: store.returns()[0]!.transaction! });
    await expect(verifying).rejects.toMatchObject({ code: "unconfirmed" });
    expect(await shop.open(buyer).findReturns(collections())).toMatchObject({ returns: [], complete: false });
  });

  it("says no to a transfer, and throws for a transaction that it does not know", async () => {
    const [{ buyer, item }, friend] = [await shop.buyPrint(), (await shop.buyPrint()).buyer];
    const gift = invocation(shop.prints, "transfer", hash160(friend.hash), bytes(item.tokenId), "refunds");
    const args = gift.args.map((arg) => (typeof arg === "string" ? { type: "String", value: arg } : arg.toJson()));
    const signers = [{ account: buyer.hash, scopes: "CalledByEntry" }];
    const transaction = await buyer.nep21.invoke([{ hash: shop.prints, operation: "transfer", args }], signers);
    await shop.chain.mined(transaction);

    const [prints] = collections();
    expect(await shop.open().verifyReturn({ ...prints!, transaction })).toBeNull();
    expect(await shop.open(buyer).findReturns([prints!])).toEqual({ returns: [], complete: true });
    const unknown = shop.open().verifyReturn({ ...prints!, transaction: "ab".repeat(32) });
    await expect(unknown).rejects.toMatchObject({ code: "unconfirmed" });
  });
});
