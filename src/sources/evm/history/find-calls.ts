import {
  type Address,
  type Hex,
  pad,
  type RpcLog,
  type RpcTransaction,
  type RpcTransactionReceipt,
  toHex,
  zeroAddress,
} from "viem";
import { RefundError } from "../../../state/error.js";
import { ifOffered, lower, readBalance } from "../rpc/call.js";
import { type Movement, movementsIn } from "../rpc/logs.js";
import { type EvmClient, request } from "../rpc/request.js";
import { NATIVE } from "../rpc/values.js";
import { ifKept, requestKnown } from "../transactions/blocks.js";
import { framesOf, readTrace } from "../transactions/payment.js";
import { operationsOf } from "../transactions/receipt-logs.js";
import { type ExecutedCall, executedCalls } from "./executed-calls.js";
import { decodeCall, type FunctionCall, mayCarryCall, type RefundFunctions } from "./refund-functions.js";
import { isTokenCall, TOKEN_EVENTS } from "./transfers.js";

export interface MinedTransaction {
  transaction: RpcTransaction;
  receipt: RpcTransactionReceipt;
}

/** The calls to the refund functions that a successful transaction made. Throws where the node cannot show them. */
export async function findCalls(
  client: EvmClient,
  functions: RefundFunctions,
  mined: MinedTransaction,
  only?: Address,
): Promise<{ calls: FunctionCall[]; isDirect: boolean }> {
  const { from, to, input, hash } = mined.transaction;
  const isForAccount = ({ account }: FunctionCall): boolean => !only || account === only;
  const direct = to && lower(to) === functions.target && decodeCall(functions, lower(from), lowerHex(input));
  if (direct) return { calls: [direct].filter(isForAccount), isDirect: direct.account === lower(from) };

  // The account's own plain transfer needs no trace, and a fungible token's history is full of them.
  if (only === lower(from) && to && lower(to) === functions.collection.address && isTokenCall(input)) {
    return { calls: [], isDirect: true };
  }
  const trace = await readTrace(client, hash);
  const calls = trace
    ? framesOf(trace)
        .filter((frame) => frame.type === "CALL" && frame.to && lower(frame.to) === functions.target)
        .flatMap((frame) => decodeCall(functions, lower(frame.from), lowerHex(frame.input ?? "0x")) ?? [])
    : await inferCalls(client, functions, mined, only);
  return { calls: calls.filter(isForAccount), isDirect: false };
}

/**
 * With no trace, a smart account's call is believed where the account was told to run it and the seller's contract
 * paid out. With no sign of either, there was none. Anything between settles nothing.
 */
async function inferCalls(
  client: EvmClient,
  functions: RefundFunctions,
  mined: MinedTransaction,
  only?: Address,
): Promise<FunctionCall[]> {
  const { transaction, receipt } = mined;
  const { collection, contracts, takesNothing } = functions;
  const movements = movementsIn(receipt.logs);
  const calls: FunctionCall[] = [];

  for (const account of only ? [only] : suspectsOf(functions, mined, movements)) {
    const left = movements.filter(({ token, from }) => token === collection.address && from === account);
    const operations = operationsOf(account, receipt.logs);
    const hasFailed = operations.length > 1 && !operations.some(({ succeeded }) => succeeded);
    const isCarried = !hasFailed && mayCarryCall(functions, lowerHex(transaction.input));
    if (!left.length && !isCarried && !takesNothing) continue;
    if (contracts.includes(account) || !(await hasCode(client, account, receipt.blockNumber))) continue;

    const wasPaid = movements.some(({ from, to }) => contracts.includes(from) && to === account);
    const paidOut = wasPaid || (await hasLostEther(client, functions.target, Number(receipt.blockNumber)));
    const isNamed = receipt.logs.some(
      ({ address, topics }) =>
        contracts.includes(lower(address)) &&
        !TOKEN_EVENTS.includes(topics[0]!) &&
        topics.includes(pad(account) as never),
    );
    const wentBack = left.some(({ to }) => to === zeroAddress || contracts.includes(to));
    const proven = (paidOut ?? isNamed) ? await provenCalls(client, functions, mined, account) : [];
    if (proven.length) calls.push(...proven);
    else if (isCarried || paidOut || isNamed || wentBack) {
      const message = `The node cannot show which calls ${account} made in ${transaction.hash}.`;
      throw new RefundError("unconfirmed", `${message} Ask one that has debug_traceTransaction.`);
    }
  }
  return calls;
}

