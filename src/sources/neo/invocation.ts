import type { Hash, TokenRef } from "./identifiers.js";
import { call, pushBytes, pushHash, pushInteger, type Script } from "./script.js";

/** One call of a contract's `refund`, as plain data. It takes `id`, or else `quantity`. */
export interface Invocation extends TokenRef {
  chainId: number;
  account: Hash;
  quantity?: string;
  namesBuyer?: boolean;
  /** What the dry run was paid in. */
  paymentToken?: Hash;
}

export interface Argument {
  type: "ByteArray" | "Hash160" | "Integer";
  value: string;
}

export function argumentsOf({ id, account, quantity, namesBuyer }: Invocation): Argument[] {
  if (id !== undefined) return [{ type: "ByteArray", value: id }];
  const amount: Argument = { type: "Integer", value: quantity! };
  return namesBuyer ? [{ type: "Hash160", value: account }, amount] : [amount];
}

/** The very bytes that a wallet builds from those arguments. */
export function scriptOf(invocation: Invocation): Script {
  const push = { ByteArray: pushBytes, Hash160: pushHash, Integer: (value: string) => pushInteger(BigInt(value)) };
  return call(
    invocation.contract,
    "refund",
    argumentsOf(invocation).map(({ type, value }) => push[type](value)),
  );
}
