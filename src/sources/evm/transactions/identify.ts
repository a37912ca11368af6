import { type RpcTransaction, type RpcTransactionReceipt, toHex } from "viem";
import { wentBack } from "../dry-run/payload.js";
import type { EvmClient } from "../rpc/request.js";
import { ifKept, readReceipt } from "./past-blocks.js";
import { lower, showsReturn } from "./movements.js";
import { isNamedBy, operationOf } from "./operations.js";
import { replay } from "./reason.js";
import type { Mined, Ticket } from "./ticket.js";

/** A mined transaction that may settle the return. */
export interface CandidateTransaction {
  transaction: RpcTransaction;
  /** The wallet named it: by its hash alone, or with an EIP-5792 status. */
  word?: "sent" | "succeeded" | "failed";
}

export interface Find {
  mined: Mined;
  receipt: RpcTransactionReceipt;
}

/** What the transaction did with the return's call. Nothing, if it has no bearing on it. */
export async function identify(
  client: EvmClient,
  ticket: Ticket,
  { transaction, word }: CandidateTransaction,
  taken: readonly string[],
): Promise<Find | undefined> {
  const { hash, from, to, nonce } = transaction;
  const input = transaction.input.toLowerCase();
  const isOwn = lower(from) === ticket.account;
  // A wallet may add a suffix, and a smart account wraps the call as it is.
  const isDirect = isOwn && to?.toLowerCase() === ticket.to && input.startsWith(ticket.data);
  const isCarried = isDirect || (input.includes(ticket.data.slice(2)) && input.includes(ticket.to.slice(2)));
  if (isOwn && Number(nonce) === ticket.nonce) word ??= "sent";

  const isRepeatable = ticket.lines.some(({ quantity }) => quantity);
  const isEarlier = taken.includes(hash) || (isRepeatable && isOwn && Number(nonce) < ticket.firstNonce);
  // A hash that no node has shown may be a Safe's own, which only the receipt would name.
  const mayBeNamed = !isOwn && !!ticket.hash && !ticket.isShown;
  if (!word && (isEarlier || !(isCarried || mayBeNamed))) return undefined;

  const receipt = await readReceipt(client, hash);
  let outcome: Mined["outcome"] | undefined;
  if (isDirect) outcome = Number(receipt.status) ? "ran" : "failed";
  else if (isOwn && !isCarried && hash !== ticket.hash) outcome = "replaced";
  else outcome = await outcomeWithin(client, ticket, receipt, { word, isCarried, taken });

  const { blockNumber, blockHash } = receipt;
  return outcome && { receipt, mined: { hash, block: Number(blockNumber), blockHash, outcome, isDirect } };
}

/** A bundle succeeds even when the call inside it fails. */
async function outcomeWithin(
  client: EvmClient,
  ticket: Ticket,
  receipt: RpcTransactionReceipt,
  { word, isCarried, taken }: Pick<CandidateTransaction, "word"> & { isCarried: boolean; taken: readonly string[] },
): Promise<Mined["outcome"] | undefined> {
  const operation = operationOf(ticket, receipt.logs);
  const { id, logs, succeeded } = operation;
  const hasRun = succeeded !== false && showsReturn(ticket, logs, receipt.logs);
  if (!word && !isNamedBy(ticket, operation)) return hasRun && isCarried && !taken.includes(id!) ? "ran" : undefined;
  if (hasRun) return "ran";
  if (!Number(receipt.status) || succeeded === false || word === "failed") return "failed";

  // With no report, the transaction may only have queued the call for other signers.
  const isExecuted = succeeded || word === "succeeded";
  if (!isExecuted && !isCarried) return undefined;
  const block = Number(receipt.blockNumber);
  const hasGone = await ifKept(wentBack(client, ticket, toHex(block)));
  if (hasGone === false && !(await replay(client, ticket, block)).ok) return "failed";
  return isExecuted || hasGone ? "ran" : undefined;
}
