import { createRoot } from "react-dom/client";
import { RefundPanel, RefundProvider } from "refundkit";
import { neoSource } from "refundkit/neo";
import "refundkit/styles.css";

const { rpcUrl, item, address } = JSON.parse(new URLSearchParams(location.search).get("setup"));

// As with an extension, the key is outside the page: the test exposes `walletInvoke`.
const wallet = {
  network: item.chainId,
  getAccounts: async () => [{ address }],
  invoke: window.walletInvoke,
  on() {},
  removeListener() {},
};

createRoot(document.querySelector("main")).render(
  <RefundProvider source={neoSource({ rpcUrl })} wallet={wallet} locale="en">
    <RefundPanel item={item} />
  </RefundProvider>,
);
