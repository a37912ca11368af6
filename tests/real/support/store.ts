import { createRefundStore } from "refundkit/core";
import { evmSource } from "refundkit/evm";
import { onTestFinished } from "vitest";
import type { TestChain } from "../../support/evm";

/** A store that sends through this wallet. It ends with the test. */
export function openStore(evm: TestChain, wallet, { storage = null, account, client = evm.client, ...options } = {}) {
  const store = createRefundStore({ source: evmSource({ clients: [client], ...options }), wallet, account, storage });
  onTestFinished(store.destroy);
  return store;
}
