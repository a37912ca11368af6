import {
  type Address,
  decodeAbiParameters,
  decodeFunctionResult,
  encodeFunctionData,
  type Hex,
  maxUint96,
  parseAbi,
  parseAbiParameters,
  toHex,
} from "viem";
import { mapAtMost } from "../../pool.js";
import type { Chain } from "../chain.js";
import { NOBODY } from "../rpc/address.js";
import { PROGRAM_ADDRESS } from "../rpc/program.js";
import { type Block, checkHex, isDeclined, isTooMuch, request } from "../rpc/request.js";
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
  /** A view of the token that gives the id's owner, or the account's balance. */
  holding: Hex;
}

export interface Survey {
  isResolved: boolean;
  selectors: Set<string>;
  /** The calls that take a holder's token. If one does not `pay`, it may still pay in an ERC-20. */
  takers: { holder: Holder; pays: boolean; data: Hex }[];
}

export interface Attempt {
  from: Address;
  to: Address;
  data: Hex;
  /** What the call may take, and a call to that token that must come first. */
  token?: { address: Address; holding: Hex; approval?: Hex };
}

export interface Outcome {
  passed: boolean;
  took: boolean;
  /** In the chain's own currency. */
  gain: bigint;
  reply: Hex;
}

interface Job {
  data: Hex;
  actors: Address[];
  funded?: Address;
}

// These follow Scanner.sol.
const abi = parseAbi([
  "struct Holder { address account; uint256 id; bytes holding; }",
  "struct Subject { address target; address[] leads; Holder[] holders; }",
  "struct Attempt { address account; address token; bytes approval; bytes holding; address target; bytes data; }",
  "function run(bytes[] jobs) returns (bytes[])",
  "function survey(Subject subject)",
  "function attempt(Attempt attempt)",
  "function pointers(address target)",
]);
const PASSED = 1n;
const TOOK = 2n;
const TAKER = /.{396}/g;

const AT_ONCE = 8;
const SURVEYS_AT_ONCE = 25;
const CALLS_AT_ONCE = 250;

/** Lists each contract's functions, and tries them all as its holders. It has ether to pay with, whatever it holds. */
export async function survey(
  simulation: Simulation,
  subjects: readonly { target: Address; leads: Address[]; holders: Holder[] }[],
): Promise<(Survey | undefined)[]> {
  const jobs = subjects.map((subject) => ({
    data: encodeFunctionData({ abi, functionName: "survey", args: [subject] }),
    actors: [simulation.account ?? NOBODY, ...subject.holders.map(({ account }) => account)],
    funded: subject.target,
  }));
  return (await run(simulation, jobs, SURVEYS_AT_ONCE)).map((result, place) => {
    if (!result) return undefined;
    const [isResolved, selectors, takers] = decodeAbiParameters(parseAbiParameters("bool, bytes, bytes"), result);
    return {
      isResolved,
      selectors: new Set(split(selectors, /.{8}/g)),
      takers: split(takers, TAKER).map((record) => ({
        holder: subjects[place]!.holders[Number(record.slice(0, 4))]!,
        pays: record[5] === "1",
        data: `0x${record.slice(6)}`,
      })),
    };
  });
}

/** Makes each call from the same state. */
export async function tryCalls(simulation: Simulation, attempts: readonly Attempt[]): Promise<(Outcome | undefined)[]> {
  const jobs = attempts.map(({ from, to, data, token }) => {
    const { address = to, holding = "0x", approval = "0x" } = token ?? {};
    const attempt = { account: from, token: address, approval, holding, target: to, data };
    return { data: encodeFunctionData({ abi, functionName: "attempt", args: [attempt] }), actors: [from] };
  });
  return (await run(simulation, jobs, CALLS_AT_ONCE)).map((result) => {
    if (!result) return undefined;
    const [bits, gain, reply] = decodeAbiParameters(parseAbiParameters("uint256, uint256, bytes"), result);
    return { passed: !!(bits & PASSED), took: !!(bits & TOOK), gain, reply };
  });
}

/** The contracts that each one's storage names, in the slots where proxies keep them. */
export async function readPointers(simulation: Simulation, targets: readonly Address[]): Promise<Address[][]> {
  const jobs = targets.map((target) => ({
    data: encodeFunctionData({ abi, functionName: "pointers", args: [target] }),
    actors: [target],
  }));
  return (await run(simulation, jobs, CALLS_AT_ONCE)).map((result) =>
    result ? split(decodeAbiParameters([{ type: "bytes" }], result)[0], /.{40}/g) : [],
  );
}

/** A job gives nothing where the node has no state overrides, or too little gas. An outage throws. */
async function run(simulation: Simulation, jobs: readonly Job[], most: number): Promise<(Hex | undefined)[]> {
  const batches = Array.from({ length: Math.ceil(jobs.length / most) }, (_, index) =>
    jobs.slice(index * most, (index + 1) * most),
  );
  return (await mapAtMost(AT_ONCE, batches, (batch) => runBatch(simulation, batch))).flat();
}

async function runBatch(simulation: Simulation, jobs: readonly Job[]): Promise<(Hex | undefined)[]> {
  const { chain, account, block, time, isAhead } = simulation;
  const overrides: Record<Address, { code?: Hex; balance?: Hex }> = { [PROGRAM_ADDRESS]: { code: SCANNER_CODE } };
  for (const { actors, funded } of jobs) {
    for (const actor of actors) overrides[actor] = { code: ACTOR_CODE };
    if (funded) overrides[funded] = { balance: toHex(maxUint96) };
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

function split(bytes: Hex, piece: RegExp): Hex[] {
  return (bytes.slice(2).match(piece) ?? []).map((each): Hex => `0x${each}`);
}
