import type { Address, Hash } from "viem";
import type { RefundReason } from "../../../state/types.js";
import type { Step } from "../dry-run/attempt.js";
import { type Payload, stepsOf } from "../dry-run/payload.js";
import type { Currency } from "../read/currency.js";

/** All that is known of one prompt of a return. It is stored, so a change of meaning needs a new version. */
export interface Ticket extends Payload {
  /** Version 1 has no `steps`, and is otherwise the same. */
  version: 1 | 2;
  /** The RPC's block number, and the account's count of mined transactions, before the wallet was asked. */
  start: NonceCursor;
  /** Lower nonces were taken before the wallet was asked, if only by transactions still waiting. */
  firstNonce: number;
  /** The hash of block 1, on a chain so short that it may be a development chain. */
  firstBlock?: Hash;

  /** By the device's clock: when the call was first known to have left the wallet. */
  sentAt?: number;
  /** How many of the steps the wallet was given. Not known if its answer was never heard. */
  sentSteps?: number;
  /** What the wallet answered. A Safe's hash names no transaction, and nor does a user operation's. */
  hash?: Hash;
  callsId?: string;
  /** Where the user operation will be reported. */
  entryPoint?: Address;
  /** A node has shown a transaction under `hash`. */
  isShown?: boolean;
  /** From a node or from the signature itself, never a guess. */
  nonce?: number;
  /** When the wallet was last asked how the call stands. */
  askedAt?: number;

  /** How far the two searches have come. */
  nonces?: NonceCursor;
  logs?: { block: number; span: number };

  mined?: Mined;
  /** A failure that no block holds. A transaction found later overrules it. */
  failure?: RefundReason;
}

interface NonceCursor {
  block: number;
  nonce: number;
}

/** The transaction that settles the prompt, for as long as its block stands. */
export interface Mined {
  hash: Hash;
  block: number;
  blockHash: Hash;
  outcome: "ran" | "failed" | "replaced";
  /** The account sent the call itself, with no smart account or relay in between. */
  isDirect: boolean;
  /** How many of the steps it is for. Default: one. */
  steps?: number;
  verdict?: Verdict;
  /** The node has been failing to show the state around the block. */
  trouble?: { since: number; tries: number };
}

/** With no `reason`, the transaction did what it was for. */
export interface Verdict {
  height: number;
  /** The block's time in milliseconds, and the network fee in decimal if the account paid it. */
  at?: number;
  fee?: string;
  reason?: RefundReason;
  /** How many of the steps have worked. Default: one, or none with a `reason`. */
  made?: number;
  /** In decimal. */
  paid?: Currency & { value: string };
  skipped?: number[];
}

type Plan = Pick<Payload, "steps" | "done">;

/** The steps that can go out in one prompt. */
export function immediateSteps(payload: Payload): Step[] {
  const steps = stepsOf(payload);
  const firstLater = steps.findIndex(({ later }, place) => later && place > 0);
  return firstLater < 0 ? steps : steps.slice(0, firstLater);
}

/** The step by which a prompt's transaction is sought and judged: its claim, else its return, else its first. */
export function mainStepOf(ticket: Ticket, count = ticket.sentSteps ?? 1): Step {
  const steps = stepsOf(ticket).slice(0, count);
  return steps.findLast(({ action }) => action === "claim" || action === "return") ?? steps[0]!;
}

/** What is made and what is left, now that the ticket's transaction has had its verdict. */
export function planAfter(ticket: Ticket): Required<Plan> {
  const verdict = ticket.mined?.verdict;
  const made = verdict ? (verdict.made ?? (verdict.reason ? 0 : 1)) : 0;
  const steps = stepsOf(ticket);
  const actions = steps.slice(0, made).map(({ action }) => action);
  return { steps: steps.slice(made), done: [...(ticket.done ?? []), ...actions] };
}

/** `prepare` reads what is made and what is left from the text. The plan as sent goes beside it, for a reorg. */
export function writeTicket(ticket: Ticket): string {
  const { steps, done = [] } = ticket;
  return JSON.stringify(steps ? { ...ticket, ...planAfter(ticket), asSent: { steps, done } } : ticket);
}

export function readTicket(text: string): Ticket {
  const { asSent, ...ticket } = JSON.parse(text) as Ticket & { asSent?: Plan };
  if (ticket.version === 1 || ticket.version === 2) return { ...ticket, ...asSent };
  throw new TypeError(`This ticket is of version ${ticket.version}, which is not known here.`);
}
