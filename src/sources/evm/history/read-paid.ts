import { type Address, maxUint256, type RpcLog, type RpcTransaction, type RpcTransactionReceipt } from "viem";
import type { RefundAmount } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import { nativeCurrency } from "../read/currency.js";
import { readCurrency } from "../read/read-currency.js";
import { movementsIn, totalOf } from "../rpc/logs.js";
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

/** What the calls paid the account: 0 only on proof, and `undefined` where the node cannot show it. */
export async function readPaid(chain: Chain, mined: MinedCalls): Promise<RefundAmount | undefined> {
  const { account, isDirect, functions } = mined;
  const incoming = movementsIn(mined.logs).filter(({ to, id, amount }) => to === account && id === undefined && amount);
  // A smart account may have been paid for something else in the same transaction.
  const payments = incoming.filter(({ from }) => isDirect || functions.contracts.includes(from));
  const loggedIn = (token: Address): bigint => totalOf(payments.filter((payment) => payment.token === token));

  const named = chain.settings.get(functions.collection.address)?.paymentToken;
  const coins = [...new Set(payments.map(({ token }) => token))].filter((token) => token !== NATIVE);
  const isNamedCoin = !!named && coins.includes(named);
  const ether = isNamedCoin ? 0n : await ifKept(measure(chain, mined, NATIVE, loggedIn(NATIVE)));
  if (ether || !incoming.length) return ether === undefined ? undefined : { ...nativeCurrency(chain), value: ether };

  const coin = isNamedCoin ? named : coins.length === 1 ? coins[0] : undefined;
  if (!coin) return undefined;
  // Where the node has no balances left to check them by, the coin's own logs stand.
  const checked = await ifKept(measure(chain, mined, coin, loggedIn(coin)).then((value) => ({ value })));
  const value = checked ? checked.value : loggedIn(coin);
  const currency = value ? await readCurrency(chain, coin) : undefined;
  return currency && { ...currency, value: value! };
}

async function measure(chain: Chain, mined: MinedCalls, token: Address, logged: bigint): Promise<bigint | undefined> {
  const { client } = chain;
  const { account, calls, isDirect, receipt, functions, logs } = mined;
  const { transactionHash: hash, blockHash } = receipt;
  const transaction = { hash, blockHash, block: Number(receipt.blockNumber), isDirect };
  const measureCall = ({ data }: FunctionCall, most: bigint | null): Promise<bigint | undefined> => {
    const call = { account, to: functions.target, data, payout: most?.toString() ?? null };
    return measurePayment(client, call, transaction, receipt, token, logs);
  };

  if (isDirect) return measureCall(calls[0]!, null);
  if (logged) return token === NATIVE ? logged : measureCall(calls[0]!, logged);
  if (calls.length === 1) {
    // Balances tell of a whole block, and so of this call only if nothing else in it used the contract.
    const others = await request<RpcLog[]>(client, "eth_getLogs", { address: functions.contracts, blockHash });
    const isAlone = others.every(({ transactionHash }) => transactionHash === hash);
    const isEtherLogged = movementsIn(receipt.logs).some((movement) => movement.token === NATIVE);
    return measureCall(calls[0]!, isAlone && !isEtherLogged ? maxUint256 : null);
  }
  // Two calls that are alike cannot be told apart in a trace.
  if (new Set(calls.map(({ data }) => data)).size < calls.length) return undefined;
  const sums = await Promise.all(calls.map((call) => measureCall(call, null)));
  return sums.includes(undefined) ? undefined : sums.reduce((total, sum) => total! + sum!);
}
