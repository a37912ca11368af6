// Proof of a smart account's call, on a node that does not trace.
// An account can ignore what it is told, and can tell a simulation from a block. So none of its code is run or
// believed: the seller's contract must have done just what the refund does, and have no other way to do it.

import { concat, type Hex, maxUint256, pad, type RpcBlock, type RpcLog, toHex } from "viem";
import type { Chain } from "../chain.js";
import { readPointers, scanContracts } from "../read/scanner.js";
import { encodeCall, ifOffered, lower } from "../rpc/call.js";
import { movementsIn, totalOf } from "../rpc/logs.js";
import { request } from "../rpc/request.js";
import { NATIVE } from "../rpc/values.js";
import { ifKept, requestKnown } from "../transactions/blocks.js";
import { logsEther, measureEther, type MinedCalls, readPaid } from "./read-paid.js";
import { type FunctionCall, signatureOf } from "./refund-functions.js";
import { isTokenCall, TOKEN_EVENTS } from "./transfers.js";

/** Makes calls in turn as the account, on the state before its transaction. Each gives its logs: none if it fails. */
type Replay = (calls: readonly Hex[]) => Promise<RpcLog[][] | undefined>;

const GAS_PER_CALL = toHex(3_000_000);
const CALLS_AT_ONCE = 250;

/** Those of the calls that the account is proven to have made. None, where the node or the contract allows no proof. */
export async function proveCalls(chain: Chain, mined: MinedCalls): Promise<FunctionCall[]> {
  if (!mined.calls.length) return [];
  const replay = await replayerOf(chain, mined);
  const results = (await replay(mined.calls.map(({ data }) => data))) ?? [];
  // One that fails was another account's in the same bundle, or padding.
  const calls = mined.calls.flatMap((call, place) =>
    results[place]?.length ? { ...call, movements: movementsIn(results[place]) } : [],
  );
  const replayed = results.flat();
  if (!calls.length || effectsOf(mined, replayed, replayed) !== effectsOf(mined, mined.logs, replayed)) return [];

  const others = await tryOtherFunctions(chain, mined, calls[0]!, replay);
  if (!others) return [];
  const shared = new Set(eventsOf(mined, others).map(({ topics }) => topics[0]));
  const hasOwnEvent = (logs: RpcLog[]): boolean => eventsOf(mined, logs).some(({ topics }) => !shared.has(topics[0]));
  if (results.every((logs) => !logs.length || hasOwnEvent(logs))) return withEther(chain, { ...mined, calls });

  // With no event of its own, it must be the only function that takes or pays, and have paid the same.
  const { account } = mined;
  if (movementsIn(others).some(({ from, to }) => from === account || to === account)) return [];
  const due = totalOf(movementsIn(replayed).filter(({ to, id }) => to === account && id === undefined));
  const paying = await withEther(chain, { ...mined, calls });
  return due && (await readPaid(chain, { ...mined, calls: paying }))?.value === due ? paying : [];
}

/** The replay's transfers were found in the logs. Ether that is not logged must show in the balances. */
async function withEther(chain: Chain, mined: MinedCalls): Promise<FunctionCall[]> {
  const calls = mined.calls.map((call) => ({
    ...call,
    ether: totalOf(call.movements!.filter(({ token, to }) => token === NATIVE && to === mined.account)),
  }));
  const due = calls.reduce((sum, { ether }) => sum + ether, 0n);
  return logsEther(mined.receipt) || (await measureEther(chain, mined, due)) === due ? calls : mined.calls;
}

/** The events of the seller's contract, apart from those that any token has. */
function eventsOf({ functions }: MinedCalls, logs: readonly RpcLog[]): RpcLog[] {
  return logs.filter(
    ({ address, topics }) => lower(address) === functions.target && !TOKEN_EVENTS.includes(topics[0]!),
  );
}

/** All that these logs show of a refund, as text to compare. A gift in the same batch is no part of it. */
function effectsOf(mined: MinedCalls, logs: readonly RpcLog[], replayed: readonly RpcLog[]): string {
  const { account, functions, receipt } = mined;
  const takers = movementsIn(replayed).flatMap(({ from, to }) => (from === account ? to : []));
  const payers = movementsIn(replayed).flatMap(({ from, to }) => (to === account ? from : []));
  const isEtherLogged = logsEther(receipt);
  const movements = movementsIn(logs).filter(({ token, from, to }) =>
    from === account
      ? token === functions.collection.address && takers.includes(to)
      : to === account && payers.includes(from) && (token !== NATIVE || isEtherLogged),
  );
  const events = eventsOf(mined, logs).map(({ topics, data }) => [topics, data]);
  return [...events, ...movements.map(Object.values)].join().toLowerCase();
}

