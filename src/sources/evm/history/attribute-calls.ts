// Whose a call is, and what it moved, apart from all else in its transaction.

import { type Address, type Hex, zeroAddress } from "viem";
import { RefundError } from "../../../state/error.js";
import { encodeCall, lower } from "../rpc/call.js";
import { type Movement, movementsIn, totalOf } from "../rpc/logs.js";
import { NATIVE } from "../rpc/values.js";
import { type Frame, framesOf } from "../transactions/payment.js";
import type { MinedTransaction } from "./read-paid.js";
import { decodeCall, type FunctionCall, type RefundFunctions } from "./refund-functions.js";

interface Question extends MinedTransaction {
  functions: RefundFunctions;
  /** The one account that is asked about, if any. */
  only?: Address;
}

/** The calls in a trace, each with what moved beneath it. */
export function tracedCalls(question: Question, trace: Frame): FunctionCall[] {
  const { functions, receipt } = question;
  const { target, contracts } = functions;
  const found = new Map<Frame, { call: FunctionCall; caller: Address }>();
  function visit(frame: Frame, sender: Address): void {
    if (frame.error) return;
    const from = lower(frame.from);
    const isDelegated = frame.type === "DELEGATECALL";
    const caller = isDelegated ? sender : from;
    // A multicall delegates to its own contract. Anyone else who delegates there only borrows the code.
    const isCall = frame.to?.toLowerCase() === target && (isDelegated ? from === target : frame.type === "CALL");
    const call = isCall && decodeCall(functions, caller, (frame.input ?? "0x").toLowerCase() as Hex);
    if (call) found.set(frame, { call, caller });
    for (const inner of frame.calls ?? []) visit(inner, caller);
  }
  visit(trace, lower(trace.from));

  const logged = movementsIn(receipt.logs).filter(({ token }) => token !== NATIVE);
  // Some nodes leave the logs out of a trace.
  const hasLogs = !logged.length || framesOf(trace).some(({ logs }) => logs?.length);
  return [...found].flatMap(([frame, { call, caller }]) => {
    const parties = [call.account, caller];
    const movedBeneath = (...more: Address[]): Movement[] => {
      const outsiders = [...parties, ...more].filter((party) => !contracts.includes(party));
      // Once paid, the buyer's own code may do anything, such as sell another item back.
      return movementsOf(frame, (inner) => outsiders.includes(lower(inner.to ?? zeroAddress)), found);
    };
    const account = accountOf(question, call, caller, [...movedBeneath(), ...(hasLogs ? [] : logged)]);
    const moved = movedBeneath(account);
    const ether = totalOf(moved.filter(({ token, to }) => token === NATIVE && to === account));
    return { ...call, account, ether, movements: hasLogs ? moved : undefined };
  });
}

/** What a frame moved, without what an outsider did when it was called. An inner refund is counted by itself. */
function movementsOf(frame: Frame, isOutsider: (frame: Frame) => boolean, calls: Map<Frame, unknown>): Movement[] {
  const logs = (frame.logs ?? []).filter(({ topics }) => topics);
  const beneath = (frame.calls ?? []).flatMap((inner) => {
    if (inner.error || calls.has(inner)) return [];
    // A delegate call repeats its caller's value, and moves none.
    if (/^(DELEGATE|CALLCODE)/.test(inner.type)) return movementsOf(inner, isOutsider, calls);
    const amount = BigInt(inner.value ?? 0);
    const sent = amount && inner.to ? [{ token: NATIVE, from: lower(inner.from), to: lower(inner.to), amount }] : [];
    return [...sent, ...(isOutsider(inner) ? [] : movementsOf(inner, isOutsider, calls))];
  });
  return [...movementsIn(logs).filter(({ token }) => token !== NATIVE), ...beneath];
}

/**
 * An address among the arguments may be the holder or only the payee, and a forwarder adds its sender after them
 * (ERC-2771). What moved tells which of them, or the caller, made the return. Throws if it was someone else's item.
 */
export function accountOf(
  { functions, transaction, only }: Question,
  call: FunctionCall,
  caller: Address,
  moved: readonly Movement[],
): Address {
  const { collection, contracts, takesNothing, claims } = functions;
  const isForwarded = call.data.length >= encodeCall(call.signature, call.args).length + 40;
  const parties: Address[] = [call.account, caller, ...(isForwarded ? [`0x${call.data.slice(-40)}` as const] : [])];
  const items = takesNothing ? [] : moved.filter(({ token }) => token === collection.address);
  const givers = items.map(({ from }) => from).filter((from) => from !== zeroAddress && !contracts.includes(from));
  const holder = parties.find((party) => givers.includes(party));

  const others = givers.filter((giver) => giver !== holder && !items.some(({ to }) => to === giver));
  // A claim may burn what the seller has held since the request.
  if (!claims.includes(call.signature) && (only ? others.includes(only) : !holder && others.length)) {
    const message = `In ${transaction.hash} a refund took an item from ${only ?? others[0]}`;
    throw new RefundError("unconfirmed", `${message}, who cannot be shown to have asked for it.`);
  }
  const isPayee = (party: Address): boolean => !contracts.includes(party) && moved.some(({ to }) => to === party);
  return holder ?? parties.find(isPayee) ?? call.account;
}
