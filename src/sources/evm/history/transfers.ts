import { type Address, pad, toEventSelector } from "viem";
import type { LogFilter } from "../rpc/logs.js";
import type { Collection } from "./read-collections.js";

export const TRANSFER = toEventSelector("Transfer(address,address,uint256)");
export const EDITION_TRANSFERS = [
  toEventSelector("TransferSingle(address,address,address,uint256,uint256)"),
  toEventSelector("TransferBatch(address,address,address,uint256[],uint256[])"),
];

/** Transfers in collections of one standard; if given, only those to this account. */
export function transfersFilter(collections: readonly Collection[], to?: Address): LogFilter {
  const address = collections.map((collection) => collection.address);
  const before = collections[0]!.standard === "erc1155" ? [EDITION_TRANSFERS, null, null] : [TRANSFER, null];
  return { address, topics: to ? [...before, pad(to)] : before.slice(0, 1) };
}
