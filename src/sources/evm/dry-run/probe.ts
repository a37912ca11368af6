import {
  type Address,
  concat,
  decodeAbiParameters,
  decodeFunctionResult,
  encodeFunctionData,
  type Hex,
  parseAbi,
  parseAbiParameters,
  type RpcLog,
  size,
  toHex,
  zeroAddress,
} from "viem";
import { isPerId, type ViewCall } from "../lens/view-call.js";
import { encodeView } from "../read/refund-call.js";
import { encodeCall, ifOffered, nodeIsBehind, retried, type TimedCall } from "../rpc/call.js";
import { checkHex, isDeclined, isTooMuch, request } from "../rpc/request.js";
import { NATIVE } from "../rpc/values.js";
import { PROBE_CODE } from "./bytecode.js";
import type { DryRunContext } from "./context.js";
import type { Revert } from "./reverts.js";

/** An address followed by a call that gives one number. An address alone stands for its balance. */
export type View = Hex;

/** Calls to make one after another, and views to read around each. */
export interface Scenario {
  calls: readonly TimedCall[];
  views: readonly View[];
  /** An address that the probe makes rich first. */
  funded?: Address;
}

export type Readings = ReadonlyMap<View, bigint>;

/** What happened in a scenario. */
export interface Trace {
  /** Before each call that was made, and after the last if all passed. */
  readings: Readings[];
  /** Set if a call failed: the one after the last readings. */
  revert?: Revert;
  /** For each call that passed. Only a simulation has them: a probe sees no logs, and hides the sender's own code. */
  receipts?: { logs: RpcLog[]; gasUsed: bigint }[];
}

export const PROBE: Address = "0x6f627365727665722d6f627365727665722d6f62";

// An ERC-1167 proxy, so that the probe's code travels once however many accounts it acts for.
const PROXY_CODE = concat(["0x363d3d373d3d3d363d73", PROBE, "0x5af43d82803e903d91602b57fd5bf3"]);
const GAS_IN_COMPANY = 2_000_000n;
const GAS_ALONE = 1n << 40n;
const MOST_IN_A_CALL = 200;
const PLENTY = `0x${"f".repeat(30)}`;

const abi = parseAbi([
  "function run(bytes[] scripts, uint256 gasEach) returns (uint256 number, uint256 timestamp, bytes[] results)",
  "function largest(bytes script, uint256 high) returns (uint256)",
]);
const RESULT = parseAbiParameters("bool passed, uint256[] values, bytes reason");

export function viewOf(to: Address, signature: string, ...args: unknown[]): View {
  return concat([to, encodeCall(signature, args)]);
}

/** One of a dialect's views. Nothing, unless its answer is the first word that it returns. */
export function viewFor(to: Address, viewCall: ViewCall, id: bigint | undefined, account: Address): View[] {
  const isReadable = !viewCall.field && !viewCall.text && (id !== undefined || !isPerId(viewCall));
  return isReadable ? [concat([to, encodeView(viewCall, id, account)])] : [];
}

export function balanceView(token: Address, holder: Address): View {
  return token === NATIVE ? holder : viewOf(token, "balanceOf(address)", holder);
}

export function callOfView(view: View): { to: Address; data: Hex } {
  return { to: view.slice(0, 42) as Address, data: `0x${view.slice(42)}` };
}

/** State overrides that let the probe act for these accounts. */
export function probeOverrides(accounts: readonly Address[]): Record<Address, { code: Hex }> {
  const proxies = accounts.map((account) => [account, { code: PROXY_CODE }]);
  return { ...Object.fromEntries(proxies), [PROBE]: { code: PROBE_CODE } } as Record<Address, { code: Hex }>;
}

export function encodeScenarios(scenarios: readonly Scenario[]): Hex {
  const gasEach = scenarios.length > 1 ? GAS_IN_COMPANY : GAS_ALONE;
  return encodeFunctionData({ abi, functionName: "run", args: [scenarios.map(scriptOf), gasEach] });
}

