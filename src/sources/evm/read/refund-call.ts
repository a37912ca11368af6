import type { Address, Hex } from "viem";
import { groupBy } from "../../lists.js";
import type { ViewCall } from "../lens/view-call.js";
import { encodeCall } from "../rpc/call.js";
import { parameterTypes } from "../rpc/values.js";
import type { Contract, ItemResults } from "./item-results.js";

export function takesMany(signature: string): boolean {
  return signature.includes("[]");
}

/** The transaction for these lines of one contract. Nothing, if a number is too large for its parameter. */
export function refundMessage(
  signature: string,
  lines: readonly { itemResults: Pick<ItemResults, "contract" | "id">; quantity?: bigint }[],
  from: Address,
): { from: Address; to: Address; data: Hex } | undefined {
  const { contract } = lines[0]!.itemResults;
  const ids = lines.map(({ itemResults }) => itemResults.id!);
  const quantities = lines.map(({ quantity }) => quantity!);
  const numbers = contract.kind === "erc721" || contract.kind === "erc1155" ? [ids, quantities] : [quantities];

  let fits = true;
  const args = parameterTypes(signature).map((type) => {
    if (type === "address") return contract.settings.escrow ?? from;
    const values = numbers.shift()!;
    fits &&= values.every((value) => value >> BigInt(parseInt(type.slice("uint".length))) === 0n);
    return takesMany(type) ? values : values[0];
  });
  return fits ? { from, to: targetOf(contract), data: encodeCall(signature, args) } : undefined;
}

/** The call of a view about this token and account. */
export function encodeView({ signature, args }: ViewCall, id: bigint | undefined, account: Address): Hex {
  return encodeCall(
    signature,
    args.map((arg) => (arg === "id" ? id : arg === "account" ? account : arg)),
  );
}

/** Lets `spender` take an ERC-721's token, so much of an ERC-20, or any of an ERC-1155. For none, it takes that back. */
export function encodeApproval(kind: Contract["kind"], spender: Address, idOrQuantity: bigint): Hex {
  return kind === "erc1155"
    ? encodeCall("setApprovalForAll(address,bool)", [spender, !!idOrQuantity])
    : encodeCall("approve(address,uint256)", [spender, idOrQuantity]);
}

export function groupByContract(items: readonly ItemResults[]): ItemResults[][] {
  return groupBy(items, ({ contract }) => contract.settings.contract);
}

/** Where the refund and claim calls go. */
export function targetOf({ kind, address, settings }: Contract): Address {
  return kind === "escrow" ? settings.paymentToken! : (settings.refundContract ?? address);
}
