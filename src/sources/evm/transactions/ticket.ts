import type { Hash } from "viem";
import type { RefundReason } from "../../../state/types.js";
import type { Currency } from "../read/currency.js";
import type { Payload } from "../dry-run/payload.js";

/** All that is known of one return. It is stored, so a change of meaning needs a new version. */
export interface Ticket extends Payload {
  version: 1;
  /** The RPC's block number, and the account's count of mined transactions, before the wallet was asked. */
  start: NonceCursor;
  /** Lower nonces were taken before the wallet was asked, if only by transactions still waiting. */
  firstNonce: number;

  /** By the device's clock: when the call was first known to have left the wallet. */
  sentAt?: number;
  /** What the wallet answered. A Safe's hash names no transaction. */
  hash?: Hash;
  callsId?: string;
  /** A node has shown a transaction under `hash`. */
  isShown?: boolean;
  /** From a node or from the signature itself, never a guess. */
  nonce?: number;

  /** How far the two searches have come. */
  nonces?: NonceCursor;
  logs?: { block: number; span: number };

  mined?: Mined;
  /** A failure that no block holds. A transaction found later overrules it. */
  failure?: RefundReason;
}

export interface NonceCursor {
  block: number;
  nonce: number;
}

/** The transaction that settles the return, for as long as its block stands. */
export interface Mined {
  hash: Hash;
  block: number;
  blockHash: Hash;
  outcome: "ran" | "failed" | "replaced";
  /** The account sent the call itself, with no smart account or relay in between. */
  isDirect: boolean;
  verdict?: Verdict;
  /** The node has been failing to show the state around the block. */
  trouble?: { since: number; tries: number };
}

/** With no `reason`, the return completed. The amount is in decimal. */
export interface Verdict {
  height: number;
  reason?: RefundReason;
  paid?: Currency & { value: string };
  skipped?: number[];
}

export function writeTicket(ticket: Ticket): string {
  return JSON.stringify(ticket);
}

export function readTicket(text: string): Ticket {
  const ticket = JSON.parse(text) as Ticket;
  if (ticket.version === 1) return ticket;
  throw new TypeError(`This ticket is of version ${ticket.version}, which is not known here.`);
}
