import { type Address, type Hash, type RpcBlock, type RpcTransactionReceipt, toHex } from "viem";
import { RefundError } from "../../../state/error.js";
import type { RefundChainReturn } from "../../../state/history.js";
import { defined } from "../../../state/plain-data.js";
import { FINAL_AFTER } from "../../../state/return-reducer.js";
import type { RefundLine } from "../../../state/types.js";
import { isRequest } from "../dialects/detect.js";
import { nativeCurrency } from "../read/currency.js";
import { read } from "../read/read.js";
import { ifOffered, lower } from "../rpc/call.js";
import { movementsIn } from "../rpc/logs.js";
import { type EvmClient, request } from "../rpc/request.js";
import { readTransaction, requestKnown } from "../transactions/blocks.js";
import { explorerUrlOf } from "../transactions/check.js";
import { feeOf } from "../transactions/payment.js";
import { canWithdraw, creditOf, mayHaveOtherCredit } from "./credit.js";
import { findCalls } from "./find-calls.js";
import { type MinedCalls, type MinedTransaction, ownLogs, readPaid } from "./read-paid.js";
import { readRefundFunctions, type RefundFunctions } from "./refund-functions.js";
import { hasReallyLeft, namedLines, takenLines, unloggedLines, wentToSeller } from "./returned-lines.js";
import type { Search } from "./search.js";
import { isTokenCall } from "./transfers.js";

/** One account's part in one transaction. */
export interface Found {
  returned: RefundChainReturn;
  block: number;
  blockHash: Hash;
  /** `request`: the item went back, and a claim will pay. `claim`: it paid, for the ids in `lines`, if any. */
  part: "whole" | "request" | "claim";
  /** For a `claim`: why it may instead be a whole return, if no request is found for it. */
  doubt?: RefundError;
  /** For a `request`: what it added to the account's credit, where that can be shown. */
  credit?: bigint;
}

export async function readMined({ chain }: Search, hash: Hash): Promise<MinedTransaction> {
  const [transaction, receipt] = await Promise.all([
    readTransaction(chain.client, hash),
    request<RpcTransactionReceipt | null>(chain.client, "eth_getTransactionReceipt", hash),
  ]);
  if (transaction && receipt?.blockNumber) return { transaction, receipt };
  const problem = transaction || receipt ? "is not mined yet" : `is not known on chain ${chain.id}`;
  throw new RefundError("unconfirmed", `Transaction ${hash} ${problem}. Ask again later.`);
}

/** The returns that a transaction made, one for each account. Throws where that cannot be told. */
export async function readReturns(
  search: Search,
  general: RefundFunctions,
  mined: MinedTransaction,
  only?: Address,
): Promise<Found[]> {
  const { receipt } = mined;
  if (!Number(receipt.status)) return [];
  const { collection } = general;
  const moved = movementsIn(receipt.logs).find(({ token }) => token === collection.address);
  const [functions] =
    general.dialect || moved?.id === undefined ? [general] : await readRefundFunctions(search, [collection], moved.id);

  const { calls, isDirect } = await findCalls(search.chain, functions!, mined, only);
  const found: Found[] = [];
  for (const account of new Set(calls.map((each) => each.account))) {
    const logs = isDirect ? receipt.logs : ownLogs(account, receipt);
    const own = calls.filter((each) => each.account === account);
    const one = await readReturn(search, { ...mined, functions: functions!, account, calls: own, isDirect, logs });
    if (one) found.push(one);
  }
  // The contract refunds by a call that is not known here, and this may have been it.
  if (!found.length && functions!.error?.code === "needs-setting" && mayBeUnknownRefund(functions!, mined)) {
    throw functions!.error;
  }
  return found;
}

