import { type Address, type RpcLog, type RpcTransaction, type RpcTransactionReceipt } from "viem";
import type { RefundAmount } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import { nativeCurrency } from "../read/currency.js";
import { readCurrency } from "../read/read-currency.js";
import { type Movement, movementsIn, totalOf } from "../rpc/logs.js";
import { request } from "../rpc/request.js";
import { NATIVE } from "../rpc/values.js";
import { ifKept } from "../transactions/blocks.js";
import { measurePayment } from "../transactions/payment.js";
import { operationsOf } from "../transactions/receipt-logs.js";
import type { FunctionCall, RefundFunctions } from "./refund-functions.js";

export interface MinedTransaction {
  transaction: RpcTransaction;
  receipt: RpcTransactionReceipt;
}

/** One account's calls in a mined transaction. */
export interface MinedCalls extends MinedTransaction {
  functions: RefundFunctions;
  account: Address;
  calls: FunctionCall[];
  isDirect: boolean;
  logs: RpcLog[];
}

/** A bundle's logs, without those of other accounts' operations. */
export function ownLogs(account: Address, { logs }: RpcTransactionReceipt): RpcLog[] {
  return operationsOf(account, logs).flatMap((operation) => (operation.succeeded === false ? [] : operation.logs));
}

/** The transfers that are known to be the calls' own. `undefined`: they cannot be told from the account's others. */
export function ownMovements({ calls, isDirect, logs }: MinedCalls): Movement[] | undefined {
  if (isDirect) return movementsIn(logs);
  return calls.every(({ movements }) => movements) ? calls.flatMap(({ movements }) => movements!) : undefined;
}

/** What the calls paid the account: 0 only on proof, and `undefined` where the node cannot show it. */
export async function readPaid(chain: Chain, mined: MinedCalls): Promise<RefundAmount | undefined> {
  const { account, calls, isDirect, functions } = mined;
  const own = ownMovements(mined);
  const payments = (own ?? movementsIn(mined.logs)).filter(
    ({ token, to, id, amount }) => token !== NATIVE && to === account && id === undefined && amount,
  );
  const named = chain.settings.get(functions.collection.address)?.paymentToken;
  const coins = [...new Set(payments.map(({ token }) => token))];
  const isNamedCoin = !!named && coins.includes(named);
  const ether = isNamedCoin ? 0n : isDirect ? await ifKept(measure(chain, mined, NATIVE)) : etherOf(calls);
  if (ether || !coins.length) return ether === undefined ? undefined : { ...nativeCurrency(chain), value: ether };

  const coin = isNamedCoin ? named : coins.length === 1 ? coins[0] : undefined;
  if (!coin || !own) return undefined;
  // Where the node has no balances left to check them by, the coin's own logs stand.
  const checked = isDirect && (await ifKept(measure(chain, mined, coin).then((value) => ({ value }))));
  const value = checked ? checked.value : totalOf(payments.filter(({ token }) => token === coin));
  const currency = value ? await readCurrency(chain, coin) : undefined;
  return currency && { ...currency, value: value! };
}

function etherOf(calls: readonly FunctionCall[]): bigint | undefined {
  return calls.some(({ ether }) => ether === undefined)
    ? undefined
    : calls.reduce((sum, { ether }) => sum + ether!, 0n);
}

/** With no trace, the ether that the seller's contracts paid the account, if it is at most `most`. */
export async function measureEther(chain: Chain, mined: MinedCalls, most: bigint): Promise<bigint | undefined> {
  const { blockHash, transactionHash: hash } = mined.receipt;
  // Balances tell of a whole block, and so of these calls only if nothing else in it used the contract.
  const filter = { address: mined.functions.contracts, blockHash };
  const others = await request<RpcLog[]>(chain.client, "eth_getLogs", filter);
  const isKnown = logsEther(mined.receipt) || others.every(({ transactionHash }) => transactionHash === hash);
  return ifKept(measure(chain, mined, NATIVE, isKnown ? most : undefined));
}

export function logsEther({ logs }: RpcTransactionReceipt): boolean {
  return movementsIn(logs).some(({ token }) => token === NATIVE);
}

function measure({ client }: Chain, mined: MinedCalls, token: Address, most?: bigint): Promise<bigint | undefined> {
  const { account, calls, isDirect, receipt, functions, logs } = mined;
  const { transactionHash: hash, blockHash } = receipt;
  const transaction = { hash, blockHash, block: Number(receipt.blockNumber), isDirect };
  const call = { account, to: functions.target, data: calls[0]!.data, payout: most?.toString() ?? null };
  return measurePayment(client, call, transaction, receipt, token, logs);
}
