import { type Address, decodeFunctionResult, encodeFunctionData, type Hex, parseAbi } from "viem";
import { call, ifOffered } from "../rpc/call.js";
import type { Message } from "../rpc/request.js";
import { PROBE_CODE } from "./bytecode.js";
import type { DryRunContext } from "./context.js";

/** A view that gives one number. With no data, the target's own balance. */
export interface BalanceQuery {
  target: Address;
  data: Hex;
}

export interface Readings {
  before: readonly bigint[];
  after: readonly bigint[];
}

export const probeAbi = parseAbi([
  "struct BalanceQuery { address target; bytes data; }",
  "function observe(BalanceQuery[] queries) view returns (uint256[])",
  "function measure(address target, bytes data, BalanceQuery[] queries) returns (uint256[], uint256[])",
  "function largest(address target, bytes data, uint256 high) returns (uint256)",
]);

/** A state override that puts the probe at an address. */
export function probeAt(address: Address): Record<Address, { code: Hex }> {
  return { [address]: { code: PROBE_CODE } };
}

/** Makes the call in the account's name, between two readings. `undefined`: the node has no state overrides. */
export async function probeCall(
  run: DryRunContext,
  { to, data }: Required<Message>,
  queries: readonly BalanceQuery[],
  origin = run.account,
): Promise<Readings | "reverted" | undefined> {
  const input = encodeFunctionData({ abi: probeAbi, functionName: "measure", args: [to, data, queries] });
  const output = await runProbe(run, input, origin);
  if (!output || output === "reverted") return output;
  const [before, after] = decodeFunctionResult({ abi: probeAbi, functionName: "measure", data: output });
  return { before, after };
}

/** The greatest quantity up to `high` that the call accepts as its last argument, if the node lets us search. */
export async function probeLargest(
  run: DryRunContext,
  { to, data }: Required<Message>,
  high: bigint,
): Promise<bigint | undefined> {
  const input = encodeFunctionData({ abi: probeAbi, functionName: "largest", args: [to, data, high] });
  const output = await runProbe(run, input, run.account);
  return output && output !== "reverted" ? BigInt(output) : undefined;
}

async function runProbe(run: DryRunContext, data: Hex, from: Address): Promise<Hex | "reverted" | undefined> {
  const { chain, account, block } = run;
  const result = await ifOffered(call(chain.client, { from, to: account, data }, block, probeAt(account)));
  if (result && !result.ok) return "reverted";
  // A node that drops the override in silence has called a plain account.
  return result?.data === "0x" ? undefined : result?.data;
}
