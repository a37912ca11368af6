import type { Address, Hash, Hex, RpcTransactionReceipt } from "viem";
import { RefundError } from "../../../state/error.js";
import type { RefundChainReturn } from "../../../state/history.js";
import { defined } from "../../../state/plain-data.js";
import type { RefundLine } from "../../../state/types.js";
import { isRequest } from "../dialects/detect.js";
import { nativeCurrency } from "../read/currency.js";
import { read } from "../read/read.js";
import { call, encodeCall, lower } from "../rpc/call.js";
import { movementsIn } from "../rpc/logs.js";
import { request } from "../rpc/request.js";
import { parameterTypes } from "../rpc/values.js";
import { ifKept, readBlockStatus, readTransaction, requestKnown } from "../transactions/blocks.js";
import { explorerUrlOf } from "../transactions/check.js";
import { feeOf } from "../transactions/payment.js";
import { operationsOf } from "../transactions/receipt-logs.js";
import { findCalls, type MinedTransaction } from "./find-calls.js";
import { isFinal } from "./is-final.js";
import { type MinedCalls, readPaid } from "./read-paid.js";
import { readRefundFunctions, type RefundFunctions } from "./refund-functions.js";
import { hasReallyLeft, namedLines, takenLines, unloggedLines, wentToSeller } from "./returned-lines.js";
import type { Search } from "./search.js";
import { isTokenCall } from "./transfers.js";

/** One account's part in one transaction. */
export interface Found {
  returned: RefundChainReturn;
  block: number;
  blockHash: Hash;
  /** `request`: the item went back, and the money comes by a claim. `claim`: it came, for the ids in `lines`, if any. */
  part: "whole" | "request" | "claim";
  /** For a `claim`: why it may instead be a whole return, if no request is found for it. */
  doubt?: RefundError;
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

  const { calls, isDirect } = await findCalls(search.chain.client, functions!, mined, only);
  const found: Found[] = [];
  for (const account of new Set(calls.map((each) => each.account))) {
    const operations = operationsOf(account, receipt.logs).filter(({ succeeded }) => succeeded !== false);
    const logs = isDirect ? receipt.logs : operations.flatMap((operation) => operation.logs);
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
  const [measured, header, status] = await Promise.all([
    readPaid(chain, mined),
    requestKnown<{ timestamp: Hex }>(chain.client, "eth_getBlockByNumber", blockNumber, false),
    readBlockStatus(chain.client, { block, blockHash }),
  ]);
  if (status === "replaced") throw new RefundError("unconfirmed", `The block of ${hash} was replaced. Ask again.`);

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
  if (taken.length && !isDirect && !isPaid && !wentToSeller(mined)) {
    const message = `In ${hash} an item left ${account} for another account, and no refund can be seen.`;
    throw new RefundError("unconfirmed", `${message} It may have been sold or given away.`);
  }
  const waiting = !isPaid && (await hasClaim(search, lines, account));
  const paysLater = !isPaid && (waiting || asksOnly || (!!measured && (await canWithdraw(search, mined))));
  const endedAt = Number(header.timestamp) * 1000;
  const returned = defined({
    id: `${chain.id}:${hash.toLowerCase()}:${collection.address}:${account}`,
    account,
    chainId: chain.id,
    transaction: hash,
    lines,
    paid: paysLater ? undefined : measured,
    fee: isDirect ? { ...nativeCurrency(chain), value: feeOf(receipt) } : undefined,
    waiting: waiting || undefined,
    endedAt,
    final: !waiting && (await isFinal(chain.client, status, endedAt)),
    explorerUrl: explorerUrlOf(chain, hash),
  });
  const isClaim = !taken.length && !asksOnly && !(takesNothing && isRefund && !ownClaims.length);
  const part = isClaim ? "claim" : paysLater || !measured ? "request" : "whole";
  return { returned, block, blockHash, part, doubt };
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

/** Whether a return that paid nothing had left the account something to collect. */
async function canWithdraw({ chain }: Search, { functions, account, receipt }: MinedCalls): Promise<boolean> {
  const answers = await Promise.all(
    functions.claims
      .filter((signature) => parameterTypes(signature).every((type) => type === "address"))
      .map((signature) => {
        const data = encodeCall(
          signature,
          parameterTypes(signature).map(() => account),
        );
        return ifKept(call(chain.client, { from: account, to: functions.target, data }, receipt.blockNumber));
      }),
  );
  return answers.some((answer) => answer?.ok);
}

function mayBeUnknownRefund(
  { target, collection }: RefundFunctions,
  { transaction, receipt }: MinedTransaction,
): boolean {
  const sender = lower(transaction.from);
  const isMint = movementsIn(receipt.logs).some(({ token, to }) => token === collection.address && to === sender);
  return transaction.to?.toLowerCase() === target && !isTokenCall(transaction.input) && !isMint;
}
