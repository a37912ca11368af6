import { BALANCE, BALANCE_OF_ID, OWNER } from "../dialects/token-views.js";
import { selectorOf } from "../rpc/call.js";
import { toAddress } from "../rpc/values.js";
import { type ItemResults, ownerOf, SAMPLE_ID } from "./item-results.js";
import type { Holder } from "./scanner.js";

/** Someone in whose name a return can be tried, and what they would hand back. */
export interface Sample extends Holder {
  itemResults: ItemResults;
  quantity?: bigint;
}

/** At most so many holders of these items of one contract: the account first, and others spread from first to last. */
export function sampleHolders(items: readonly ItemResults[], most: number): Sample[] {
  const all = items.flatMap((itemResults) => holderOf(itemResults) ?? []);
  const isOwn = (sample: Sample): boolean => sample.account === sample.itemResults.account;
  const own = spread(all.filter(isOwn), most);
  const others = all.filter((sample) => !isOwn(sample));
  return [...own, ...spread(others, most - own.length)];
}

/** Tokens that were given away tend to stand together, and first. */
function spread<Value>(values: Value[], most: number): Value[] {
  if (values.length <= most) return values;
  const step = (values.length - 1) / Math.max(1, most - 1);
  return Array.from({ length: most }, (_, index) => values.at(-1 - Math.round(index * step))!);
}

/** Only an ERC-721 token names its holder. For any other, the account must be one. */
function holderOf(itemResults: ItemResults): Sample | undefined {
  const { contract, account } = itemResults;
  const id = itemResults.id ?? SAMPLE_ID;
  if (contract.kind === "erc721") {
    const owner = ownerOf(itemResults);
    return owner ? { itemResults, account: toAddress(owner), id, holding: selectorOf(OWNER.signature) } : undefined;
  }
  const isEdition = contract.kind === "erc1155";
  const view = isEdition ? BALANCE_OF_ID : BALANCE;
  const quantity = itemResults.answer(view);
  if (!account || !quantity || contract.kind === "sale") return undefined;
  const holding = selectorOf(view.signature);
  return { itemResults, account, id: isEdition ? id : quantity, holding, quantity: isEdition ? 1n : quantity };
}
