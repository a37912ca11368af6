import { parameterTypes } from "../rpc/values.js";

/** A view with its arguments settled. Equal calls are one object, so they can key a map. */
export interface ViewCall {
  signature: string;
  args: readonly (bigint | "id" | "account")[];
  /** How many words the view returns. Any other length is no answer. */
  words: number;
  field: number;
  /** It returns a `string` or a `bytes32`, read as one left-aligned word. */
  text?: boolean;
  /** It returns a token's address, whose decimals and symbol are wanted too. */
  namesCurrency?: boolean;
  /** Not a view: it is called only to learn whether it exists. */
  writes?: boolean;
  /** The signature of a view that is preferred: this one is skipped where that has answered. */
  unless?: string;
}

/** `null`: the function exists, but reverted or returned something else. An absent one has no entry. */
export type Answers = Map<ViewCall, bigint | null>;

/** An id that nobody has minted. */
export const BLANK_ID = 0x9d3c71e5_4b8f02a6n;

const known = new Map<string, ViewCall>();

/** By default an `address` is the account and a number is the token's id. */
export function viewCall(signature: string, details: Partial<ViewCall> = {}): ViewCall {
  const args = parameterTypes(signature).map((type) => (type === "address" ? "account" : "id"));
  const made: ViewCall = { signature, args, words: 1, field: 0, ...details };
  const key = Object.entries(made).join();
  if (!known.has(key)) known.set(key, made);
  return known.get(key)!;
}

export function isPerId({ args }: ViewCall): boolean {
  return args.includes("id");
}
