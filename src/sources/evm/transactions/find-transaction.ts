// Finds the mined transaction that settles a ticket, and says whether the call in it ran.

import { type Hex, type RpcTransaction, type RpcTransactionReceipt, toHex } from "viem";
import type { Chain } from "../chain.js";
import type { Step } from "../dry-run/attempt.js";
import { ifOffered, isContractCode, lower } from "../rpc/call.js";
import { type EvmClient, request } from "../rpc/request.js";
import { hasWorked, ifKept, readHead, readNonce, readReceipt, readTransaction } from "./blocks.js";
import { explainFailure, replay } from "./outcome.js";
import { isNamedBy, operationOf, showsStep } from "./receipt-logs.js";
import { searchLogs, searchNonces, UNSETTLED_BLOCKS } from "./search.js";
import { immediateSteps, mainStepOf, type Mined, type Ticket } from "./ticket.js";
import { type CallsStatus, type EvmWallet, readCallsStatus } from "./wallet.js";

export interface SearchContext {
  wallet?: EvmWallet;
  /** The transactions of other returns, which are passed over. */
  taken?: readonly string[];
}

interface CandidateTransaction {
  transaction: RpcTransaction;
  /** The wallet named it: by its hash alone, or with an EIP-5792 status. */
  word?: "sent" | "succeeded" | "failed";
}

interface Found {
  mined: Mined;
  receipt: RpcTransactionReceipt;
}

// Over WalletConnect each question opens the phone's wallet app, so the pause doubles.
const WALLET_PAUSE = { least: 1_000, most: 300_000 };

/** What is learnt on the way goes into the ticket. */
export async function findTransaction(
  chain: Chain,
  ticket: Ticket,
  context: SearchContext,
): Promise<Found | undefined> {
  for await (const candidate of candidatesFor(chain, ticket, context.wallet)) {
    const found = await identify(chain.client, ticket, candidate, context.taken ?? []);
    if (found) return found;
  }
  return undefined;
}

/** Mined transactions that may settle the ticket, cheapest first. */
async function* candidatesFor(chain: Chain, ticket: Ticket, wallet?: EvmWallet): AsyncGenerator<CandidateTransaction> {
  const { client } = chain;
  const own = await lookUp(client, ticket);
  if (own?.blockNumber) yield { transaction: own, word: "sent" };

  const [head, code] = await Promise.all([
    readHead(client),
    request<Hex>(client, "eth_getCode", ticket.account, "latest"),
  ]);
  const status = wallet && (await askForStatus(wallet, ticket, code));
  const named = status?.hash && (await readTransaction(client, status.hash));
  if (named?.blockNumber) yield { transaction: named, word: status!.word === "dropped" ? "failed" : status!.word };

  for await (const transaction of searchNonces(client, ticket, head)) yield { transaction };
  // Logs are dear, and a plain account whose step is still to be made has nothing in them.
  const isInLogs = async (): Promise<boolean> =>
    code !== "0x" || (await hasWorked(client, ticket, mainStepOf(ticket), "latest")) !== false;
  if (head > ticket.start.block && (await isInLogs())) {
    for await (const transaction of searchLogs(client, ticket, head)) yield { transaction };
  }

  if (status?.word === "dropped") ticket.failure = "dropped";
  else if (status?.word === "failed") ticket.failure ??= await explainFailure(chain, ticket);
  else if (!own && (await wasDisplaced(client, ticket, head))) ticket.failure = "cancelled";
}

/** Asks for the wallet's hash, and notes the nonce: without it, a replacement cannot be told from any other payment. */
export async function lookUp(client: EvmClient, ticket: Ticket): Promise<RpcTransaction | undefined> {
  const transaction = ticket.hash && (await readTransaction(client, ticket.hash));
  if (!transaction) return undefined;
  ticket.isShown = true;
  if (lower(transaction.from) === ticket.account) ticket.nonce = Number(transaction.nonce);
  return transaction;
}

/** Only of calls that the wallet gave an id, or of a hash that may be a Safe's own. A plain account's is a transaction's. */
async function askForStatus(wallet: EvmWallet, ticket: Ticket, code: Hex): Promise<CallsStatus | undefined> {
  const { callsId, hash, isShown, entryPoint, failure, sentAt = 0, askedAt = sentAt } = ticket;
  const id = callsId ?? (isContractCode(code) && !isShown && !entryPoint ? hash : undefined);
  const pause = Math.min(Math.max(askedAt - sentAt, WALLET_PAUSE.least), WALLET_PAUSE.most);
  if (!id || failure || Math.abs(Date.now() - askedAt) < pause) return undefined;
  ticket.askedAt = Date.now();
  return readCallsStatus(wallet, id);
}

