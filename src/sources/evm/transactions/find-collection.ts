// Whether a claim has been paid by a transaction that its return knows nothing of.

import { type Address, type Hash, pad, type RpcTransaction, toHex } from "viem";
import { type Candidate, payerOf, type Step } from "../dry-run/attempt.js";
import type { DryRunContext } from "../dry-run/context.js";
import { ifOffered, lower } from "../rpc/call.js";
import { findLogs, type LogFilter, movementsIn, TRANSFER } from "../rpc/logs.js";
import { NATIVE } from "../rpc/values.js";
import { ifKept, readNonce, readReceipt, readTransactions, requestKnown } from "./blocks.js";
import { measurePayment } from "./payment.js";
import { bisect } from "./search.js";
import type { Ticket } from "./ticket.js";

/** A claim that its contract refuses, and the paused return that it belongs to. */
export interface OpenClaim {
  run: DryRunContext;
  candidates: readonly Candidate[];
  ticket: Ticket;
  step: Step;
  /** The call names NFTs, and so pays for nothing else. */
  isOwn: boolean;
}

/** What earlier looks have seen. */
interface Seen {
  paid: Map<Hash, bigint>;
  nonces: Set<number>;
}

// In one look. Later looks find the rest.
const MOST_TRANSACTIONS = 6;
const MOST_LOG_REQUESTS = 20;

/** False also where the node does not show it. */
export async function wasCollected(claim: OpenClaim): Promise<boolean> {
  const { run, ticket, isOwn } = claim;
  if (!isOwn && !ticket.payout) return false;
  // A shared call may have paid only the credits from before this return.
  const owed = isOwn ? 1n : BigInt(ticket.payout!) + BigInt(ticket.credited ?? 0);
  const key = `collections ${ticket.mined!.hash}`;
  const seen = run.chain.memory.get<Seen>(key) ?? { paid: new Map(), nonces: new Set() };
  const isPaid = (): boolean => [...seen.paid.values()].reduce((sum, each) => sum + each, 0n) >= owed;

  for (const search of isPaid() ? [] : [loggedSince, sentSince]) {
    for await (const transaction of search(claim, seen)) {
      if (!seen.paid.has(transaction.hash)) seen.paid.set(transaction.hash, await paidBy(claim, transaction));
      run.chain.memory.set(key, seen);
      if (isPaid()) return true;
    }
  }
  return isPaid();
}

/** The return took its NFTs out of the wallet. */
export function tookTokens({ stakes, account }: Ticket): boolean {
  return stakes.some(({ before, quantity }) => quantity === undefined && BigInt(before) === BigInt(account));
}

/** What a transaction paid, if it made the claim or disposed of the returned token, as a seller's own call may. */
async function paidBy({ run, candidates, ticket, step, isOwn }: OpenClaim, sent: RpcTransaction): Promise<bigint> {
  const { client } = run.chain;
  const { account, payout, currency } = ticket;
  const isClaim = sent.input.includes(step.data.slice(2));
  if (!isClaim && !tookTokens(ticket)) return 0n;
  const receipt = await readReceipt(client, sent.hash);
  const moves = movementsIn(receipt.logs).filter(({ from, to }) => from !== account && to !== account);
  const disposes = candidates.every(({ itemResults: { contract, id } }) =>
    moves.some((move) => move.token === contract.address && id !== undefined && move.id === id),
  );
  const isDirect = lower(sent.from) === account && sent.to?.toLowerCase() === step.to;
  // The same call may have gone to another contract.
  const isElsewhere = lower(sent.from) === account && !isDirect && !sent.input.includes(step.to.slice(2));
  if (!Number(receipt.status) || !(disposes || (isClaim && !isElsewhere))) return 0n;

  const mined = { hash: sent.hash, block: Number(receipt.blockNumber), blockHash: receipt.blockHash, isDirect };
  const call = { ...step, account, payout: payout && String(BigInt(payout) + BigInt(ticket.credited ?? 0)) };
  const paid = await ifOffered(ifKept(measurePayment(client, call, mined, receipt, currency?.token ?? NATIVE)));
  // A pruned node cannot say what it paid, but its logs still show that the claim did its work.
  return paid ?? (isOwn && isDirect && isClaim && disposes ? 1n : 0n);
}

/** Transactions whose logs name the account or the token, newest first. */
async function* loggedSince({ run, candidates, ticket }: OpenClaim, seen: Seen): AsyncGenerator<RpcTransaction> {
  const { client } = run.chain;
  const { contract, id } = candidates[0]!.itemResults;
  const payer = payerOf(contract);
  const address: Address[] = [...new Set([contract.address, payer])];
  const account = pad(ticket.account);
  const coin = ticket.currency?.token ?? NATIVE;
  const filters: LogFilter[] = [
    { address, topics: [null, account] },
    { address, topics: [null, null, account] },
    // A Safe logs the ether that it receives.
    coin === NATIVE
      ? { address: ticket.account, topics: [null, pad(payer)] }
      : { address: coin, topics: [TRANSFER, pad(payer), account] },
  ];
  if (contract.kind === "erc721") filters.push({ address, topics: [TRANSFER, null, null, pad(toHex(id!))] });

  const range = { fromBlock: ticket.mined!.block + 1, toBlock: Number(run.pinnedBlock) };
  const { logs } = await findLogs(client, { filters, ...range, budget: { requests: MOST_LOG_REQUESTS } });
  const hashes = [...new Set(logs.map(({ transactionHash }) => transactionHash!))];
  for (const hash of hashes.filter((each) => !seen.paid.has(each)).slice(0, MOST_TRANSACTIONS)) {
    yield await requestKnown<RpcTransaction>(client, "eth_getTransactionByHash", hash);
  }
}

/** The account's own transactions, newest first, since a payment in ether may log nothing. */
async function* sentSince({ run, ticket }: OpenClaim, { nonces }: Seen): AsyncGenerator<RpcTransaction> {
  const { client } = run.chain;
  const { account, firstNonce } = ticket;
  const since = ticket.mined!.block;
  let latest = Number(run.pinnedBlock);
  let room = MOST_TRANSACTIONS;
  for (let nonce = (await readNonce(client, account, latest)) - 1; nonce >= firstNonce && room; nonce--) {
    if (nonces.has(nonce)) continue;
    room--;
    const { block, isExact } = await bisect(since - 1, latest, async (at) => {
      return (await readNonce(client, account, at)) > nonce;
    });
    if (block > since) yield* (await readTransactions(client, block)).filter(({ from }) => lower(from) === account);
    nonces.add(nonce);
    // The rest are from before the return, or beyond the state that the node has kept.
    if (block <= since || !isExact) while (nonce > firstNonce) nonces.add(--nonce);
    latest = block;
  }
}
