import { type Address, decodeFunctionResult, encodeFunctionData, type Hex, maxUint96, parseAbi, toHex } from "viem";
import { chunksOf, groupBy } from "../../lists.js";
import { mapAtMost } from "../../pool.js";
import type { Chain } from "../chain.js";
import { accessListOf, simulateCalls } from "../rpc/call.js";
import { movementsIn, totalOf } from "../rpc/logs.js";
import { type Block, checkHex, isDeclined, isTooMuch, type Message, PROGRAM_ADDRESS, request } from "../rpc/request.js";
import { NOBODY } from "../rpc/values.js";
import { ACTOR_CODE, SCANNER_CODE } from "./bytecode.js";

/** Where a simulation runs, and who sends it. */
export interface Simulation {
  chain: Chain;
  account: Address | null;
  block: Block;
  /** Chain time in seconds. With `isAhead` it is still to come, and the node is asked to move its clock there. */
  time: number;
  isAhead?: boolean;
}

export interface Holder {
  account: Address;
  /** The token's id, or a quantity of a fungible token. */
  id: bigint;
  /** The selector of the token's `ownerOf` or `balanceOf`. */
  holding: Hex;
}

export interface ScanResult {
  isResolved: boolean;
  selectors: Set<string>;
  /** The calls that take a holder's token. If one does not `pay`, it may still pay in an ERC-20. */
  takers: { pays: boolean; data: Hex }[];
  /** The selectors of those that refuse the holder in words about a refund. */
  refusers: Hex[];
}

export interface HolderCall {
  from: Address;
  to: Address;
  data: Hex;
  /** The contract is first given ether enough. */
  isFunded?: boolean;
  /** What the call may take, and a call to that token that must come first. */
  token?: Omit<Holder, "account"> & { address: Address; approval?: Hex };
}

export interface Outcome {
  passed: boolean;
  took: boolean;
  /** In the chain's own currency. */
  gain: bigint;
  reply: Hex;
}

interface Call extends Required<Message> {
  /** Calls that collect a credit. What they pay after the call, and did not before it, counts too. */
  claims?: readonly Hex[];
}

interface Job {
  data: Hex;
  actors: Address[];
  funded?: Address;
}

// These follow Scanner.sol.
const abi = parseAbi([
  "struct Holder { address account; uint256 id; bytes4 holding; }",
  "function run(bytes[] jobs) returns (bytes[])",
  "function scan(address target, Holder holder, address[] candidates)",
  "function attempt(Holder holder, address token, bytes approval, address target, bytes data)",
  "function pointers(address[] targets)",
]);
const PASSED = 1n;
const TOOK = 2n;
const TAKES_AND_PAYS = "0x01";
const REFUSES_REFUND = "0x02";
const NO_TOKEN = { id: 0n, holding: "0x00000000" } as const;

const AT_ONCE = 10;
const SCANS_AT_ONCE = 20;
const CALLS_AT_ONCE = 250;
const SIMULATIONS_AT_ONCE = 100;

/** Stands for a sum where the node shows only that a call moves a coin. */
export const SOME_COINS = 1n;

/** Lists each contract's functions, and tries them all as its holder. It has ether to pay with, whatever it holds. */
export async function scanContracts(
  simulation: Simulation,
  subjects: readonly { target: Address; candidates: Address[]; holder?: Holder }[],
): Promise<(ScanResult | undefined)[]> {
  const sender = simulation.account ?? NOBODY;
  const jobs = subjects.map(({ target, candidates, holder = { account: sender, ...NO_TOKEN } }) => ({
    data: encodeFunctionData({ abi, functionName: "scan", args: [target, holder, candidates] }),
    actors: [sender, holder.account],
    funded: target,
  }));
  return (await run(simulation, jobs, SCANS_AT_ONCE)).map((result) => {
    if (!result) return undefined;
    const take = readerOf(result);
    const found: ScanResult = { isResolved: !!Number(take(1)), selectors: new Set(), takers: [], refusers: [] };
    for (let left = Number(take(2)); left > 0; left -= 4) found.selectors.add(take(4));
    for (let kind = take(1); kind !== "0x"; kind = take(1)) {
      const data = take(Number(take(1)));
      if (kind === REFUSES_REFUND) found.refusers.push(data);
      else found.takers.push({ pays: kind === TAKES_AND_PAYS, data });
    }
    return found;
  });
}

/** Makes each call from the same state. */
export async function tryCalls(
  simulation: Simulation,
  attempts: readonly HolderCall[],
): Promise<(Outcome | undefined)[]> {
  const jobs = attempts.map(({ from, to, data, isFunded, token = { ...NO_TOKEN, address: to } }) => {
    const args = [{ ...token, account: from }, token.address, token.approval ?? "0x", to, data] as const;
    return {
      data: encodeFunctionData({ abi, functionName: "attempt", args }),
      actors: [from],
      funded: isFunded ? to : undefined,
    };
  });
  return (await run(simulation, jobs, CALLS_AT_ONCE)).map((result) => {
    if (!result) return undefined;
    const take = readerOf(result);
    const bits = BigInt(take(32));
    return { passed: !!(bits & PASSED), took: !!(bits & TOOK), gain: BigInt(take(32)), reply: take(Infinity) };
  });
}

/** What each call pays its sender, from the same state. `value` is left out where the node cannot show it. */
export async function paymentsOf(
  simulation: Simulation,
  calls: readonly HolderCall[],
): Promise<{ passed?: boolean; value?: bigint; isNative: boolean }[]> {
  const outcomes = await tryCalls(simulation, calls);
  const unpaid = calls.filter((_, place) => outcomes[place]?.passed && !outcomes[place].gain);
  const coins = (await coinsPaidBy(simulation, unpaid)).values();
  return outcomes.map((outcome) => ({
    passed: outcome?.passed,
    value: outcome?.passed ? outcome.gain || coins.next().value : outcome && 0n,
    isNative: !!outcome?.gain,
  }));
}

