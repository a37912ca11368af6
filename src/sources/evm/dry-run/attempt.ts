import type { Hex } from "viem";
import { refundMessage, takesMany } from "../read/refund-call.js";
import { encodeCall } from "../rpc/calldata.js";
import type { Approval } from "./approval.js";
import type { Candidate } from "./candidate.js";
import type { Route } from "./memory.js";
import type { Step } from "./payload.js";
import type { ScenarioCall } from "./scenario.js";

/** One way to return these lines of one contract: the transactions that it would take. */
export interface Attempt {
  candidates: readonly Candidate[];
  route: Route;
  steps: readonly Step[];
  undo?: Step;
}

/** A refund that falls with time is promised at what it will be this many seconds on. */
export const LOOK_AHEAD = 600;

/** Nothing, if a number is too large for its parameter. */
export function attemptOf(candidates: readonly Candidate[], route: Route, approval?: Approval): Attempt | undefined {
  const refund = stepOf("return", route.refund, candidates);
  const claim = route.claim === undefined ? undefined : stepOf("claim", route.claim, candidates);
  if (!refund || (route.claim && !claim)) return undefined;

  // A transfer uses up any other approval.
  const revoke = candidates[0]!.itemResults.contract.kind === "erc1155" ? approval?.undo : undefined;
  const rest = claim && route.wait ? [revoke, { ...claim, later: true }] : [claim, revoke];
  const steps = [approval?.approve, refund, ...rest].filter((step) => !!step);
  return { candidates, route, steps, undo: approval?.undo };
}

export function stepOf(action: Step["action"], signature: string, candidates: readonly Candidate[]): Step | undefined {
  const message = refundMessage(signature, candidates, candidates[0]!.account);
  return message && { action, to: message.to, data: message.data };
}

/** It takes a list of lines, or names none and so is for all that the account holds. */
export function coversMany(signature: string): boolean {
  return takesMany(signature) || !namesItem(signature);
}

export function namesItem(signature: string): boolean {
  return /[(,]uint/.test(signature);
}

/** The attempt's steps, after the trial transfer if there is one. `now` is the next block's timestamp. */
export function callsOf({ candidates, route, steps }: Attempt, now: number, startsIn = 0): ScenarioCall[] {
  const { account, seller, itemResults } = candidates[0]!;
  const calls = steps.map(({ to, data, later }): ScenarioCall => {
    return { from: account, to, data, ...(later && { at: timeAfter(now + startsIn, route.wait!) }) };
  });
  if (seller) calls.unshift({ from: seller, to: itemResults.contract.address, data: transferOf(candidates[0]!) });
  if (startsIn) calls[0]!.at ??= now + startsIn;
  return calls;
}

/** One second more than the wait, for a contract that wants it over and not just reached. */
export function timeAfter(now: number, wait: number): number {
  return wait ? now + wait + 1 : now;
}

function transferOf({ seller, account, quantity, itemResults: { contract, id } }: Candidate): Hex {
  if (contract.kind === "erc721") return encodeCall("transferFrom(address,address,uint256)", [seller, account, id]);
  if (contract.kind !== "erc1155") return encodeCall("transfer(address,uint256)", [account, quantity]);
  return encodeCall("safeTransferFrom(address,address,uint256,uint256,bytes)", [seller, account, id, quantity, "0x"]);
}
