import { defineDialect } from "refundkit/evm";
import { expect, it } from "vitest";
import { mount } from "../../support/demo";
import { chainForFile, PRICE, sellNft } from "../../support/evm-shop";
import { COMPLETED, meanwhile, reorg, soon, until, visit } from "./visit";

const evm = chainForFile();

async function askForAll(shop, items) {
  const plan = await shop.store.preview(items.map((item) => ({ item })));
  expect(plan.calls).toHaveLength(1);
  const endings = shop.store.requestReturn(plan);
  await soon(() => expect(shop.wallet.prompts).toHaveLength(1));
  return { endings, prompt: shop.wallet.prompts[0] };
}

it("does not give one item's reason to the others of a batch that reverted", async () => {
  const sale = await evm.deploy("FinalNft", [PRICE, 30n]);
  const old = await evm.buy(sale);
  await evm.mine(20);
  const recent = await evm.buy(sale);
  const shop = await visit(evm, recent);
  mount(shop.store, recent);
  const { endings, prompt } = await askForAll(shop, [old, recent]);
  await evm.mine(12);
  await prompt.approve();
  await evm.mine();
  expect(await endings).toMatchObject([
    { status: "rejected", window: { status: "closed" }, canRetry: false },
    { status: "rejected", reason: "unknown", canRetry: true },
  ]);
});

it("does not call an item returned that its batch passed over, before a reload or after", async () => {
  const { sale, item } = await sellNft(evm, "EndTimeNft");
  const barred = await evm.buy(sale);
  const shop = await visit(evm, barred);
  const { endings, prompt } = await askForAll(shop, [item, barred]);
  await meanwhile(evm, () => sale.write("bar", [2n]));
  await prompt.approve();
  await evm.mine();
  const notPaid = { status: "rejected", reason: "not-paid" };
  expect(await endings).toMatchObject([COMPLETED, notPaid]);
  expect((await endings)[0]).not.toHaveProperty("sharedBy");
  await soon(() => expect(shop.returned).toMatchObject([{ lines: [{ item }] }]));
  shop.reload();
  await shop.shows({ ...notPaid, isHolder: true });
});

it("does not call it returned either where the money is claimed in a later step", async () => {
  const { sale, item } = await sellNft(evm, "FadingCreditNft");
  const barred = await evm.buy(sale);
  const dialect = defineDialect({
    name: "credit",
    token: "erc721",
    deadline: "refundEndTime()",
    quote: "pricePaid(uint256)",
    quoteInNative: true,
    refund: "giveBackAll(uint256[])",
    claim: "withdrawPayments(address)",
  });
  const shop = await visit(evm, barred, { dialects: [dialect] });
  const { endings, prompt } = await askForAll(shop, [item, barred]);
  await meanwhile(evm, () => sale.write("bar", [2n]));
  await prompt.approve();
  await evm.mine();
  await until(() => expect(shop.wallet.prompts).toHaveLength(2));
  const notPaid = { status: "rejected", reason: "not-paid" };
  await shop.shows(notPaid);
  await shop.wallet.prompts[1].approve();
  await evm.mine();
  expect(await endings).toMatchObject([COMPLETED, notPaid]);
  await soon(() => expect(shop.returned).toMatchObject([{ lines: [{ item }], paid: { value: PRICE } }]));
});

it("finds that a batch passed over an item when it was mined again while the page was closed", async () => {
  const { sale, item } = await sellNft(evm, "EndTimeNft");
  const barred = await evm.buy(sale);
  const shop = await visit(evm, barred);
  const { endings, prompt } = await askForAll(shop, [item, barred]);
  const hash = await prompt.approve();
  await evm.mine();
  expect(await endings).toMatchObject([{ step: "completed" }, { step: "completed" }]);
  shop.store.destroy();
  const serializedTransaction = await evm.client.request({ method: "eth_getRawTransactionByHash", params: [hash] });
  await reorg(evm);
  await meanwhile(evm, () => sale.write("bar", [2n]));
  await evm.client.sendRawTransaction({ serializedTransaction });
  await evm.mine();
  shop.reload();
  await shop.shows({ status: "rejected", reason: "not-paid" });
});
