import {
  type Address,
  erc1155Abi,
  erc20Abi,
  erc721Abi,
  type Hex,
  pad,
  toEventSelector,
  toFunctionSelector,
} from "viem";
import { EDITION_TRANSFERS, type LogFilter, TRANSFER } from "../rpc/logs.js";
import type { Collection } from "./read-collections.js";

/** What any token logs, whether or not it has refunds. */
export const TOKEN_EVENTS: Hex[] = [
  TRANSFER,
  ...EDITION_TRANSFERS,
  toEventSelector("Approval(address,address,uint256)"),
  toEventSelector("ApprovalForAll(address,address,bool)"),
];

const TOKEN_CALLS = [...erc20Abi, ...erc721Abi, ...erc1155Abi].flatMap((item) =>
  item.type === "function" ? toFunctionSelector(item) : [],
);

/** A call that any token has, such as a transfer or an approval. */
export function isTokenCall(data: Hex): boolean {
  return TOKEN_CALLS.some((selector) => data.toLowerCase().startsWith(selector));
}

/** Transfers in collections of one standard; if given, only those to this account. */
export function transfersFilter(collections: readonly Collection[], to?: Address): LogFilter {
  const address = collections.map((collection) => collection.address);
  const before = collections[0]!.standard === "erc1155" ? [EDITION_TRANSFERS, null, null] : [TRANSFER, null];
  return { address, topics: to ? [...before, pad(to)] : before.slice(0, 1) };
}
