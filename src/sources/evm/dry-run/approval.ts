import { type Address, maxInt256, type RpcLog, toEventSelector } from "viem";
import { encodeApproval } from "../read/refund-call.js";
import { lower } from "../rpc/call.js";
import type { Message } from "../rpc/request.js";
import { toAddress } from "../rpc/values.js";
import type { Approval, Candidate, Step } from "./attempt.js";
import type { DryRunContext } from "./context.js";
import { callOfView, type View, viewOf } from "./probe.js";

/** A view of what someone else may take from the account. */
export interface ApprovalView {
  view: View;
  /** It gives an allowance, which spending lowers. */
  isAmount?: boolean;
}

const APPROVAL = toEventSelector("Approval(address,address,uint256)");
const APPROVAL_FOR_ALL = toEventSelector("ApprovalForAll(address,address,bool)");

const forAll = (token: Address, owner: Address, spender: Address): ApprovalView => ({
  view: viewOf(token, "isApprovedForAll(address,address)", owner, spender),
});
const forAmount = (token: Address, owner: Address, spender: Address): ApprovalView => ({
  view: viewOf(token, "allowance(address,address)", owner, spender),
  isAmount: true,
});
const forId = (token: Address, id: bigint): ApprovalView => ({ view: viewOf(token, "getApproved(uint256)", id) });

/** For just this token or this quantity, on top of what was approved `earlier`. Nothing, with no `refundContract`. */
export function approvalOf(candidate: Candidate, earlier = 0n): Required<Omit<Approval, "hasSurplus">> | undefined {
  const { kind, address: to, settings } = candidate.itemResults.contract;
  const spender = settings.refundContract;
  if (!spender || kind === "sale") return undefined;

  const { view } = approvalViewOf(candidate, spender);
  const setTo = (action: Step["action"], value: bigint): Step => {
    const data =
      kind === "erc721"
        ? encodeApproval(kind, toAddress(value), candidate.itemResults.id!)
        : encodeApproval(kind, spender, value);
    return { action, to, data, proof: { ...callOfView(view), value: String(value) } };
  };
  const wanted = kind === "erc721" ? BigInt(spender) : kind === "erc1155" ? 1n : earlier + candidate.quantity!;
  return { approve: setTo("approve", wanted), undo: setTo("revoke", earlier) };
}

/** The approval that `refund` needs as things stand. `undo` is set where this return or a stopped one gave one. */
export async function findApproval(
  run: DryRunContext,
  candidate: Candidate,
  refund: Message,
  undo?: Step,
): Promise<Approval | undefined> {
  const usual = approvalOf(candidate);
  if (!usual || !run.isPlan) return usual;

  const { kind, address, settings } = candidate.itemResults.contract;
  const spender = settings.refundContract!;
  const [earlier, isOperator, { ok: passesAsItIs }] = await Promise.all([
    run.read(callOfView(approvalViewOf(candidate, spender).view)),
    kind === "erc721" && run.read(callOfView(forAll(address, candidate.account, spender).view)),
    run.call(refund),
  ]);
  // An allowance that the buyer gave for something else is not spent on this return.
  const own = undo && kind === "erc20" ? BigInt(undo.proof!.value) : earlier;
  const needed = own + (candidate.quantity ?? 0n);
  const isCovered =
    kind === "erc20"
      ? earlier > maxInt256 || (undo ? earlier >= needed : !earlier && passesAsItIs)
      : !!isOperator || passesAsItIs || String(earlier) === usual.approve.proof!.value;
  if (isCovered) return undo && { undo, hasSurplus: kind === "erc20" && earlier > needed && earlier <= maxInt256 };

  const approval = approvalOf(candidate, own)!;
  // Some coins refuse to change an allowance that is not 0, and then the earlier one has to serve.
  const mustServe = passesAsItIs && !(await run.call({ ...approval.approve, from: candidate.account })).ok;
  return mustServe ? undo && { undo } : approval;
}

/** The first of these that takes back an approval which this line would use, and which still stands. */
export async function inheritedUndo(
  run: DryRunContext,
  candidate: Candidate,
  undos: readonly Step[],
): Promise<Step | undefined> {
  // The transfer itself uses up an NFT's approval.
  if (!undos.length || candidate.itemResults.contract.kind === "erc721") return undefined;
  const view = approvalOf({ ...candidate, quantity: 0n })?.undo.proof;
  for (const undo of undos) {
    const { to, data } = undo.proof!;
    if (to === view?.to && data === view.data && (await approvalStands(run, candidate, undo))) return undo;
  }
  return undefined;
}

/** Whether the approval that `undo` takes back is still in force. */
export async function approvalStands(run: DryRunContext, candidate: Candidate, undo: Step): Promise<boolean> {
  const { kind, settings } = candidate.itemResults.contract;
  const { to, data, value } = undo.proof!;
  const approved = await run.read({ to, data });
  return kind === "erc721" ? approved === BigInt(settings.refundContract ?? -1) : approved > BigInt(value);
}

export function approvalViewOf({ itemResults: { contract, id }, account }: Candidate, spender: Address): ApprovalView {
  if (contract.kind === "erc721") return forId(contract.address, id!);
  return (contract.kind === "erc1155" ? forAll : forAmount)(contract.address, account, spender);
}

/** Where logs say that the account has approved someone. Spending an allowance can log that too. */
export function approvalsLoggedIn(logs: readonly RpcLog[], account: Address): ApprovalView[] {
  return logs.flatMap(({ address, topics: [event, owner, spender, id] }) => {
    if (event !== APPROVAL && event !== APPROVAL_FOR_ALL) return [];
    if (!spender || BigInt(owner!) !== BigInt(account) || !BigInt(spender)) return [];
    if (id) return forId(lower(address), BigInt(id));
    return (event === APPROVAL ? forAmount : forAll)(lower(address), account, `0x${spender.slice(-40)}`);
  });
}

/** With no logs to go by: whether any of these contracts has been approved for any other, or for itself. */
export function approvalsAmong(contracts: readonly Address[], account: Address): ApprovalView[] {
  return contracts.flatMap((token) =>
    contracts.flatMap((spender) => [forAll(token, account, spender), forAmount(token, account, spender)]),
  );
}
