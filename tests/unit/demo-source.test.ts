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
