import { createRoot } from "react-dom/client";
import { RefundButton, RefundProvider, RefundRoot, RefundStatusStrip } from "refundkit";
import { evmSource } from "refundkit/evm";
import { createClient, createWalletClient, custom, http } from "viem";

// The wallet lives in the test, as an extension lives outside the page: its prompts outlast a reload.
const { shop, askWallet, countReturn } = window;
const source = evmSource({ clients: [createClient({ chain: shop.chain, transport: http(shop.url) })] });
const request = async (asked) => askWallet(asked).then(({ result, error }) => (error ? Promise.reject(error) : result));
const wallet = createWalletClient({ transport: custom({ request }) });

createRoot(document.querySelector("main")).render(
  <RefundProvider source={source} wallet={wallet} onReturned={({ id }) => countReturn(id)}>
    <RefundRoot item={shop.item}>
      <RefundButton />
      <RefundStatusStrip />
    </RefundRoot>
  </RefundProvider>,
);
