import type { Address, Hex } from "viem";
import type { RefundAction, RefundCall } from "../../../state/types.js";
import { readNumber } from "../rpc/calldata.js";
import type { Currency } from "../read/currency.js";
import type { Block, EvmClient } from "../rpc/request.js";

/** What the dry run hands on to `intend`, `send` and `check`. JSON-safe, so it can go into a ticket as it is. */
export interface Payload {
  chainId: number;
  account: Address;
  /** The `return`. Where that is done, the first of `steps`. */
  to: Address;
  data: Hex;
  /** Enough to ask `prepare` about the same lines again. Numbers are in decimal. */
  lines: { contract: Address; tokenId?: string; quantity?: string }[];
  /** What is expected to move; `token` is zero for the chain's own currency. `null`: not known. */
  currency: (Currency & { token: Address }) | null;
  /** What the dry run saw the account receive, in decimal. `"0"`: the money goes to another address. */
  payout: string | null;
  /** What a `claim` pays beyond `payout`, in decimal: a credit from before this return. */
  credited?: string;
  /** A gas limit for the `return`, in decimal. Set where its cost changes with time, so that an estimate can fall short. */
  gas?: string;
  /** What the `return` changes. Empty where no view shows that it happened. */
  stakes: HoldingCheck[];
  /** Set where no token leaves the wallet. `stakes` are then views such as the item's expiry. */
  item?: RefundCall["item"];
  /** The transactions still to be made, where they are not just one `return`. The `claim` pays, if there is one. */
  steps?: Step[];
  /** The actions that are mined and have worked. `check` adds to it, and `prepare` carries it on. */
  done?: RefundAction[];
  /** Puts back the approval that the account had before this return. Only `prepare` uses it. */
  undo?: Step;
}

export interface Step {
  action: RefundAction;
  to: Address;
  data: Hex;
  /** For `approve` and `revoke`: a view, and what it answers in decimal once the step has worked. */
  proof?: { to: Address; data: Hex; value: string };
  /** A `claim` that has to wait, and so cannot be sent with the steps before it. */
  later?: boolean;
}

export function stepsOf({ steps, to, data }: Payload): Step[] {
  return steps ?? [{ action: "return", to, data }];
}

/** A view whose answer a return changes: a token's owner, or the account's balance. */
export interface HoldingCheck {
  to: Address;
  data: Hex;
  /** In decimal. */
  before: string;
  /** How far a balance falls, in decimal. Left out for an owner. */
  quantity?: string;
}

export function isGivenUp({ before, quantity }: HoldingCheck, value: bigint): boolean {
  return quantity === undefined ? value !== BigInt(before) : value <= BigInt(before) - BigInt(quantity);
}

/**
 * Whether the account no longer has all that it was to return; `undefined` if no view can tell.
 * A sale or a gift looks the same, so alone this does not prove a return.
 */
export async function wentBack(client: EvmClient, { stakes }: Payload, block: Block): Promise<boolean | undefined> {
  if (!stakes.length) return undefined;
  const verdicts = await Promise.all(
    stakes.map(async (stake) => isGivenUp(stake, await readNumber(client, stake, block))),
  );
  return !verdicts.includes(false);
}
