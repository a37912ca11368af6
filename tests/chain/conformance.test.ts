import { createRefundStore, type RefundItem } from "refundkit/core";
import { evmSource } from "refundkit/evm";
import { createWalletClient, getAddress, http, parseEther, zeroAddress } from "viem";
import { expect, it, onTestFinished } from "vitest";
import { describeSource, type Purchase } from "../conformance/source";
import { chainForFile, PRICE, sellNft, watchIncome, WINDOW } from "../support/evm-shop";

const evm = chainForFile();

async function purchaseOf(item: RefundItem, more: Partial<Purchase> = {}): Promise<Purchase> {
  const ids = item.tokenId === undefined ? [] : [1, "1", "0x01"];
  const contracts = [getAddress(item.contract), `0x${item.contract.slice(2).toUpperCase()}`];
  return {
    source: evmSource({ clients: [evm.client] }),
    item,
    spellings: [
      ...ids.map((tokenId) => ({ ...item, tokenId })),
      ...contracts.map((contract) => ({ ...item, contract })),
    ],
    buyer: { account: evm.buyer, wallet: evm.wallet(evm.buyer) },
    stranger: { account: evm.other, wallet: evm.wallet(evm.other) },
    price: PRICE,
    refunded: await watchIncome(evm, evm.buyer),
    passDeadline: () => evm.travel(WINDOW + 1),
    ...more,
  };
}

describeSource("an NFT with a deadline in blocks", async () =>
  purchaseOf(await evm.buy(await evm.deploy("FinalNft", [PRICE, 20n])), { passDeadline: () => evm.mine(20) }),
);

describeSource("an NFT with a deadline in seconds", async () => purchaseOf((await sellNft(evm, "TimedNft")).item));

describeSource(
  "a fungible token with a window for each buyer",
  async () => {
    const quantity = parseEther("10");
    const token = await evm.deploy("TimedToken", [zeroAddress, PRICE / 10n, WINDOW]);
    await token.write("buy", [quantity], { from: evm.buyer, value: PRICE });
    return purchaseOf(token.item(), { quantity });
  },
  { divisible: true },
);

it("signs as the named account, where the wallet offers several", async () => {
  const { source, item, refunded } = await purchaseOf((await sellNft(evm, "TimedNft")).item);
  const wallet = createWalletClient({ chain: evm.chain, transport: http(evm.url) });
  const store = createRefundStore({ source, wallet, account: evm.buyer, storage: null });
  onTestFinished(store.destroy);
  await store.requestReturn(await store.preview([{ item }]));
  expect(await refunded()).toBe(PRICE);
});
