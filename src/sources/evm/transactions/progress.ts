import type { Hash } from "viem";
import type { RefundProgress } from "../../../state/source.js";
import type { Chain } from "../chain.js";
import { type Ticket, writeTicket } from "./ticket.js";

/** What one check learnt that is not worth storing. */
export interface Findings {
  isFinal?: boolean;
  cause?: unknown;
}

const UNSEEN_SLOW_AFTER = 30_000;

/** What the ticket amounts to. */
export function progressOf(chain: Chain, ticket: Ticket, { isFinal = false, cause }: Findings = {}): RefundProgress {
  const { mined, failure, sentAt, isShown } = ticket;
  const common = {
    ticket: writeTicket(ticket),
    // What replaced this return may be another one.
    transaction: mined && mined.outcome !== "replaced" ? mined.hash : (ticket.hash ?? ticket.callsId),
    explorerUrl: explorerUrlOf(chain, ticket),
  };

  if (mined?.verdict) {
    const { height, reason, paid, skipped } = mined.verdict;
    const ending = { ...common, height, final: isFinal };
    if (reason) return { ...ending, step: "rejected", reason, cause };
    return { ...ending, step: "completed", paid: paid && { ...paid, value: BigInt(paid.value) }, skipped };
  }
  if (mined) return { ...common, step: mined.outcome === "ran" ? "confirmed" : "submitted" };
  if (failure) return { ...common, step: "rejected", reason: failure, height: 0, final: false };
  if (sentAt === undefined) return { ...common, step: "signing" };
  return { ...common, step: "submitted", slow: !isShown && Math.abs(Date.now() - sentAt) > UNSEEN_SLOW_AFTER };
}

/** Only for a transaction that a node has shown: any other link would be dead. */
export function explorerUrlOf({ client }: Chain, { mined, failure, isShown, hash: sent }: Ticket): string | undefined {
  const hash: Hash | undefined = mined?.hash ?? (isShown && !failure ? sent : undefined);
  const explorer = client.chain?.blockExplorers?.default.url;
  return hash && explorer && `${explorer.replace(/\/$/, "")}/tx/${hash}`;
}