/** All that the contract's other functions log for the same item. `undefined`: some could not be tried. */
async function tryOtherFunctions(
  chain: Chain,
  { functions, account, receipt }: MinedCalls,
  { data, ids, quantities }: FunctionCall,
  replay: Replay,
): Promise<RpcLog[] | undefined> {
  const { target, collection } = functions;
  const simulation = { chain, account: null, block: receipt.blockNumber, time: 0 };
  const [candidates] = await readPointers(simulation, [target]);
  const [code] = await scanContracts(simulation, [{ target, candidates: candidates! }]);
  if (!code?.isResolved) return undefined;

  const left = movementsIn(receipt.logs).find(({ token, from }) => token === collection.address && from === account);
  const amount = quantities?.[0] ?? left?.amount ?? 1n;
  const [id, holder] = [ids?.[0] ?? left?.id ?? amount, BigInt(account)];
  // A function ignores the words that it has no use for, so these fit most ways to name one item.
  // prettier-ignore
  const shapes = [[id, amount, 0n], [64n, 128n, 1n, id, 1n, amount], [holder, id, amount], [id, holder, amount]];
  const calls = ([...code.selectors] as Hex[])
    .filter((selector) => !isTokenCall(selector) && !signatureOf(functions, selector))
    .flatMap((selector) => shapes.map((words) => concat([selector, ...words.map((word) => pad(toHex(word)))])));

  const logs: RpcLog[] = [];
  while (calls.length) {
    const batch = calls.slice(0, CALLS_AT_ONCE);
    // The refund comes last: if it still passes, those before it had the gas and the state that they needed.
    const results = (await replay([...batch, data])) ?? [];
    const first = results.findIndex((each) => each.length);
    if (first < 0) return undefined;
    if (first < batch.length) logs.push(...results[first]!);
    // The first to log anything may have spoilt the rest, so they are tried again.
    calls.splice(0, Math.min(first + 1, batch.length));
  }
  return logs;
}

async function replayerOf({ client }: Chain, mined: MinedCalls): Promise<Replay> {
  const { account: from, functions, receipt } = mined;
  const before = toHex(Number(receipt.blockNumber) - 1);
  const [parent, own] = await Promise.all(
    [before, receipt.blockNumber].map((block) => requestKnown<RpcBlock>(client, "eth_getBlockByNumber", block, false)),
  );
  // A simulated block must be later than its parent, as a real one need not be.
  const time = toHex(Math.max(Number(own!.timestamp), Number(parent!.timestamp) + 1));
  const approvals = approvalsOf(mined).map((data) => ({ from, to: functions.collection.address, data }));

  return async (data) => {
    const calls = [
      ...approvals,
      ...data.map((each) => ({ from, to: functions.target, data: each, gas: GAS_PER_CALL })),
    ];
    // Its code would run as it is paid, and what that did would pass for the refund's doing.
    const stateOverrides = { [from]: { code: "0x" } };
    const options = { blockStateCalls: [{ blockOverrides: { time }, stateOverrides, calls }], traceTransfers: true };
    type Simulated = { calls: { status: Hex; logs?: RpcLog[] }[] }[];
    const blocks = await ifOffered(ifKept(request<Simulated>(client, "eth_simulateV1", options, before)));
    const results = blocks?.[0]?.calls.slice(approvals.length);
    return results?.length === data.length
      ? results.map(({ status, logs = [] }) => (Number(status) ? logs : []))
      : undefined;
  };
}

/** A refund, or a buy-back, may have been approved in the same batch. */
function approvalsOf({ functions: { target, kind, takesNothing } }: MinedCalls): Hex[] {
  if (takesNothing) return [];
  return kind === "erc20"
    ? [encodeCall("approve(address,uint256)", [target, maxUint256])]
    : [encodeCall("setApprovalForAll(address,bool)", [target, true])];
}
