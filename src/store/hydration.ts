import { RefundError } from "../state/error.js";
import { decode, encode } from "../state/plain-data.js";
import type { RefundFacts } from "../state/source.js";
import type { Cache } from "./cache.js";
import type { RefundData } from "./types.js";

type Row = [key: string, height: number, facts: RefundFacts];

export function dehydrate(cache: Cache): RefundData {
  const { account } = cache.session;
  const chains: RefundData["chains"] = {};
  for (const [chainId, { clock }] of cache.chains) {
    const rows = cache
      .entriesOn(chainId)
      .flatMap(({ key, height, facts, ...entry }): Row[] =>
        facts && entry.account === account ? [[key, height, facts]] : [],
      );
    if (rows.length) chains[chainId] = { now: Math.round(clock.now()), items: encode(rows) };
  }
  return { version: 1, account, chains };
}

export function hydrate(cache: Cache, data: RefundData): void {
  if (data.version !== 1) {
    throw new RefundError("invalid-option", "`initialData` must be what `dehydrate()` of the same version returned.");
  }
  cache.seeds = new Map();
  for (const [chainId, { now, items }] of Object.entries(data.chains)) {
    // Below any real height, so that the first live reading sets the clock afresh.
    cache.chain(Number(chainId)).clock.set({ height: -1, now });
    for (const [key, height, facts] of decode(items) as Row[]) {
      cache.seeds.set(key, { facts, height, now, account: data.account });
    }
  }
}
