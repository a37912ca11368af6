import { encodeCall } from "../rpc/call.js";
import { Holdings, ownershipScan, type TokenCursor, type TokenSearch } from "./holdings.js";
import { type Collection, TOKEN_OF_OWNER } from "./read-collections.js";
import { IDS_PER_CALL, scan } from "./scan.js";
import { hasSeenAll } from "./walk-logs.js";

const MOST_ENUMERATED = 100_000;
// A lock of Unlock Protocol lists expired keys too, which its balance leaves out.
const ENUMERATED_BEYOND_BALANCE = 32;
const MOST_IDS_PER_WAVE = 8 * IDS_PER_CALL;
/** Most editions have small ids, which one call shows long before the logs do. */
const FIRST_EDITIONS = { first: 0n, count: 128 };

/** By enumeration, then by asking who owns each id, then by logs. True once every balance is met. */
export async function findNfts(search: TokenSearch, nfts: Collection[], cursor: TokenCursor): Promise<boolean> {
  const { account, budget } = search;
  const holdings = new Holdings(search, nfts, cursor);
  const short = (): Collection[] => nfts.filter((nft) => holdings.countOf(nft) < nft.balance!);

  const enumerable = nfts.filter(({ isEnumerable }) => isEnumerable);
  const data = encodeCall(TOKEN_OF_OWNER.signature, [account, 0n]);
  const lists = await scan(
    search,
    enumerable.map(({ address, balance }) => {
      const count = Math.min(Number(balance), MOST_ENUMERATED) + ENUMERATED_BEYOND_BALANCE;
      return { target: address, data, keep: "answers", ids: { first: 0n, count } };
    }),
  );
  enumerable.forEach(({ address }, place) => holdings.note(address, lists[place]!.kept));
  await holdings.confirm();

  const transfers = holdings.transfers();
  const readMoreLogs = async (): Promise<boolean> => {
    const { done, value } = await transfers.next();
    if (!done) await holdings.confirm(value);
    return !done;
  };
  // What is new since a complete search is in the newest logs, if the node gives any.
  if (cursor.wasComplete && short().length) {
    cursor.nextIds.clear();
    await readMoreLogs();
  }
  cursor.wasComplete = false;

  // Half, so that the logs get their turn where a collection is vast.
  const reserve = budget.requests / 2;
  const unscanned = (): Collection[] => short().filter(({ address }) => cursor.nextIds.get(address) !== Infinity);
  while (unscanned().length) {
    await scanOwners(search, unscanned(), cursor, holdings, budget.requests - reserve);
    if (budget.requests <= reserve) break;
  }
  while (short().length && (await readMoreLogs()));
  return (cursor.wasComplete = !short().length);
}

/** ERC-1155 has no count of an account's ids, so only all of the logs prove that none is missing. */
export async function findEditions(search: TokenSearch, editions: Collection[], cursor: TokenCursor): Promise<boolean> {
  const holdings = new Holdings(search, editions, cursor);
  if (cursor.logs.newest === undefined) {
    const guesses = await scan(
      search,
      editions.map((edition) => ownershipScan(edition, search.account, FIRST_EDITIONS)),
    );
    holdings.add(editions.map((edition, place) => [edition, guesses[place]!.kept]));
  }
  await holdings.confirm();
  for await (const logs of holdings.transfers()) await holdings.confirm(logs);
  return hasSeenAll(cursor.logs, search) && !holdings.hasDoubts;
}

/** Asks about the next ids of each collection: first as many as it seems to have, then twice as many each time. */
async function scanOwners(
  search: TokenSearch,
  nfts: Collection[],
  { nextIds }: TokenCursor,
  holdings: Holdings,
  requests: number,
): Promise<void> {
  const most = Math.min(MOST_IDS_PER_WAVE, Math.ceil((Math.max(requests, 1) * IDS_PER_CALL) / nfts.length));
  const ranges = nfts.map(({ address, idLimit }) => {
    const next = nextIds.get(address) ?? 0;
    return { first: BigInt(next), count: Math.min(next ? Math.max(next, IDS_PER_CALL) : idLimit, most) };
  });
  const results = await scan(
    search,
    nfts.map((nft, place) => ownershipScan(nft, search.account, ranges[place]!)),
  );
  nfts.forEach(({ address }, place) => {
    const { first, count } = ranges[place]!;
    nextIds.set(address, results[place]!.isOver ? Infinity : Number(first) + count);
  });
  holdings.add(nfts.map((nft, place) => [nft, results[place]!.kept]));
}
