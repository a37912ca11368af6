import { type Hex, type RpcTransaction, toHex, type WalletClient } from "viem";
import { ifOffered } from "../rpc/call.js";
import type { Chain } from "../chain.js";
import { wentBack } from "../dry-run/payload.js";
import { type EvmClient, request } from "../rpc/request.js";
import { readCallsStatus } from "./calls.js";
import { readHead, readNonce, readTransaction, UNSETTLED_BLOCKS } from "./past-blocks.js";
import type { CandidateTransaction } from "./identify.js";
import { lower } from "./movements.js";
import { reasonOf } from "./reason.js";
import { searchLogs } from "./search-logs.js";
import { searchNonces } from "./search-nonces.js";
import type { Ticket } from "./ticket.js";

/** Mined transactions that may settle the return, cheapest first. What is learnt on the way goes into the ticket. */
export async function* candidateTransactions(
  chain: Chain,
  ticket: Ticket,
  wallet?: WalletClient,
): AsyncGenerator<CandidateTransaction> {
  const { client } = chain;
  const own = await lookUp(client, ticket);
  if (own?.blockNumber) yield { transaction: own, word: "sent" };

  const id = ticket.callsId ?? (ticket.isShown ? undefined : ticket.hash);
  const status = wallet && id ? await readCallsStatus(wallet, id) : undefined;
  for (const hash of status?.hashes ?? []) {
    const transaction = await readTransaction(client, hash);
    if (transaction?.blockNumber) yield { transaction, word: status!.word === "dropped" ? "failed" : status!.word };
  }

  const head = await readHead(client);
  for await (const transaction of searchNonces(client, ticket, head)) yield { transaction };
  if (await mayHaveBeenCarried(client, ticket, head)) {
    for await (const transaction of searchLogs(client, ticket, head)) yield { transaction };
  }

  if (status?.word === "dropped") ticket.failure = "dropped";
  else if (status?.word === "failed") ticket.failure ??= await reasonOf(chain, ticket);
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

/** Logs are dear, and a plain account that still holds the item has nothing in them. */
async function mayHaveBeenCarried(client: EvmClient, ticket: Ticket, head: number): Promise<boolean> {
  if (head <= ticket.start.block) return false;
  const [code, hasGone] = await Promise.all([
    request<Hex>(client, "eth_getCode", ticket.account, "latest"),
    wentBack(client, ticket, "latest"),
  ]);
  return code !== "0x" || hasGone !== false;
}

/** Where the replacement is too old to find: the nonce is long used, and the item never left. Both by block number. */
async function wasDisplaced(client: EvmClient, ticket: Ticket, head: number): Promise<boolean> {
  const { account, nonce, start, lines } = ticket;
  const settled = head - UNSETTLED_BLOCKS;
  // A balance can be returned and then made good by another purchase.
  if (nonce === undefined || settled <= start.block || lines.some(({ quantity }) => quantity)) return false;
  const used = (await ifOffered(readNonce(client, account, settled))) ?? 0;
  return used > nonce && (await wentBack(client, ticket, toHex(head))) === false;
}
