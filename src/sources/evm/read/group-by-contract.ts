import type { Address } from "viem";
import { ItemResults } from "./item-results.js";

export function groupByContract(items: readonly ItemResults[]): ItemResults[][] {
  const groups = new Map<Address, ItemResults[]>();
  for (const item of items) {
    const { contract } = item.contract.settings;
    if (!groups.has(contract)) groups.set(contract, []);
    groups.get(contract)!.push(item);
  }
  return [...groups.values()];
}
