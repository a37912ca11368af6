import { headers } from "next/headers";
import { RefundPanel } from "refundkit";
import { cookieToInitialState } from "wagmi";
import { readRefunds } from "../lib/read-refunds";
import { chain, createWagmiConfig } from "../lib/wagmi";
import { Providers } from "./providers";

const items = [1n, 2n, 3n, 4n].map((tokenId) => ({
  chainId: chain.id,
  contract: process.env.NEXT_PUBLIC_COLLECTION!,
  tokenId,
  name: `Dune #${tokenId}`,
}));

export default async function Page() {
  const wagmiState = cookieToInitialState(createWagmiConfig(), (await headers()).get("cookie"));
  const account = wagmiState?.connections.get(wagmiState.current ?? "")?.accounts[0];
  return (
    <Providers wagmiState={wagmiState} refundData={await readRefunds(items, account)}>
      <main>
        <h1>Dune</h1>
        {items.map((item) => (
          <RefundPanel key={item.name} item={item} aria-label={item.name} />
        ))}
      </main>
    </Providers>
  );
}
