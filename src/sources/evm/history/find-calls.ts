import { type Address, type Hex, pad, toHex, zeroAddress } from "viem";
import { RefundError } from "../../../state/error.js";
import type { Chain } from "../chain.js";
import { lower, readBalance } from "../rpc/call.js";
import { type Movement, movementsIn } from "../rpc/logs.js";
import { type EvmClient, request } from "../rpc/request.js";
import { NATIVE } from "../rpc/values.js";
import { ifKept } from "../transactions/blocks.js";
import { framesOf, readTrace } from "../transactions/payment.js";
import { operationsOf } from "../transactions/receipt-logs.js";
import { proveCalls } from "./prove-calls.js";
import { type MinedTransaction, ownLogs } from "./read-paid.js";
import { carriedCalls, decodeCall, type FunctionCall, type RefundFunctions } from "./refund-functions.js";
import { isTokenCall, TOKEN_EVENTS } from "./transfers.js";

/** The calls to the refund functions that a successful transaction made. Throws where the node cannot show them. */
export async function findCalls(
  chain: Chain,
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
  const trace = await readTrace(chain.client, hash);
  const calls = trace
    ? framesOf(trace)
        .filter((frame) => frame.type === "CALL" && frame.to && lower(frame.to) === functions.target)
        .flatMap((frame) => decodeCall(functions, lower(frame.from), lowerHex(frame.input ?? "0x")) ?? [])
    : await inferCalls(chain, functions, mined, only);
  return { calls: calls.filter(isForAccount), isDirect: false };
}

/** With no trace, a call counts only on proof. With no sign of one, there was none. Anything between throws. */
async function inferCalls(
  chain: Chain,
  functions: RefundFunctions,
  mined: MinedTransaction,
  only?: Address,
): Promise<FunctionCall[]> {
  const { transaction, receipt } = mined;
  const { collection, contracts, takesNothing, target } = functions;
  const movements = movementsIn(receipt.logs);
  const calls: FunctionCall[] = [];

  for (const account of only ? [only] : suspectsOf(functions, mined, movements)) {
    const left = movements.filter(({ token, from }) => token === collection.address && from === account);
    const operations = operationsOf(account, receipt.logs);
    const hasFailed = operations.length > 1 && !operations.some(({ succeeded }) => succeeded);
    const carried = hasFailed ? [] : carriedCalls(functions, account, lowerHex(transaction.input));
    if (contracts.includes(account) || !(left.length || carried.length || takesNothing)) continue;
    // Anyone may make a call that names the account. Any other takes code, or a transaction sent straight there.
    const isOnBehalf = carried.some(({ data }) => data.includes(account.slice(2)));
    if (!isOnBehalf && !(await hasCode(chain.client, account, receipt.blockNumber))) continue;

    const logs = ownLogs(account, receipt);
    const proven = await proveCalls(chain, { ...mined, functions, account, calls: carried, isDirect: false, logs });
    calls.push(...proven);
    if (proven.length) continue;

    const wasPaid = movements.some(({ from, to }) => contracts.includes(from) && to === account);
    const wentBack = left.some(({ to }) => to === zeroAddress || contracts.includes(to));
    const isNamed = receipt.logs.some(
      ({ address, topics }) =>
        contracts.includes(lower(address)) &&
        !TOKEN_EVENTS.includes(topics[0]!) &&
        topics.includes(pad(account) as never),
    );
    const hasSigns = carried.length > 0 || wasPaid || wentBack || isNamed;
    if (hasSigns || (await hasLostEther(chain.client, target, Number(receipt.blockNumber)))) {
      const message = `The node cannot show which calls ${account} made in ${transaction.hash}.`;
      throw new RefundError("unconfirmed", `${message} Ask one that has debug_traceTransaction.`);
    }
  }
  return calls;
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