/** The refund calls that the account was told to run, unless a replay shows that it did something else. */
async function provenCalls(
  client: EvmClient,
  functions: RefundFunctions,
  { transaction, receipt }: MinedTransaction,
  account: Address,
): Promise<FunctionCall[]> {
  const { contracts, target } = functions;
  const executed = executedCalls(account, transaction, receipt.logs).filter(({ to }) => contracts.includes(to));
  const calls = executed.flatMap(({ to, data }) => (to === target && decodeCall(functions, account, data)) || []);
  if (!calls.length) return [];
  // Anyone can write an account that ignores what it is told.
  const replayed = await replay(client, account, executed, receipt.blockNumber);
  const eventOf = ({ address, topics }: RpcLog): string => `${lower(address)} ${topics[0]}`;
  const events = new Set(receipt.logs.map(eventOf));
  const isAlike = ({ status, logs }: Replayed): boolean =>
    !!Number(status) && logs.every((log) => !contracts.includes(lower(log.address)) || events.has(eventOf(log)));
  return !replayed || replayed.every(isAlike) ? calls : [];
}

interface Replayed {
  status: Hex;
  logs: RpcLog[];
}

/** The calls again, at their block's time, on the state before it. `undefined`: the node cannot do that. */
async function replay(
  client: EvmClient,
  from: Address,
  executed: ExecutedCall[],
  block: Hex,
): Promise<Replayed[] | undefined> {
  const { timestamp } = await requestKnown<{ timestamp: Hex }>(client, "eth_getBlockByNumber", block, false);
  const blockStateCalls = [{ blockOverrides: { time: timestamp }, calls: executed.map((call) => ({ ...call, from })) }];
  const before = toHex(Number(block) - 1);
  const blocks = await ifOffered(
    request<{ calls: Replayed[] }[]>(client, "eth_simulateV1", { blockStateCalls }, before),
  );
  return blocks?.[0]?.calls;
}

/** Those whom a token left or, failing that, whom the transaction was most likely made for. */
function suspectsOf(
  { collection, contracts }: RefundFunctions,
  { transaction, receipt }: MinedTransaction,
  movements: Movement[],
): Address[] {
  const senders = movements.filter(({ token }) => token === collection.address).map(({ from }) => from);
  const payees = movements.filter(({ from }) => contracts.includes(from)).map(({ to }) => to);
  const named = receipt.logs.flatMap(({ topics }) => topics.slice(1).map((topic): Address => `0x${topic.slice(-40)}`));
  const reporters = named.filter((account) => operationsOf(account, receipt.logs).length > 1);
  const lists = [senders, payees, reporters, transaction.to ? [lower(transaction.to)] : []];
  const outsiders = lists.map((list) =>
    list.filter((account) => account !== zeroAddress && !contracts.includes(account)),
  );
  return [...new Set(outsiders.find((list) => list.length))];
}

/** An account with no code calls a contract only by a transaction sent straight to it. */
async function hasCode(client: EvmClient, account: Address, block: Hex): Promise<boolean> {
  const read = (at: string): Promise<Hex> => request(client, "eth_getCode", account, at);
  return ((await ifKept(read(block))) ?? (await read("latest"))) !== "0x";
}

function hasLostEther(client: EvmClient, contract: Address, block: number): Promise<boolean | undefined> {
  const balances = [block - 1, block].map((at) => readBalance(client, NATIVE, contract, toHex(at)));
  return ifKept(Promise.all(balances).then(([before, after]) => after! < before!));
}

function lowerHex(data: Hex): Hex {
  return data.toLowerCase() as Hex;
}
