import { createRefundStore } from "refundkit/core";
import { evmSource } from "refundkit/evm";
import type { TestChain } from "../support/evm";
import { startNode } from "../support/evm-node";
import { memoryStorage } from "../support/storage";
import { scriptedWallet } from "../support/wallet";
import { speakCalls } from "../support/wallet-accounts";

/** One buyer's device: a node, a wallet, a storage that lasts the whole soak, and the tabs that are open. */
export async function shopperOf(evm: TestChain, buyer, { tamper, moment, contracts }) {
  const node = await startNode(evm, (call, forward) => shopper.quirk?.(call, forward));
  const wallet = scriptedWallet(evm, buyer.address);
  wallet.install();
  const storage = memoryStorage();

  const counted =
    (counter, action) =>
    async (...asked) => {
      shopper[counter]++;
      return action(...asked).finally(() => shopper[counter]--);
    };

  function open() {
    // A new page has a new client, and knows nothing of the node.
    const source = tamper(evmSource({ clients: [{ ...node.client }], contracts }));
    const store = createRefundStore({
      source: {
        ...source,
        prepare: counted("preparing", source.prepare),
        intend: counted("preparing", source.intend),
        read: counted("looking", source.read),
        check: counted("looking", source.check),
      },
      wallet: wallet.client(),
      storage,
      onEvent: (event) => event.type === "step" && shopper.steps.push({ ...event, ...moment() }),
      onReturned: ({ id }) => shopper.announced.push(id),
    });
    if (shopper.line) store.watch(shopper.line.item).subscribe(() => {});
    return store;
  }

  const shopper = {
    ...buyer,
    node,
    wallet,
    statuses: buyer.kind === "bundled" && speakCalls(wallet),
    quirk: undefined,
    line: undefined,
    tabs: [],
    /** How many such calls to the source are under way. */
    preparing: 0,
    looking: 0,
    steps: [],
    announced: [],
    /** Closes every tab, and opens this many. */
    reload(count = shopper.tabs.length) {
      for (const tab of shopper.tabs) tab.destroy();
      shopper.tabs = Array.from({ length: count }, open);
    },
  };
  return shopper;
}
