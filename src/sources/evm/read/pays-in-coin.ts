import { type Address, type Hex, maxUint96, pad, toEventSelector, toHex } from "viem";
import { mapAtMost } from "../../pool.js";
import { type Message, request } from "../rpc/request.js";
import type { Simulation } from "./scanner.js";

interface Call extends Required<Message> {
  /** Calls that collect a credit. What they pay after the call, and did not before it, counts too, in any currency. */
  claims?: readonly Hex[];
}

type AccessList = { address: Address; storageKeys: Hex[] }[];
type SimulatedBlocks = { calls: { status: Hex; logs?: { topics: Hex[]; data: Hex }[] }[] }[];

export const TRANSFER = toEventSelector("Transfer(address,address,uint256)");
const AT_ONCE = 6;
const CALLS_AT_ONCE = 100;

/** Stands for a sum where the node shows only that a call moves a coin. */
export const SOME_COINS = 1n;

/** The ERC-20 units that each call sends to its sender. Nothing, where the node cannot show it. */
export async function coinsPaidBy(simulation: Simulation, calls: readonly Call[]): Promise<(bigint | undefined)[]> {
  // Calls in one request see each other's effects, so no two of them go to one contract.
  const batches: Map<Address, Call>[] = [];
  for (const call of calls) {
    const batch = batches.find((each) => each.size < CALLS_AT_ONCE && !each.has(call.to));
    if (batch) batch.set(call.to, call);
    else batches.push(new Map([[call.to, call]]));
  }
  const paid = new Map<Call, bigint | undefined>();
  await mapAtMost(AT_ONCE, batches, async (batch) => {
    const own = [...batch.values()];
    const sums =
      (await simulate(simulation, own)) ?? (await mapAtMost(AT_ONCE, own, (call) => guess(simulation, call)));
    own.forEach((call, place) => paid.set(call, sums[place]));
  });
  return calls.map((call) => paid.get(call));
}

/** The accounts and slots that a call touches, if the node will say. */
export async function accessListOf({ chain, block }: Simulation, message: Message): Promise<AccessList | undefined> {
  const answer = request<{ accessList: AccessList } | null>(chain.client, "eth_createAccessList", message, block);
  const list = (await answer.catch(() => null))?.accessList;
  return list?.map(({ address, storageKeys }) => ({ address: address.toLowerCase() as Address, storageKeys }));
}

async function simulate({ chain, block, time }: Simulation, calls: Call[]): Promise<bigint[] | undefined> {
  if (chain.lacks.has("eth_simulateV1")) return undefined;
  const messages = calls.flatMap(({ from, to, data, claims = [] }) =>
    [...claims, data, ...claims].map((each) => ({ from, to, data: each })),
  );
  const funded = calls.flatMap(({ to, claims }) => (claims?.length ? [[to, { balance: toHex(maxUint96) }]] : []));
  const blockStateCalls = [
    { blockOverrides: { time: toHex(time) }, stateOverrides: Object.fromEntries(funded) as object, calls: messages },
  ];
  const params = [{ blockStateCalls, traceTransfers: funded.length > 0 }, block === "pending" ? "latest" : block];
  const results = (await request<SimulatedBlocks>(chain.client, "eth_simulateV1", ...params).catch(() => null))?.at(
    -1,
  )?.calls;
  if (results?.length !== messages.length) return undefined;
  return calls.map(({ from, claims = [] }) =>
    results
      .splice(0, 2 * claims.length + 1)
      .slice(claims.length)
      .flatMap(({ logs = [] }) => logs)
      .filter(({ topics }) => topics.length === 3 && topics[0] === TRANSFER && topics[2] === pad(from))
      .reduce((sum, { data }) => sum + BigInt(`0x0${data.slice(2, 66)}`), 0n),
  );
}

/** A payment in a coin changes two balances in another contract's storage. */
async function guess(simulation: Simulation, { from, to, data, claims }: Call): Promise<bigint | undefined> {
  const list = simulation.isAhead || claims?.length ? undefined : await accessListOf(simulation, { from, to, data });
  const moves = list?.some(({ address, storageKeys }) => address !== to && storageKeys.length > 1);
  return moves ? SOME_COINS : list && 0n;
}
