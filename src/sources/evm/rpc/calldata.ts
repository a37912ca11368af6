import { type Address, concat, encodeAbiParameters, type Hex, keccak256, slice, stringToBytes } from "viem";
import { NATIVE } from "./address.js";
import { call } from "./call.js";
import { parameterTypes } from "./signature.js";
import { type Block, type EvmClient, request } from "./request.js";

// A list encodes the same few signatures for every item.
const selectors = new Map<string, Hex>();

export function selectorOf(signature: string): Hex {
  if (!selectors.has(signature)) selectors.set(signature, slice(keccak256(stringToBytes(signature)), 0, 4));
  return selectors.get(signature)!;
}

export function encodeCall(signature: string, args: readonly unknown[]): Hex {
  const parameters = parameterTypes(signature).map((type) => ({ type }));
  return concat([selectorOf(signature), encodeAbiParameters(parameters, args)]);
}

export function balanceOfCall(holder: Address): Hex {
  return encodeCall("balanceOf(address)", [holder]);
}

/** In an ERC-20 or, for the zero address, in the chain's own currency. */
export async function readBalance(client: EvmClient, token: Address, holder: Address, block: Block): Promise<bigint> {
  if (token === NATIVE) return BigInt(await request<Hex>(client, "eth_getBalance", holder, block));
  return readNumber(client, { to: token, data: balanceOfCall(holder) }, block);
}

/** A view that reverts reads as 0, as `ownerOf` does for a burned token. */
export async function readNumber(client: EvmClient, view: { to: Address; data: Hex }, block: Block): Promise<bigint> {
  const { ok, data } = await call(client, { to: view.to, data: view.data }, block);
  return ok && data.length >= 66 ? BigInt(data.slice(0, 66)) : 0n;
}
