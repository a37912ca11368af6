import { createReturnService } from "./returns/service.js";
import { assembleStore } from "./store.js";
import type { RefundStore, RefundStoreOptions } from "./types.js";

/**
 * A store without React. It starts at once, and resumes the returns that it finds in its storage.
 *
 * @example
 * const store = createRefundStore({ source, wallet });
 * const [result] = await store.load([item]);
 */
export function createRefundStore<Wallet>(options: RefundStoreOptions<Wallet>): RefundStore {
  const controls = assembleStore(options, createReturnService);
  if (options.initialData) controls.hydrate(options.initialData);
  controls.handle(options);
  controls.connect(options.wallet, options.account);
  controls.start();
  return controls.store;
}