/** The units of any coin that each call sends to its sender. Nothing, where the node cannot show it. */
export async function coinsPaidBy(simulation: Simulation, calls: readonly Call[]): Promise<(bigint | undefined)[]> {
  // Calls in one request see each other's effects, so no two of them go to one contract.
  const turns = new Map(groupBy(calls, ({ to }) => to).flatMap((group) => group.map((call, turn) => [call, turn])));
  const batches = groupBy(calls, (call) => turns.get(call)).flatMap((turn) => chunksOf(turn, SIMULATIONS_AT_ONCE));
  const paid = new Map<Call, bigint | undefined>();
  await mapAtMost(AT_ONCE, batches, async (batch) => {
    // Many nodes ration these methods apart from the rest, and a read must not fail for that.
    const sums =
      (await coinsLogged(simulation, batch).catch(() => undefined)) ??
      (await mapAtMost(AT_ONCE, batch, (call) => coinsTouched(simulation, call).catch(() => undefined)));
    batch.forEach((call, place) => paid.set(call, sums[place]));
  });
  return calls.map((call) => paid.get(call));
}

async function coinsLogged({ chain, block, time }: Simulation, calls: Call[]): Promise<bigint[] | undefined> {
  const messages = calls.flatMap(({ from, to, data, claims = [] }) =>
    [...claims, data, ...claims].map((each) => ({ from, to, data: each })),
  );
  const funded = calls.flatMap(({ to, claims }) =>
    claims?.length ? [[to, { balance: toHex(maxUint96) }] as const] : [],
  );
  const results = await simulateCalls(chain, messages, { block, time, overrides: Object.fromEntries(funded) });
  if (!results) return undefined;
  return calls.map(({ from, claims = [] }) => {
    const own = results.splice(0, 2 * claims.length + 1).slice(claims.length);
    return totalOf(
      movementsIn(own.flatMap(({ logs = [] }) => logs)).filter(({ id, to }) => id === undefined && to === from),
    );
  });
}

/** A payment in a coin changes two balances in another contract's storage. */
async function coinsTouched(
  { chain, block, isAhead }: Simulation,
  { from, to, data, claims }: Call,
): Promise<bigint | undefined> {
  const list = isAhead || claims?.length ? undefined : await accessListOf(chain.client, { from, to, data }, block);
  const moves = list?.touched.some(({ address, storageKeys }) => address !== to && storageKeys.length > 1);
  return moves ? SOME_COINS : list && 0n;
}

/** The contracts that each one's storage names, in the slots where proxies keep them. */
export async function readPointers(simulation: Simulation, targets: readonly Address[]): Promise<Address[][]> {
  const jobs = chunksOf(targets, CALLS_AT_ONCE).map((actors) => ({
    data: encodeFunctionData({ abi, functionName: "pointers", args: [actors] }),
    actors,
  }));
  const pointers = targets.map((): Address[] => []);
  (await run(simulation, jobs, 1)).forEach((result = "0x", index) => {
    const take = readerOf(result);
    // The first byte only keeps the result from being empty.
    take(1);
    for (let place = take(1); place !== "0x"; place = take(1))
      pointers[index * CALLS_AT_ONCE + Number(place)]!.push(take(20));
  });
  return pointers;
}

/** A job gives nothing where the node has no state overrides, or too little gas. An outage throws. */
async function run(simulation: Simulation, jobs: readonly Job[], most: number): Promise<(Hex | undefined)[]> {
  return (await mapAtMost(AT_ONCE, chunksOf(jobs, most), (batch) => runBatch(simulation, batch))).flat();
}

async function runBatch(simulation: Simulation, jobs: readonly Job[]): Promise<(Hex | undefined)[]> {
  const { chain, account, block, time, isAhead } = simulation;
  const overrides: Record<Address, { code?: Hex; balance?: Hex }> = { [PROGRAM_ADDRESS]: { code: SCANNER_CODE } };
  for (const { actors, funded } of jobs) {
    for (const actor of actors) overrides[actor] = { ...overrides[actor], code: ACTOR_CODE };
    if (funded) overrides[funded] = { ...overrides[funded], balance: toHex(maxUint96) };
  }
  const data = encodeFunctionData({ abi, functionName: "run", args: [jobs.map((job) => job.data)] });
  const params = [{ from: account ?? NOBODY, to: PROGRAM_ADDRESS, data }, block, overrides];

  let output: Hex = "0x";
  try {
    output = checkHex(await request(chain.client, "eth_call", ...params, ...(isAhead ? [{ time: toHex(time) }] : [])));
  } catch (error) {
    if (isTooMuch(error) && jobs.length > 1) return run(simulation, jobs, Math.ceil(jobs.length / 2));
    if (!isTooMuch(error) && !isDeclined(error, /overrid|argument|param|support|invalid|allow/i)) throw error;
  }
  if (output === "0x") return jobs.map(() => undefined);

  const results = decodeFunctionResult({ abi, functionName: "run", data: output });
  // The first had all the gas that the node allows, and would do no better next time.
  const left = jobs.filter((_, place) => place > 0 && results[place] === "0x");
  const rest = await run(simulation, left, Math.max(1, jobs.length - left.length));
  return results.map((result, place) => (result !== "0x" ? result : place ? rest.shift() : undefined));
}

/** Gives a function that takes the next so many bytes, and `0x` at the end. */
function readerOf(bytes: Hex): (size: number) => Hex {
  let at = 2;
  return (size) => `0x${bytes.slice(at, (at += size * 2))}`;
}
