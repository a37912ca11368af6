import type { Address, Hex } from "viem";
import { encodeCall } from "../rpc/calldata.js";
import { parameterTypes } from "../rpc/signature.js";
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

/** Where the refund and claim calls go. */
export function targetOf({ kind, address, settings }: Contract): Address {
  return kind === "escrow" ? settings.paymentToken! : (settings.refundContract ?? address);
}
