import type { RefundSending } from "../../state/source.js";
import { failedAtPrompt, failedBeforePrompt } from "../wallet-errors.js";
import type { Chain } from "./chain.js";
import { reasonOf } from "./faults.js";
import { toHash } from "./identity.js";
import { explorerUrlOf, type Ticket } from "./ticket.js";
import { accountsOf, isOnOtherNetwork, type NeoWallet, sign } from "./wallets.js";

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
