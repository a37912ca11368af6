import { createRefundStore, RefundError, type RefundItem } from "refundkit/core";
import { describe, expect, it, onTestFinished } from "vitest";
import { memoryStorage } from "../support/storage";

/** A fresh purchase with an open window, on a chain that the suite can move. */
export interface Purchase {
  source;
  item: RefundItem;
  /** The same item, spelled other ways. */
  spellings: RefundItem[];
  buyer: { account: string; wallet };
  stranger: { account: string; wallet };
  /** What a full return pays. */
  price: bigint;
  /** Divisible items only: how much was bought, an even number of base units. */
  quantity?: bigint;
  /** All that the buyer has been refunded since the purchase, as the chain has it, fees aside. */
  refunded(): Promise<bigint>;
  passDeadline(): Promise<void>;
}

/** What every source must do, seen through the store that the components use. */
export function describeSource(name: string, buy: () => Promise<Purchase>, { divisible = false } = {}) {
  const open = (purchase, who?, more = {}) => {
    const store = createRefundStore({ source: { ...purchase.source }, wallet: who?.wallet, storage: null, ...more });
    onTestFinished(store.destroy);
    return store;
  };
  const stateOf = async (store, item) => (await store.load([item]))[0].state;

  describe(`${name} conforms`, () => {
    it("knows an item in any spelling, and refuses a bad one alone", async () => {
      const purchase = await buy();
      const { source, item, spellings, buyer } = purchase;
      for (const spelling of spellings) expect(source.key(spelling)).toBe(source.key(item));
      const bad = [
        { ...item, contract: " " },
        { ...item, tokenId: -1 },
        { ...item, tokenId: 1.5 },
      ];
      const [good, ...failed] = await open(purchase, buyer).load([item, ...bad]);
      expect(good.status).toBe("open");
      for (const { status, error } of failed) {
        expect(status).toBe("unavailable");
        expect(error).toBeInstanceOf(RefundError);
        expect(error.code).toBe("invalid-item");
      }
    });

    it("shows the holder an open window, its quote, and no button before a dry run", async () => {
      const purchase = await buy();
      const [{ state, now }] = await open(purchase, purchase.buyer).load([purchase.item]);
      expect(state).toMatchObject({ status: "open", isHolder: true, eligibility: "checking" });
      expect(state.window.deadline.at).toBeGreaterThan(now);
      expect(state.returnable?.value).toBe(purchase.quantity);
      if (state.quote) expect(state.quote.value).toBe(purchase.price);
    });

    it("tells nobody else that the item is theirs, or a final sale", async () => {
      const purchase = await buy();
      const item = { ...purchase.item, terms: { days: 14 } };
      expect(await stateOf(open(purchase), item)).toMatchObject({ status: "open", eligibility: "not-connected" });
      const store = open(purchase, purchase.stranger);
      expect(await stateOf(store, item)).toMatchObject({ status: "open", eligibility: "not-holder" });
      expect(await store.preview([{ item }])).toMatchObject({ calls: [], refused: [{ reason: "not-owner" }] });
    });

    it("measures the payout without moving anything, then pays exactly that, once", async () => {
      const purchase = await buy();
      const { item, price } = purchase;
      const returned = [];
      const store = open(purchase, purchase.buyer, { onReturned: (completed) => returned.push(completed) });
      const plan = await store.preview([{ item }]);
      expect(plan).toMatchObject({ calls: [{ payout: { value: price } }], refused: [], warnings: [] });
      expect(await purchase.refunded()).toBe(0n);

      const endings = await Promise.all([store.requestReturn(plan), store.requestReturn(plan)]);
      for (const [ending] of endings) {
        expect(ending).toMatchObject({ status: "pending", step: "completed", paid: plan.calls[0].payout });
      }
      expect(await purchase.refunded()).toBe(price);
      await expect.poll(() => returned.map(({ id }) => id)).toEqual([store.returns()[0].id]);
      expect((await store.preview([{ item }])).calls).toEqual([]);
      expect(await stateOf(store, item)).toMatchObject({ step: "completed" });
      store.dismiss(item);
      expect(await stateOf(store, item)).toMatchObject({ status: "non-refundable", reason: "already-used" });
    });

    it("closes the window with the chain, and sends nothing for a plan made before", async () => {
      const purchase = await buy();
      const store = open(purchase, purchase.buyer);
      const plan = await store.preview([{ item: purchase.item }]);
      await purchase.passDeadline();
      expect(await stateOf(store, purchase.item)).toMatchObject({ status: "expired", window: { status: "closed" } });
      expect(await store.requestReturn(plan)).toMatchObject([
        { status: "rejected", reason: "expired", canRetry: false },
      ]);
      expect(store.returns()).toEqual([]);
      expect(await purchase.refunded()).toBe(0n);
    });

    it("sends nothing from a wallet that has another account", async () => {
      const purchase = await buy();
      const store = open(purchase, purchase.stranger, { account: purchase.buyer.account });
      const [ending] = await store.requestReturn(await store.preview([{ item: purchase.item }]));
      expect(ending).toMatchObject({ status: "rejected", reason: "wrong-account" });
      expect(await purchase.refunded()).toBe(0n);
    });

    it.for(["after", "before"])("finishes a return when the page reloads %s the wallet answers", async (when) => {
      const purchase = await buy();
      const storage = memoryStorage();
      const send = async (call, wallet) => {
        const answer = await purchase.source.send(call, wallet);
        first.destroy();
        return when === "after" ? answer : new Promise(() => {});
      };
      const first = open(purchase, purchase.buyer, { storage, source: { ...purchase.source, send } });
      await first.requestReturn(await first.preview([{ item: purchase.item }]));

      const second = open(purchase, purchase.buyer, { storage });
      await expect.poll(() => second.returns()[0]?.state.step).toBe("completed");
      expect(second.returns()).toHaveLength(1);
      expect(await purchase.refunded()).toBe(purchase.price);
    });

    if (!divisible) return;

    it("returns half, and leaves the rest open", async () => {
      const purchase = await buy();
      const { item, price, quantity } = purchase;
      const store = open(purchase, purchase.buyer);
      expect((await store.preview([{ item, quantity: quantity + 1n }])).refused).toMatchObject([
        { reason: "too-many" },
      ]);
      const plan = await store.preview([{ item, quantity: quantity / 2n }]);
      const [ending] = await store.requestReturn(plan);
      expect(ending).toMatchObject({ step: "completed", paid: { value: price / 2n } });
      expect(await store.requestReturn(plan)).toEqual([ending]);
      expect(await purchase.refunded()).toBe(price / 2n);
      expect(store.watch(item).getSnapshot().state).toMatchObject({
        status: "open",
        returnable: { value: quantity / 2n },
        lastReturn: { paid: { value: price / 2n } },
      });
    });
  });
}
