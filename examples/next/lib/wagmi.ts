import { defineChain } from "viem";
import { cookieStorage, createConfig, createStorage, http, injected } from "wagmi";

const rpcUrl = process.env.NEXT_PUBLIC_RPC_URL!;

export const chain = defineChain({
  id: 31337,
  name: "Local chain",
  nativeCurrency: { name: "Ether", symbol: "ETH", decimals: 18 },
  rpcUrls: { default: { http: [rpcUrl] } },
});

/** A config holds a visitor's connection, so on the server each request makes its own. */
export function createWagmiConfig() {
  return createConfig({
    chains: [chain],
    connectors: [injected()],
    transports: { [chain.id]: http(rpcUrl) },
    // In a cookie, so that the server knows whose items to read.
    storage: createStorage({ storage: cookieStorage }),
    ssr: true,
  });
}
