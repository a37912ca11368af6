import type { Address, Hash, Hex, RpcTransactionReceipt } from "viem";
import { defined } from "../../../state/defined.js";
import { RefundError } from "../../../state/error.js";
import type { RefundChainReturn } from "../../../state/history.js";
import type { RefundLine } from "../../../state/types.js";
import { isRequest } from "../dialects/calls.js";
import { nativeCurrency } from "../read/currency.js";
import { read } from "../read/read.js";
import { call } from "../rpc/call.js";
import { encodeCall } from "../rpc/calldata.js";
import { request } from "../rpc/request.js";
import { parameterTypes } from "../rpc/signature.js";
import { explorerUrlOf } from "../transactions/check.js";
import { readBlockStatus } from "../transactions/finality.js";
import { ifKept, readTransaction, requestKnown } from "../transactions/past-blocks.js";
import { feeOf } from "../transactions/payment.js";
import { lower, movementsIn, totalOf } from "../dry-run/movements.js";
import { operationsOf } from "../transactions/receipt-logs.js";
import { findCalls, type MinedTransaction } from "./find-calls.js";
import { itemOf } from "./read-collections.js";
import { type MinedCalls, readPaid } from "./read-paid.js";
import { readRefundFunctions, type RefundFunctions } from "./refund-functions.js";
import { type Search, spend } from "./search.js";

/** One account's part in one transaction. */
export interface Found {
  returned: RefundChainReturn;
  block: number;
  /** `request`: the item went back, and the money comes by a claim. `claim`: it came, for the ids in `lines`, if any. */
  part: "whole" | "request" | "claim";
}

// About as many as the reads below take together.
const REQUESTS_PER_RETURN = 8;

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

  spend(search);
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
  const taken = isRefund && !takesNothing ? takenLines(mined) : [];
  // A built-in dialect's claim calls are only guesses.
  const ownClaims = dialect && !dialect.isBuiltIn ? dialect.claim : [];
  const asksOnly = calls.every(({ signature }) =>
    ownClaims.length ? !ownClaims.includes(signature) : isRequest(signature),
  );
  if (!taken.length && asksOnly && !takesNothing) return undefined;

  spend(search, REQUESTS_PER_RETURN);
  const { transactionHash: hash, blockNumber, blockHash } = receipt;
  const block = Number(blockNumber);
  const [measured, header, status] = await Promise.all([
    readPaid(chain, mined),
    requestKnown<{ timestamp: Hex }>(chain.client, "eth_getBlockByNumber", blockNumber, false),
    readBlockStatus(chain.client, { block, blockHash }),
  ]);
  if (status === "replaced") throw new RefundError("unconfirmed", `The block of ${hash} was replaced. Ask again.`);

  const isPaid = !!measured?.value;
  const lines = taken.length ? taken : namedLines(mined);
  // Where nothing leaves, a call can succeed and do nothing, so only a payment shows a return.
  if (!taken.length && !isPaid && !asksOnly) {
    if (measured) return undefined;
    if (!mined.logs.some(({ address }) => functions.contracts.includes(lower(address)))) {
      throw new RefundError("unconfirmed", `The node cannot show whether ${hash} paid. Ask one that keeps old state.`);
    }
  }
  const waiting = !isPaid && (await hasClaim(search, lines, account));
  const paysLater = !isPaid && (waiting || asksOnly || (!!measured && (await canWithdraw(search, mined))));
  const returned = defined({
    id: `${chain.id}:${hash.toLowerCase()}:${collection.address}:${account}`,
    account,
    chainId: chain.id,
    transaction: hash,
    lines,
    paid: paysLater ? undefined : measured,
    fee: isDirect ? { ...nativeCurrency(chain), value: feeOf(receipt) } : undefined,
    waiting: waiting || undefined,
    endedAt: Number(header.timestamp) * 1000,
    final: status === "final" && !waiting,
    explorerUrl: explorerUrlOf(chain, hash),
  });
  const isClaim = !taken.length && !asksOnly && !(takesNothing && isRefund && !ownClaims.length);
  return { returned, block, part: isClaim ? "claim" : paysLater || !measured ? "request" : "whole" };
}

/** What left the account. A smart account may also have sold or given away others, so its calls must name them. */
function takenLines({ functions: { collection, kind }, account, calls, isDirect, logs }: MinedCalls): RefundLine[] {
  const own = movementsIn(logs).filter(({ token, from, to }) => token === collection.address && from !== to);
  return [...new Set(own.map(({ id }) => id))].flatMap((id) => {
    const ofId = own.filter((movement) => movement.id === id);
    const left = totalOf(ofId.filter(({ from }) => from === account));
    const asked = calls.flatMap(({ ids, quantities }) => {
      if (!ids) return quantities ?? [left];
      return ids.flatMap((each, place) => (each === id ? (quantities?.[place] ?? 1n) : []));
    });
    const most = isDirect ? left : asked.reduce((sum, quantity) => sum + quantity, 0n);
    const quantity = most < left ? most : left;
    return quantity ? lineOf(collection, kind, id, quantity) : [];
  });
}

function namedLines({ functions: { collection, kind }, calls }: MinedCalls): RefundLine[] {
  return calls.flatMap(({ ids = [undefined], quantities }) =>
    ids.map((id, place) => lineOf(collection, kind, id, quantities?.[place])),
  );
}

function lineOf(
  collection: RefundFunctions["collection"],
  kind: RefundFunctions["kind"],
  id: bigint | undefined,
  quantity: bigint | undefined,
): RefundLine {
  const item = itemOf(collection, id);
  if (kind === "erc721" || quantity === undefined) return { item };
  const { chainId, address, symbol } = collection;
  const edition = { decimals: 0, symbol, currency: `eip155:${chainId}/erc1155:${address}/${id}` };
  return defined({ item, quantity, unit: kind === "erc1155" ? edition : collection.currency });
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

const TRANSFER_CALLS = /^0x(23b872dd|42842e0e|b88d4fde|a9059cbb|f242432a|2eb2c2d6|095ea7b3|a22cb465)/;

function mayBeUnknownRefund(
  { target, collection }: RefundFunctions,
  { transaction, receipt }: MinedTransaction,
): boolean {
  const sender = lower(transaction.from);
  const isMint = movementsIn(receipt.logs).some(({ token, to }) => token === collection.address && to === sender);
  return transaction.to?.toLowerCase() === target && !TRANSFER_CALLS.test(transaction.input) && !isMint;
}
