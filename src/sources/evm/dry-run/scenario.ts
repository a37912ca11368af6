import { type Address, concat, type Hex, type RpcLog } from "viem";
import type { ViewCall } from "../lens/view-call.js";
import { NATIVE } from "../rpc/address.js";
import { encodeCall } from "../rpc/calldata.js";
import type { Revert } from "./reverts.js";

/** An address followed by a call that gives one number. An address alone stands for its balance. */
export type View = Hex;

export interface ScenarioCall {
  from: Address;
  to: Address;
  data: Hex;
  /** A timestamp in seconds, for a call that is tried ahead of time. It holds for the calls after it too. */
  at?: number;
}

/** Calls to make one after another, and views to read around each. */
export interface Scenario {
  calls: readonly ScenarioCall[];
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

export function viewOf(to: Address, signature: string, ...args: unknown[]): View {
  return concat([to, encodeCall(signature, args)]);
}

/** One of a dialect's views. Nothing, unless its answer is the first word that it returns. */
export function viewFor(to: Address, viewCall: ViewCall, id: bigint | undefined, account: Address): View[] {
  const args = viewCall.args.map((arg) => (arg === "id" ? id : arg === "account" ? account : arg));
  return viewCall.field || viewCall.text || args.includes(undefined) ? [] : [viewOf(to, viewCall.signature, ...args)];
}

export function balanceView(token: Address, holder: Address): View {
  return token === NATIVE ? holder : viewOf(token, "balanceOf(address)", holder);
}

export function callOfView(view: View): { to: Address; data: Hex } {
  return { to: view.slice(0, 42) as Address, data: `0x${view.slice(42)}` };
}
