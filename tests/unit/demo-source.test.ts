import { sourceChecks } from "refundkit/conformance";
import { demoSource } from "refundkit/testing";
import { expect, it, vi } from "vitest";
import { describeSource } from "../conformance/source";
import { DAY, demoStore } from "../support/demo";

const buy = (name) => async () => {
  const source = demoSource();
  const item = source.items[name];
  const ids = item.tokenId === undefined ? [undefined] : [1n, "1", "0x01", " 1 "];
  return {
    source,
    item,
    spellings: ids.map((tokenId) => ({ ...item, contract: item.contract.toUpperCase(), tokenId })),
    buyer: { account: "Alice", wallet: source.wallet("alice") },
    stranger: { account: "bob", wallet: source.wallet("bob") },
    price: item.price.value,
    quantity: item.quantity?.value,
    refunded: async () => source.refunded("alice"),
    passDeadline: async () => source.setTime(item.deadline + 1),
  };
};

describeSource("a demo print", buy("refundable"));
describeSource("the demo's divisible item", buy("divisible"), { divisible: true });

it("fails a source that reports another sum than it paid", async () => {
  const purchase = await buy("refundable")();
  const check = async (ticket) => ({
    ...(await purchase.source.check(ticket)),
    paid: { ...purchase.item.price, value: 1n },
  });
  const checks = sourceChecks(async () => ({ ...purchase, source: { ...purchase.source, check } }));
  await expect(checks.find(({ name }) => name.includes("pays exactly")).run()).rejects.toThrow(/value: 1n/);
});

it("pays for an item that was given no price", async () => {
  const { demo, store } = demoStore();
  const item = { chainId: 0, contract: "prints", tokenId: 9, holder: "alice", deadline: demo.now() + DAY };
  demo.set(item);
  expect(await store.requestReturn(await store.preview([{ item }]))).toMatchObject([{ step: "completed" }]);
});

it("verifies a return that is paid later under one id, and as final only once it is paid", async () => {
  const { demo, store } = demoStore();
  const item = demo.shapes.paidLater;
  await store.requestReturn(await store.preview([{ item }]));
  const [asked] = (await demo.findReturns([item], { account: "alice" })).returns;
  expect(asked).toMatchObject({ waiting: true, final: false });
  demo.advance(7 * DAY);
  await store.claim(item);
  const paid = await store.verifyReturn({ ...item, transaction: asked.transaction });
  expect(paid).toMatchObject({ id: asked.id, paid: item.price, final: true });
  expect(await store.verifyReturn({ ...item, transaction: paid.transaction })).toEqual(paid);
});

it("ends a right that does not survive a transfer", async () => {
  const { demo, store, listed } = demoStore();
  demo.set({ ...listed, resale: "ends" });
  demo.transfer(listed, "Alice");
  expect((await store.preview([{ item: listed }])).refused).toMatchObject([{ reason: "not-eligible" }]);
});

it.each([
  ["completed", { step: "completed" }],
  ["stuck", { status: "rejected", reason: "expired" }],
])("judges a return at its own block when the clock leaps past the deadline: %s", async (outcome, expected) => {
  const { demo, source, store, refundable } = demoStore({ blockTime: 12_000, outcome });
  const ending = store.requestReturn(await store.preview([{ item: refundable }]));
  await vi.waitFor(() => expect(source.check).toHaveBeenCalled());
  demo.advance(15 * DAY);
  demo.configure({ outcome: "completed" });
  expect(await ending).toMatchObject([expected]);
});