/** There are fewer traces than scenarios if gas ran low, and none for a scenario that used up all of its own. */
export function decodeTraces(
  scenarios: readonly Scenario[],
  data: Hex,
): { number: number; timestamp: number; traces: (Trace | undefined)[] } {
  const [number, timestamp, results] = decodeFunctionResult({ abi, functionName: "run", data });
  const traces = results.map((result, place) => {
    if (result === "0x") return undefined;
    const { views } = scenarios[place]!;
    const [passed, values, reason] = decodeAbiParameters(RESULT, result);
    const readings = Array.from(
      { length: values.length / views.length },
      (_, row) => new Map(views.map((view, index) => [view, values[row * views.length + index]!])),
    );
    return passed ? { readings } : { readings, revert: { data: reason, text: "" } };
  });
  return { number: Number(number), timestamp: Number(timestamp), traces };
}

/**
 * Runs each scenario from the same state, in as few calls as the node's gas allows. A trace is left out where the node
 * has no state overrides, and where time would have to pass between two calls.
 */
export async function runInProbe(
  run: DryRunContext,
  scenarios: readonly Scenario[],
  origin: Address,
): Promise<(Trace | undefined)[]> {
  const traces = new Map<Scenario, Trace | undefined>();
  const possible = scenarios.filter(({ calls }) => calls.every(({ at }, index) => !index || at === undefined));
  const times = new Set(possible.map(({ calls }) => calls[0]?.at));

  async function runTogether(batch: readonly Scenario[], at: number | undefined): Promise<(Trace | undefined)[]> {
    try {
      return await retried(async () => {
        const data = await callProbe(run, encodeScenarios(batch), batch, origin, at);
        const output = data && decodeTraces(batch, data);
        if (output && output.number < run.height) throw nodeIsBehind();
        // A node may drop the block override in silence.
        return output && output.timestamp >= (at ?? 0) ? output.traces : [];
      });
    } catch (error) {
      if (batch.length > 1 && isTooMuch(error)) return runTogether(batch.slice(0, Math.ceil(batch.length / 2)), at);
      if (isDeclined(error)) return [];
      throw error;
    }
  }

  async function runAt(at: number | undefined): Promise<void> {
    const waiting = possible.filter(({ calls }) => calls[0]?.at === at);
    for (let room = MOST_IN_A_CALL; room && waiting.length;) {
      const done = await runTogether(waiting.slice(0, room), at);
      waiting.splice(0, done.length).forEach((scenario, place) => traces.set(scenario, done[place]));
      room = done.length;
    }
  }

  await Promise.all([...times].map(runAt));
  return scenarios.map((scenario) => traces.get(scenario));
}

/** The greatest quantity up to `high` that the last call accepts as its last argument, if the node lets us search. */
export async function largestAccepted(
  run: DryRunContext,
  calls: readonly TimedCall[],
  high: bigint,
): Promise<bigint | undefined> {
  const scenario = { calls, views: [] };
  const input = encodeFunctionData({ abi, functionName: "largest", args: [scriptOf(scenario), high] });
  const output = await ifOffered(retried(() => callProbe(run, input, [scenario], calls.at(-1)!.from)));
  return output && BigInt(output);
}

async function callProbe(
  run: DryRunContext,
  data: Hex,
  scenarios: readonly Scenario[],
  from: Address,
  at?: number,
): Promise<Hex | undefined> {
  const overrides = {
    ...Object.fromEntries(scenarios.flatMap(({ funded }) => (funded ? [[funded, { balance: PLENTY }] as const] : []))),
    ...probeOverrides(scenarios.flatMap(({ calls }) => calls.map((call) => call.from))),
  };
  const time = at === undefined ? [] : [{ time: toHex(at) }];
  const output = await request(run.chain.client, "eth_call", { from, to: PROBE, data }, run.block, overrides, ...time);
  // A node that drops the state override in silence has called a plain account.
  return output === "0x" ? undefined : checkHex(output);
}

function scriptOf({ calls, views }: Scenario): Hex {
  const entry = ({ from, to, data }: TimedCall): Hex => concat([from, to, toHex(size(data), { size: 3 }), data]);
  const reading = views.map((view) => entry({ from: zeroAddress, ...callOfView(view) }));
  return concat([...reading, ...calls.flatMap((call) => [entry(call), ...reading])]);
}
