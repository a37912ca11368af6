import { connectorsForWallets, RainbowKitProvider, useConnectModal } from "@rainbow-me/rainbowkit";
import "@rainbow-me/rainbowkit/styles.css";
import { injectedWallet } from "@rainbow-me/rainbowkit/wallets";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { RefundPanel } from "refundkit";
import "refundkit/styles.css";
import { WagmiRefundProvider } from "refundkit/wagmi";
import { createConfig, http, WagmiProvider } from "wagmi";

const { chain, item, paymasters } = JSON.parse(new URLSearchParams(location.search).get("setup")!);

// With only this wallet, nothing calls WalletConnect's relay.
const wallets = [{ groupName: "Installed", wallets: [injectedWallet] }];
const config = createConfig({
  chains: [chain],
  connectors: connectorsForWallets(wallets, { appName: "Shop", projectId: "unused" }),
  transports: { [chain.id]: http(chain.rpcUrls.default.http[0]) },
});

function Shop() {
  const { openConnectModal } = useConnectModal();
  return (
    <WagmiRefundProvider onConnect={openConnectModal} paymasters={paymasters}>
      <RefundPanel item={item} />
    </WagmiRefundProvider>
  );
}

createRoot(document.getElementById("root")!).render(
  <WagmiProvider config={config}>
    <QueryClientProvider client={new QueryClient()}>
      <RainbowKitProvider>
        <Shop />
      </RainbowKitProvider>
    </QueryClientProvider>
  </WagmiProvider>,
);
