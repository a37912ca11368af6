import { type Address, type Hex, maxUint256, pad, toHex, zeroAddress } from "viem";
import { RefundError } from "../../../state/error.js";
import type { Chain } from "../chain.js";
import { lower, readBalance } from "../rpc/call.js";
import { type Movement, movementsIn } from "../rpc/logs.js";
import { type EvmClient, request } from "../rpc/request.js";
import { NATIVE } from "../rpc/values.js";
import { ifKept } from "../transactions/blocks.js";
import { readTrace } from "../transactions/payment.js";
import { operationsOf } from "../transactions/receipt-logs.js";
import { accountOf, tracedCalls } from "./attribute-calls.js";
import { proveCalls } from "./prove-calls.js";
import { measureEther, type MinedTransaction, ownLogs } from "./read-paid.js";
import { carriedCalls, decodeCall, type FunctionCall, type RefundFunctions } from "./refund-functions.js";
import { hasLostMore } from "./returned-lines.js";
import { isTokenCall, TOKEN_EVENTS } from "./transfers.js";

/** The calls to the refund functions that a successful transaction made. Throws where the node cannot show them. */
export async function findCalls(
  chain: Chain,
  functions: RefundFunctions,
  mined: MinedTransaction,
  only?: Address,
): Promise<{ calls: FunctionCall[]; isDirect: boolean }> {
  const { transaction, receipt } = mined;
  const { to, input, hash } = transaction;
  const sender = lower(transaction.from);
  const question = { ...mined, functions, only };
  const isForAccount = ({ account }: FunctionCall): boolean => !only || account === only;
  const movements = movementsIn(receipt.logs);
  const sent = to && lower(to) === functions.target && decodeCall(functions, sender, input.toLowerCase() as Hex);
  const call = sent && { ...sent, account: accountOf(question, sent, sender, movements) };
  if (call && !isForAccount(call)) return { calls: [], isDirect: false };
  const own = call && { ...question, account: call.account, calls: [call], isDirect: false, logs: receipt.logs };
  // An account with code, as under EIP-7702, may have sold another item while it was being paid.
  const isWhole =
    own && !(hasLostMore(own, receipt.logs) && (await hasCode(chain.client, own.account, receipt.blockNumber)));
  if (isWhole && own.account === sender) return { calls: own.calls, isDirect: true };
  // The account's own plain transfer needs no trace, and a fungible token's history is full of them.
  if (only && isPlainTransferBy(only, functions, mined)) return { calls: [], isDirect: true };

  const trace = await readTrace(chain.client, hash, true);
  if (trace) return { calls: tracedCalls(question, trace).filter(isForAccount), isDirect: false };
  if (!isWhole) return { calls: await inferCalls(chain, functions, mined, only), isDirect: false };
  // It was made for another account, and is the whole transaction.
  return { calls: [{ ...call, movements, ether: await measureEther(chain, own, maxUint256) }], isDirect: false };
}

function isPlainTransferBy(account: Address, { collection }: RefundFunctions, mined: MinedTransaction): boolean {
  const { from, to, input } = mined.transaction;
  return lower(from) === account && to?.toLowerCase() === collection.address && isTokenCall(input);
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
    if (contracts.includes(account) || isPlainTransferBy(account, functions, mined)) continue;
    const left = movements.filter(({ token, from }) => token === collection.address && from === account);
    const operations = operationsOf(account, receipt.logs);
    const hasFailed = operations.length > 1 && !operations.some(({ succeeded }) => succeeded);
    // One that names another address may only be paying it.
    const carried = (hasFailed ? [] : carriedCalls(functions, account, transaction))
      .filter((call) => call.account === account || left.some(({ id }) => call.ids?.includes(id!)))
      .map((call) => ({ ...call, account }));
    if (!(left.length || carried.length || takesNothing)) continue;

    const wasPaid = movements.some(({ from, to }) => contracts.includes(from) && to === account);
    const wentBack = left.some(({ to }) => to === zeroAddress || contracts.includes(to));
    // An account with no code calls by the contract's own multicall, or has another contract call in its name.
    const isSentStraight = contracts.includes(lower(transaction.to ?? zeroAddress));
    const isMentioned = transaction.input.toLowerCase().includes(account.slice(2));
    const mayBeRelayed = carried.length
      ? left.length > 0 || isMentioned || (isSentStraight && lower(transaction.from) === account)
      : !isSentStraight && (wasPaid || wentBack);
    if (!mayBeRelayed && !(await hasCode(chain.client, account, receipt.blockNumber))) continue;

    const logs = ownLogs(account, receipt);
    const proven = await proveCalls(chain, { ...mined, functions, account, calls: carried, isDirect: false, logs });
    calls.push(...proven);
    if (proven.length) continue;

    const isNamed = receipt.logs.some(
      ({ address, topics }) =>
        contracts.includes(lower(address)) &&
        !TOKEN_EVENTS.includes(topics[0]!) &&
        topics.includes(pad(account) as never),
    );
    // Whoever got the item may be the seller, who may pay from anywhere, or later.
    const hasSigns = carried.length > 0 || left.length > 0 || wasPaid || isNamed;
    if (hasSigns || (await hasLostEther(chain.client, target, Number(receipt.blockNumber))) !== false) {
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
  const lists = [senders, payees, reporters, transaction.to ? [lower(transaction.to)] : [], [lower(transaction.from)]];
  const outsiders = lists.map((list) =>
    list.filter((account) => account !== zeroAddress && !contracts.includes(account)),
  );
  return [...new Set(outsiders.find((list) => list.length))];
}

async function hasCode(client: EvmClient, account: Address, block: Hex): Promise<boolean> {
  const read = (at: string): Promise<Hex> => request(client, "eth_getCode", account, at);
  return ((await ifKept(read(block))) ?? (await read("latest"))) !== "0x";
}

/** `undefined`: the node no longer has that state. */
function hasLostEther(client: EvmClient, contract: Address, block: number): Promise<boolean | undefined> {
  const balances = [block - 1, block].map((at) => readBalance(client, NATIVE, contract, toHex(at)));
  return ifKept(Promise.all(balances).then(([before, after]) => after! < before!));
}