async function readReturn(search: Search, mined: MinedCalls): Promise<Found | undefined> {
  const { chain } = search;
  const { functions, account, calls, receipt, isDirect } = mined;
  const { collection, takesNothing, dialect } = functions;
  const isRefund = calls.some(({ signature }) => functions.refunds.includes(signature));
  const mayTake = isRefund && !takesNothing;
  const logged = mayTake ? takenLines(mined) : [];
  if (logged.length && (await hasReallyLeft(chain.client, mined, logged[0]!)) === false) return undefined;
  const unlogged = mayTake && !logged.length ? await unloggedLines(chain.client, mined) : [];
  const taken = [...logged, ...(unlogged ?? [])];
  const doubt = unlogged ? undefined : unloggedError(mined);
  // A built-in dialect's claim calls are only guesses.
  const ownClaims = dialect && !dialect.isBuiltIn ? dialect.claim : [];
  const asksOnly = calls.every(({ signature }) =>
    ownClaims.length ? !ownClaims.includes(signature) : isRequest(signature),
  );
  if (doubt && asksOnly) throw doubt;
  if (!taken.length && asksOnly && !takesNothing) return undefined;

  const { transactionHash: hash, blockNumber, blockHash } = receipt;
  const block = Number(blockNumber);
  const [measured, standing] = await Promise.all([readPaid(chain, mined), readBlock(search, { block, blockHash })]);
  if (!standing) throw new RefundError("unconfirmed", `The block of ${hash} was replaced. Ask again.`);

  const isPaid = !!measured?.value;
  // State tells of a whole block, so only the payment ties the loss to this call.
  if (unlogged?.length && !isPaid) throw unloggedError(mined);
  const lines = taken.length ? taken : namedLines(mined);
  // Where nothing leaves, a call can succeed and do nothing, so only a payment shows a return.
  if (!taken.length && !isPaid && !asksOnly) {
    if (measured && doubt) throw doubt;
    if (measured) return undefined;
    if (!mined.logs.some(({ address }) => functions.contracts.includes(lower(address)))) {
      throw new RefundError("unconfirmed", `The node cannot show whether ${hash} paid. Ask one that keeps old state.`);
    }
  }
  if (taken.length && !isPaid && !wentToSeller(mined)) {
    const message = `In ${hash} an item left ${account} for another account, and no refund can be seen.`;
    throw new RefundError("unconfirmed", `${message} It may have been sold or given away.`);
  }
  const waiting = !isPaid && (await hasClaim(search, lines, account));
  const paysLater = !isPaid && (waiting || asksOnly || (!!measured && (await canWithdraw(search, mined, block))));
  const isMixed = isPaid && taken.length > 0 && (await mayHaveOtherCredit(search, mined));
  const returned = defined({
    id: `${chain.id}:${hash.toLowerCase()}:${collection.address}:${account}`,
    account,
    chainId: chain.id,
    transaction: hash,
    lines,
    paid: paysLater || isMixed ? undefined : measured,
    fee: isDirect ? { ...nativeCurrency(chain), value: feeOf(receipt) } : undefined,
    waiting: waiting || undefined,
    endedAt: standing.minedAt,
    final: !waiting && standing.final,
    explorerUrl: explorerUrlOf(chain, hash),
  });
  const isClaim = !taken.length && !asksOnly && !(takesNothing && isRefund && !ownClaims.length);
  const part = isClaim ? "claim" : paysLater || !measured ? "request" : "whole";
  const credit = paysLater && !isClaim ? await creditOf(search, mined, standing.minedAt) : undefined;
  return { returned, block, blockHash, part, doubt, credit };
}

/** Nothing, if the block has been replaced. Throws if the node has none at that height. */
export async function readBlock(
  search: Search,
  { block, blockHash }: Pick<Found, "block" | "blockHash">,
): Promise<{ minedAt: number; final: boolean } | undefined> {
  const { client } = search.chain;
  // First, so that the block is read after it became final.
  const isFinal = await (search.finality ??= readFinality(client));
  const header = await requestKnown<RpcBlock<"latest">>(client, "eth_getBlockByNumber", toHex(block), false);
  return header.hash === blockHash ? { minedAt: Number(header.timestamp) * 1000, final: isFinal(header) } : undefined;
}

/** On a chain with no `finalized` block, one is final once the chain has gone on for long enough after it. */
async function readFinality(client: EvmClient): NonNullable<Search["finality"]> {
  const finalized = await ifOffered(request<RpcBlock | null>(client, "eth_getBlockByNumber", "finalized", false));
  if (finalized) return ({ number }) => Number(number) <= Number(finalized.number);
  const latest = await requestKnown<RpcBlock>(client, "eth_getBlockByNumber", "latest", false);
  return ({ timestamp }) => (Number(latest.timestamp) - Number(timestamp)) * 1000 > FINAL_AFTER;
}

function unloggedError({ account, receipt }: MinedCalls): RefundError {
  const message = `${receipt.transactionHash} logs no transfer, and the node cannot show what it took from ${account}.`;
  return new RefundError("unconfirmed", `${message} Ask one that keeps old state.`);
}

async function hasClaim({ chain }: Search, lines: RefundLine[], account: Address): Promise<boolean> {
  const [facts] = (await read(chain, [lines[0]!.item], account)).facts;
  if (facts instanceof RefundError && facts.code === "unreachable") throw facts;
  return !(facts instanceof RefundError) && !!facts!.claim;
}

function mayBeUnknownRefund(
  { target, collection }: RefundFunctions,
  { transaction, receipt }: MinedTransaction,
): boolean {
  const sender = lower(transaction.from);
  const isMint = movementsIn(receipt.logs).some(({ token, to }) => token === collection.address && to === sender);
  return transaction.to?.toLowerCase() === target && !isTokenCall(transaction.input) && !isMint;
}
