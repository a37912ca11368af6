import { createRefundStore, type RefundData, type RefundItem } from "refundkit/core";
import { evmSource } from "refundkit/evm";
import { createWagmiConfig } from "./wagmi";

// A source holds nothing about a visitor, so all requests share it. A store does, so each has its own.
const source = evmSource({ clients: [createWagmiConfig().getClient()] });

export async function readRefunds(items: RefundItem[], account: string | undefined): Promise<RefundData> {
  const store = createRefundStore({ source, account, storage: null });
  try {
    await store.load(items);
    return store.dehydrate();
  } finally {
    store.destroy();
  }
}
