import { type Address, pad, zeroAddress } from "viem";
import type { RefundItem } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import { type Contract, holdingOf, ownerOf } from "../read/item-results.js";
import { itemKey, orRefundError, type ReadItem, readWithClock } from "../read/read.js";
import { lower } from "../rpc/call.js";
import { EDITION_TRANSFERS, findLogs, movementsIn, TRANSFER } from "../rpc/logs.js";
import { contractOf, idOf, NOBODY, toAddress } from "../rpc/values.js";
import { type Candidate, candidateOf, isToken, refusalOf } from "./attempt.js";
import { DryRunContext } from "./context.js";
import { runInProbe, viewOf } from "./probe.js";

/** A transfer that was logged lately. */
interface Sale {
  buyer?: Address;
  id?: bigint;
  quantity: bigint;
}

/** An item whose return can be tried. */
export interface Subject extends ReadItem {
  item: RefundItem;
  /** Set where the item that was asked about has no known holder, and this recent sale is tried in its place. */
  standsIn?: Sale;
}

// More than one, since the latest may have been a gift, or have been returned.
const MOST_STAND_INS = 3;
const MOST_LOG_REQUESTS = 4;
const MOST_SALES_KEPT = 200;
const SALES_SERVE_FOR = 60_000;
const READING_SERVES_FOR = 600_000;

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
  const known = items.map((item) => {
    const last = chain.memory.items.get(itemKey(account, contractOf(item), idOf(item))) as ReadItem | undefined;
    return last && performance.now() - last.timeline.readAt < READING_SERVES_FOR ? last : undefined;
  });
  const unread = items.filter((_, place) => !known[place]);
  const fresh = unread.length ? await readWithClock(chain, unread, { account }) : undefined;
  return items.map((item, place) => {
    const { itemResults, timeline } = known[place] ?? { ...fresh!, itemResults: fresh!.findings.shift()! };
    return itemResults instanceof Error || !itemResults.contract.dialect ? undefined : { item, itemResults, timeline };
  });
}

/** What each contract has lately minted or handed out, newest first. */
async function recentSalesOf(run: DryRunContext, contracts: readonly Contract[]): Promise<Map<Address, Sale[]>> {
  const { memory } = run.chain;
  const sales = new Map(
    contracts.map(({ address }) => [address, memory.get<Sale[]>(`sales ${address}`, SALES_SERVE_FOR) ?? []]),
  );
  const unknown = (...kinds: Contract["kind"][]): Address[] => [
    ...new Set(
      contracts
        .filter(({ kind, address }) => kinds.includes(kind) && !sales.get(address)!.length)
        .map(({ address }) => address),
    ),
  ];

  const [tokens, editions] = [unknown("erc721", "erc20"), unknown("erc1155")];
  const senders = [zeroAddress, ...tokens, ...editions].map((address) => pad(address));
  const filters = [
    { address: tokens, topics: [TRANSFER, senders] },
    { address: editions, topics: [EDITION_TRANSFERS, null, senders] },
  ].filter(({ address }) => address.length);
  if (!filters.length) return sales;

  const search = {
    filters,
    budget: { requests: MOST_LOG_REQUESTS },
    isEnough: (logs: readonly unknown[]) => logs.length > 0,
  };
  // Many nodes serve no logs at all.
  const { logs } = await findLogs(run.chain.client, search).catch(() => ({ logs: [] }));
  for (const log of logs) {
    const found = sales.get(lower(log.address));
    if (!found || found.length >= MOST_SALES_KEPT) continue;
    for (const { to, id, amount } of movementsIn([log])) if (amount) found.push({ buyer: to, id, quantity: amount });
  }

  // Most collections count their ids up from 0 or 1, and an ERC-721 token names its own holder.
  const unlogged = unknown("erc721");
  const views = unlogged.map((address) => viewOf(address, "totalSupply()"));
  const [trace] = views.length ? await runInProbe(run, [{ calls: [], views }], NOBODY) : [];
  unlogged.forEach((address, place) => {
    const supply = trace?.readings[0]!.get(views[place]!) || 1n;
    sales.set(
      address,
      [supply, supply - 1n].map((id) => ({ id, quantity: 1n })),
    );
  });
  for (const address of [...tokens, ...editions]) {
    if (sales.get(address)!.some(({ buyer }) => buyer)) memory.set(`sales ${address}`, sales.get(address)!);
  }
  return sales;
}
