import { askOne } from "./ask.js";
import { type Chain, NETWORK_NAMES } from "./chain.js";
import type { Order } from "./order.js";
import { balanceOf, GAS } from "./script.js";
import { asInteger } from "./stack.js";

/** All that is needed to follow a return after a reload. It is stored as JSON. */
export interface Ticket extends Order {
  /** The return is in no block up to this one. */
  searched: number;
  /** The account's GAS and tokens at that block. Any transaction of its own changes them. */
  balances: string;
  hash?: string;
  /** The last block that can hold the transaction. */
  validUntil?: number;
}

export async function intend(chain: Chain, order: Order): Promise<Ticket> {
  const { balances } = await readBalances(chain, order);
  // A node that lags must not make an earlier, equal return count for this one.
  return { ...order, searched: chain.highest, balances };
}

export async function readBalances(
  chain: Chain,
  { account, contract }: Order,
): Promise<{ height: number; balances: string }> {
  const [{ height }, ...balances] = await askOne(chain, balanceOf(GAS, account), balanceOf(contract, account));
  return { height, balances: balances.map(asInteger).join() };
}

export function explorerUrlOf({ id, explorerUrl }: Chain, hash: string): string | undefined {
  if (explorerUrl) return explorerUrl(hash);
  return NETWORK_NAMES[id] && `https://dora.coz.io/transaction/neo3/${NETWORK_NAMES[id]}/${hash}`;
}
