import { createRefundStore } from "refundkit/core";
import { evmSource } from "refundkit/evm";
import { zeroAddress } from "viem";
import { expect, it, onTestFinished } from "vitest";
import format1 from "../../fixtures/format-1.json";
import { chainForFile, PRICE, WINDOW } from "../../support/evm-shop";
import { memoryStorage } from "../../support/storage";

const evm = chainForFile();

it("finishes the returns that 0.1.1 left with the network and at the wallet", async () => {
  // A fresh anvil gives the addresses and nonces that the records have.
  const sale = await evm.deploy("TimedNft", [zeroAddress, PRICE, WINDOW]);
  await sale.write("buyMany", [3n], { from: evm.buyer, value: 3n * PRICE });
  for (const serializedTransaction of format1.signed) {
    await evm.mined(await evm.client.sendRawTransaction({ serializedTransaction }));
  }
  const storage = memoryStorage();
  for (const [key, text] of Object.entries(format1.evm)) storage.setItem(key, text);
  const returned = [];
  const store = createRefundStore({
    source: evmSource({ clients: [evm.client] }),
    account: evm.buyer,
    storage,
    onReturned: ({ lines }) => returned.push(lines[0].item.tokenId),
  });
  onTestFinished(store.destroy);
  expect(store.returns().map(({ state }) => state.step)).toEqual(["signing", "submitted", "completed"]);

  await sale.write("refund", [3n], { from: evm.buyer });
  const paid = { state: { step: "completed" }, paid: { value: PRICE } };
  await expect.poll(store.returns).toMatchObject([paid, paid, paid]);
  expect(returned.sort()).toEqual([2n, 3n]);
});
