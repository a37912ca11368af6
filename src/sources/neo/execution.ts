// What a script did, in a dry run or in a block.

import type { RefundAmount, RefundReason } from "../../state/types.js";
import { type Chain, type Execution, request } from "./chain.js";
import { amountOf } from "./contracts.js";
import { asBytes, asHash, asInteger, asList } from "./encoding.js";
import type { Hash, TokenRef } from "./identifiers.js";
import { GAS } from "./script.js";

export interface Transaction {
  script: string;
  /** The first pays the fees. */
  signers: { account: Hash }[];
  sysfee: string;
  netfee: string;
  validuntilblock: number;
  blocktime?: number;
}

export interface Payment {
  token: Hash;
  value: bigint;
}

/** What the account gained of a NEP-17 token, or of one NEP-11 id. A loss is below zero. */
export interface Movement extends TokenRef {
  value: bigint;
}

// The first row that fits wins.
const MEANINGS: [RefundReason, RegExp][] = [
  ["expired", /expired/i],
  ["already-used", /already.?(refunded|returned|used)/i],
  ["not-eligible", /not.?(refundable|eligible)|no.?auth/i],
  ["not-owner", /not.?(the )?owner/i],
  ["too-many", /RefundExceeds/i],
  ["locked", /paused|\blocked|frozen/i],
  ["seller-cannot-pay", /(transfer|payment).?failed/i],
];

export function readTransaction(chain: Chain, hash: string): Promise<Transaction | undefined> {
  return request(chain, "getrawtransaction", hash, 1);
}

/** Nothing until the transaction is in a block, and the node has its log. */
export async function readExecution(
  chain: Chain,
  hash: string,
): Promise<(Execution & { vmstate: string }) | undefined> {
  type Log = { executions: (Execution & { vmstate: string })[] };
  return (await request<Log>(chain, "getapplicationlog", hash))?.executions[0];
}

/** GAS must be among the chain's known units. */
export function feePaidBy(
  chain: Chain,
  { signers, sysfee, netfee }: Transaction,
  account: Hash,
): RefundAmount | undefined {
  return signers[0]?.account === account ? amountOf(chain, GAS, BigInt(sysfee) + BigInt(netfee)) : undefined;
}

/** Why a script faulted, from its text. */
export function reasonOf(fault: string | null | undefined): RefundReason {
  return MEANINGS.find(([, pattern]) => pattern.test(fault ?? ""))?.[0] ?? "unknown";
}

/** All that came to the account or left it, by `Transfer` notifications. */
export function movementsOf({ notifications }: Pick<Execution, "notifications">, account: Hash): Movement[] {
  const movements = new Map<string, Movement>();
  for (const { contract, eventname, state } of notifications) {
    const fields = asList(state);
    if (eventname !== "Transfer" || !fields) continue;
    const [from, to] = fields.map(asHash);
    // Moving NEO mints the GAS that its holders had earned anyway.
    if (contract === GAS && !from) continue;
    const id = fields.length > 3 ? (asBytes(fields[3]) ?? "") : undefined;
    const gain = (BigInt(to === account) - BigInt(from === account)) * (asInteger(fields[2]) ?? 0n);
    movements.set(contract + id, { contract, id, value: (movements.get(contract + id)?.value ?? 0n) + gain });
  }
  return [...movements.values()].filter(({ value }) => value);
}

/** The refund: in `expected` if that moved, else in the NEP-17 token that did. */
export function paymentOf(movements: Movement[], returned: Hash, expected: Hash | undefined): Payment | undefined {
  const gains = movements.filter(({ contract, id, value }) => value > 0n && id === undefined && contract !== returned);
  const gain = gains.find(({ contract }) => contract === expected) ?? gains[0];
  return gain && { token: gain.contract, value: gain.value };
}
