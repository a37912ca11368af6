import type { RefundSending } from "../../state/source.js";
import { DECLINED_WORDS } from "../declined.js";
import type { Chain } from "./chain.js";
import { reasonOf } from "./faults.js";
import { toHash } from "./identity.js";
import { explorerUrlOf, type Ticket } from "./ticket.js";
import { accountsOf, isOnOtherNetwork, type NeoWallet, sign } from "./wallets.js";

// Each is matched against an error's code or type, then its text. Numbers from 10000 are NEP-21's.
const NO_GAS = /^10007 |insufficient.?(funds|gas)/im;
const NOT_BUILT = /^(1000[124]|UNSUPPORTED|INVALID|FAILED) |state is FAULT/m;
const DECLINED = /^(10006|4001|5000|CANCELL?ED) /im;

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
    const text = errorTextOf(cause);
    if (NO_GAS.test(text)) return { unsent: "no-gas", cause };
    if (NOT_BUILT.test(text)) return { unsent: reasonOf(text), cause };
    if (DECLINED.test(text) || DECLINED_WORDS.test(text)) return "declined";
    if (!isAsked) return { unsent: "wallet-failed", cause };
    // A timeout or a node's error leaves it open whether the transaction went out.
    throw cause;
  }
}

/** A line for the error and for each that it wraps: its code, then its words. */
function errorTextOf(error: unknown, depth = 4): string {
  if (!error || !depth) return "";
  if (typeof error !== "object") return `: ${error}`;
  const { code, type, message, exception, cause, payload, data, detail } = error as Record<string, unknown>;
  const inner = errorTextOf(cause ?? payload ?? data ?? detail, depth - 1);
  return `${code ?? type} ${message ?? exception}\n${inner}`;
}