/** Where the replacement is too old to find: the nonce is long used, and the step was never made. Both by block number. */
async function wasDisplaced(client: EvmClient, ticket: Ticket, head: number): Promise<boolean> {
  const { account, nonce, start, lines } = ticket;
  const settled = head - UNSETTLED_BLOCKS;
  // A balance can be returned and then made good by another purchase.
  if (nonce === undefined || settled <= start.block || lines.some(({ quantity }) => quantity)) return false;
  const used = (await ifOffered(readNonce(client, account, settled))) ?? 0;
  return used > nonce && (await hasWorked(client, ticket, mainStepOf(ticket), toHex(head))) === false;
}

/** What the transaction did with the ticket's call. Nothing, if it has no bearing on it. */
async function identify(
  client: EvmClient,
  ticket: Ticket,
  { transaction, word }: CandidateTransaction,
  taken: readonly string[],
): Promise<Found | undefined> {
  const { hash, from, to, nonce } = transaction;
  const input = transaction.input.toLowerCase();
  const isOwn = lower(from) === ticket.account;
  // A wallet may add a suffix, and a smart account wraps the call as it is.
  const calls = (step: Step): boolean => isOwn && to?.toLowerCase() === step.to && input.startsWith(step.data);
  const carries = (step: Step): boolean =>
    calls(step) || (input.includes(step.data.slice(2)) && input.includes(step.to.slice(2)));
  const offered = immediateSteps(ticket);
  // Where the wallet was not heard, the transaction shows whether it took them as one.
  const steps = ticket.sentSteps ?? (offered.every(carries) ? offered.length : 1);
  const step = mainStepOf(ticket, steps);
  const [isDirect, isCarried] = [calls(step), carries(step)];
  if (isOwn && Number(nonce) === ticket.nonce) word ??= "sent";

  const isRepeatable = ticket.lines.some(({ quantity }) => quantity);
  const isEarlier = taken.includes(hash) || (isRepeatable && isOwn && Number(nonce) < ticket.firstNonce);
  // A hash that no node has shown may be a Safe's own, which only the receipt would name.
  const mayBeNamed = !isOwn && !!(ticket.hash ?? ticket.callsId) && !ticket.isShown;
  if (!word && (isEarlier || !(isCarried || mayBeNamed))) return undefined;

  const receipt = await readReceipt(client, hash);
  let outcome: Mined["outcome"] | undefined;
  if (isDirect) outcome = Number(receipt.status) ? "ran" : "failed";
  else if (!isCarried && offered.some(calls)) outcome = Number(receipt.status) ? undefined : "failed";
  else if (isOwn && !isCarried && hash !== ticket.hash) outcome = "replaced";
  else outcome = await outcomeWithin(client, ticket, step, receipt, { word, isCarried, taken });

  const { blockNumber, blockHash } = receipt;
  return outcome && { receipt, mined: { hash, block: Number(blockNumber), blockHash, outcome, isDirect, steps } };
}

/** A bundle succeeds even when the call inside it fails. */
async function outcomeWithin(
  client: EvmClient,
  ticket: Ticket,
  step: Step,
  receipt: RpcTransactionReceipt,
  { word, isCarried, taken }: Pick<CandidateTransaction, "word"> & { isCarried: boolean; taken: readonly string[] },
): Promise<Mined["outcome"] | undefined> {
  const operation = operationOf(ticket, step, receipt.logs);
  const { id, logs, succeeded } = operation;
  const hasRun = succeeded !== false && showsStep(ticket, step, logs, receipt.logs);
  if (!word && !isNamedBy(ticket, operation)) return hasRun && isCarried && !taken.includes(id!) ? "ran" : undefined;
  if (hasRun) return "ran";
  if (!Number(receipt.status) || succeeded === false || word === "failed") return "failed";

  // With no report, the transaction may only have queued the call for other signers.
  const isExecuted = succeeded || word === "succeeded";
  if (!isExecuted && !isCarried) return undefined;
  const block = Number(receipt.blockNumber);
  const isMade = await ifKept(hasWorked(client, ticket, step, toHex(block)));
  if (isMade === false && !(await replay(client, ticket, block)).ok) return "failed";
  return isExecuted || isMade ? "ran" : undefined;
}
