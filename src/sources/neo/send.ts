import type { RefundSending } from "../../state/source.js";
import { failedAtPrompt, failedBeforePrompt } from "../wallet-errors.js";
import { readViews } from "./call-views.js";
import { type Chain, NETWORK_NAMES } from "./chain.js";
import { asInteger } from "./encoding.js";
import { reasonOf } from "./execution.js";
import { toHash } from "./identifiers.js";
import type { Invocation } from "./invocation.js";
import { balanceOf, GAS } from "./script.js";
import { accountsOf, isOnOtherNetwork, type NeoWallet, sign } from "./wallets.js";

/** All that is needed to follow a return after a reload. It is stored as JSON. */
export interface Ticket extends Invocation {
  /** The return is in no block up to this one. */
  searched: number;
  /** The account's GAS and tokens at that block. Any transaction of its own changes them. */
  balances: string;
  hash?: string;
  /** The last block that can hold the transaction. */
  validUntil?: number;
}

export async function intend(chain: Chain, invocation: Invocation): Promise<Ticket> {
  const { balances } = await readBalances(chain, invocation);
  // A node that lags must not make an earlier, equal return count for this one.
  return { ...invocation, searched: chain.highest, balances };
}

export async function readBalances(
  chain: Chain,
  { account, contract }: Invocation,
): Promise<{ height: number; balances: string }> {
  const [{ height }, ...balances] = await readViews(chain, balanceOf(GAS, account), balanceOf(contract, account));
  return { height, balances: balances.map(asInteger).join() };
}

export function explorerUrlOf({ id, explorerUrl }: Chain, hash: string): string | undefined {
  if (explorerUrl) return explorerUrl(hash);
  return NETWORK_NAMES[id] && `https://dora.coz.io/transaction/neo3/${NETWORK_NAMES[id]}/${hash}`;
}

export async function send(chain: Chain, ticket: Ticket, wallet: NeoWallet): Promise<RefundSending> {
  let isAsked = false;
  try {
    const accounts = await accountsOf(wallet);
    if (accounts?.every((account) => toHash(account, "invalid-account") !== ticket.account)) {
      return { unsent: "wrong-account" };
    }
    if (isOnOtherNetwork(wallet, chain.id)) return { unsent: "wrong-chain" };
    isAsked = true;
    const digits = /^(?:0x)?([\da-f]{64})$/i.exec(await sign(wallet, ticket))?.[1];
    if (!digits) throw new Error("The wallet gave no transaction hash.");
    const hash = `0x${digits.toLowerCase()}`;
    return { ticket: JSON.stringify({ ...ticket, hash }), explorerUrl: explorerUrlOf(chain, hash) };
  } catch (cause) {
    return isAsked ? failedAtPrompt(cause, reasonOf) : failedBeforePrompt(cause);
  }
}
