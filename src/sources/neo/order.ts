import type { Hash, Subject } from "./identity.js";
import { call, pushBytes, pushHash, pushInteger, type Script } from "./script.js";

/** One call of a contract's `refund`, as plain data. It takes `id`, or else `quantity`. */
export interface Order extends Subject {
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

export function argumentsOf({ id, account, quantity, namesBuyer }: Order): Argument[] {
  if (id !== undefined) return [{ type: "ByteArray", value: id }];
  const amount: Argument = { type: "Integer", value: quantity! };
  return namesBuyer ? [{ type: "Hash160", value: account }, amount] : [amount];
}

/** The very bytes that a wallet builds from those arguments. */
export function scriptOf(order: Order): Script {
  const push = { ByteArray: pushBytes, Hash160: pushHash, Integer: (value: string) => pushInteger(BigInt(value)) };
  return call(
    order.contract,
    "refund",
    argumentsOf(order).map(({ type, value }) => push[type](value)),
  );
}
