import type { Address } from "viem";
import { parseTokenId } from "../../../state/token-id.js";
import type { RefundItem } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import { holdingOf, ownerOf } from "../read/holding.js";
import { orRefundError, readWithClock } from "../read/read.js";
import { contractOf, toAddress } from "../rpc/address.js";
import { type Candidate, candidateOf, isToken, refusalOf } from "./candidate.js";
import { DryRunContext } from "./context.js";
import { itemKey, memoryOf, type ReadItem, type Sale } from "./memory.js";
import { recentSalesOf } from "./recent-sales.js";

/** An item whose return can be tried. */
export interface Subject extends ReadItem {
  item: RefundItem;
  /** Set where the item that was asked about has no known holder, and this recent sale is tried in its place. */
  standsIn?: Sale;
}

// More than one, since the latest may have been a gift, or have been returned.
const MOST_STAND_INS = 3;

/** For each item: itself, what was sold lately in its place, or nothing if it has no refunds or cannot be read. */
export async function subjectsFor(
  chain: Chain,
  items: readonly RefundItem[],
  account: Address | null,
): Promise<Subject[][]> {
  const own = await recall(chain, items, account);
  const unheld = own.filter((subject): subject is Subject => !!subject && hasNoHolder(subject));
  if (!unheld.length) return own.map((subject) => (subject ? [subject] : []));

  const run = new DryRunContext(chain, unheld[0]!.timeline, {});
  const sales = await recentSalesOf(
    run,
    unheld.map(({ itemResults }) => itemResults.contract),
  );
  const wanted = unheld.flatMap((subject) => {
    const { contract, id } = subject.itemResults;
    const isEdition = contract.kind === "erc1155" && id !== undefined;
    const latest = sales.get(contract.address)!.filter((sale) => !isEdition || sale.id === id);
    return latest.slice(0, MOST_STAND_INS).map((sale) => ({ subject, sale }));
  });
  const sold = await recall(
    chain,
    wanted.map(({ subject, sale }) => ({ ...subject.item, tokenId: sale.id })),
    account,
  );
  const standIns = new Map(unheld.map((subject) => [subject, [] as Subject[]]));
  wanted.forEach(({ subject, sale }, place) => {
    const standIn = sold[place] && { ...sold[place], standsIn: sale };
    if (standIn && holderOf(standIn, account)) standIns.get(subject)!.push(standIn);
  });
  return own.map((subject) => (subject ? (standIns.get(subject) ?? [subject]) : []));
}

/** The return as the subject's holder would make it. Nothing, if there is none, or the facts rule it out. */
export function holderOf(subject: Subject, account: Address | null): Candidate | undefined {
  const { item, itemResults, standsIn } = subject;
  const candidate = orRefundError(itemResults, () => candidateOf({ item }, subject, account!));
  if (candidate instanceof Error) return undefined;
  if (account && candidate.facts.isHolder) return refusalOf(candidate) ? undefined : candidate;

  const { facts, holding, quote } = candidate;
  const owner = itemResults.contract.kind === "erc721" && itemResults.id !== undefined && ownerOf(itemResults);
  const holder = owner ? toAddress(owner) : holding.divisible && standsIn?.buyer;
  if (!holder) return undefined;
  const strangers: Candidate = {
    ...candidate,
    account: holder,
    // What is personal was read for the connected account, and says nothing of the holder.
    facts: facts.personal ? { window: null, isHolder: true } : { ...facts, isHolder: true },
    holding: { ...holding, purchase: "found" },
    ...((facts.personal || !owner) && { quote: { ...quote, value: undefined } }),
    ...(!owner && { line: { item, quantity: standsIn!.quantity }, quantity: standsIn!.quantity, whole: undefined }),
  };
  return refusalOf(strangers) ? undefined : strangers;
}

/** Only an ERC-721 token names its holder. For any other, the account must be one. */
function hasNoHolder({ itemResults }: Subject): boolean {
  const { contract, id } = itemResults;
  if (contract.kind === "erc721") return id === undefined || !ownerOf(itemResults);
  return isToken(contract) && orRefundError(itemResults, () => holdingOf(itemResults).isHolder) === false;
}

/** What the last read learnt of these items, reading only those that it has not seen. */
async function recall(
  chain: Chain,
  items: readonly RefundItem[],
  account: Address | null,
): Promise<(Subject | undefined)[]> {
  const memory = memoryOf(chain);
  const remembered = ({ tokenId, ...item }: RefundItem): ReadItem | undefined =>
    memory.items.get(itemKey(account, contractOf(item), tokenId == null ? undefined : parseTokenId(tokenId)));
  const unread = items.filter((item) => !remembered(item));
  if (unread.length) memory.keep(await readWithClock(chain, unread, { account }));
  return items.map((item) => {
    const known = remembered(item);
    return known?.itemResults.contract.dialect && { ...known, item };
  });
}
