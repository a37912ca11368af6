import { demoSource } from "refundkit/testing";
import { describeSource } from "../conformance/source";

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
