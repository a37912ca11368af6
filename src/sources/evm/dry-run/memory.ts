import type { Address, Hex } from "viem";
import { SeenBlocks } from "../../../state/seen-blocks.js";
import type { Chain } from "../chain.js";
import type { Currency } from "../read/currency.js";
import type { ItemResults } from "../read/item-results.js";
import type { Timeline } from "../time/timeline.js";
import { MOST_ITEMS, type NotedReading, takeReadings } from "./recent-readings.js";

export interface ReadItem {
  itemResults: ItemResults;
  timeline: Timeline;
}

/** The calls by which a contract refunds. */
export interface Route {
  refund: string;
  /** Set where `refund` itself pays nothing. */
  claim?: string;
  /** The seconds that must pass before `claim`, or more. */
  wait?: number;
}

/** What a contract's last thorough dry run showed. */
interface Learnt extends Route {
  /** The currency that it paid in. */
  token?: Address;
}

/** A transfer that was logged lately. */
export interface Sale {
  buyer?: Address;
  id?: bigint;
  quantity: bigint;
}

const MINUTE = 60_000;

/** A map that forgets what is old, and its oldest entries when it is full. */
class Cache<Value> {
  readonly #entries = new Map<string, { value: Value; until: number }>();
  readonly #lifetime: number;

  constructor(lifetime: number) {
    this.#lifetime = lifetime;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.until > performance.now() ? entry.value : undefined;
  }

  set(key: string, value: Value): void {
    this.#entries.delete(key);
    this.#entries.set(key, { value, until: performance.now() + this.#lifetime });
    if (this.#entries.size > MOST_ITEMS) this.#entries.delete(this.#entries.keys().next().value!);
  }

  clear(): void {
    this.#entries.clear();
  }

  /** Asks once for all who want the same. A failure is not kept. */
  share<Answer>(this: Cache<Promise<Answer>>, key: string, ask: () => Promise<Answer>): Promise<Answer> {
    const known = this.get(key);
    if (known) return known;
    const answer = ask();
    this.set(key, answer);
    answer.catch(() => this.#entries.delete(key));
    return answer;
  }
}

/** What the source has seen of one chain, so that a dry run need not ask again. */
class Memory {
  readonly items = new Cache<ReadItem>(10 * MINUTE);
  readonly contracts = new Cache<Learnt>(Infinity);
  readonly coins = new Cache<Promise<Currency | undefined>>(10 * MINUTE);
  readonly sales = new Cache<Sale[]>(MINUTE);
  readonly lookups = new Cache<Promise<Hex>>(2_000);
  /** Contracts count blocks as the node does, which they do not on Arbitrum. */
  countsNodeBlocks = false;
  // It lapses, so that a development chain that has gone back to a snapshot is not waited for for good.
  readonly #newest = new Cache<number>(MINUTE);
  #seen = new SeenBlocks();
  #heightBeforeReset = 0;

  keep({ timeline, findings, seenAt }: NotedReading): void {
    const { number: height, timestamp } = timeline.present.head;
    const head = { height, minedAt: timestamp * 1000 };
    if (this.#seen.isReset(head)) this.#forget();
    if (height < this.lowestHeight()) return;
    this.#seen.add(head, seenAt);
    this.#newest.set("height", height);

    for (const itemResults of findings) {
      if (itemResults instanceof Error) continue;
      const { account, contract, id } = itemResults;
      this.items.set(itemKey(account, contract.settings.contract, id), { itemResults, timeline });
    }
  }

  /** The lowest block at which a dry run counts, given the newest that the caller has seen. */
  lowestHeight(seenByCaller = 0): number {
    return Math.max(this.#newest.get("height") ?? 0, seenByCaller > this.#heightBeforeReset ? seenByCaller : 0);
  }

  #forget(): void {
    this.#heightBeforeReset = this.lowestHeight();
    this.#seen = new SeenBlocks();
    for (const cache of [this.items, this.contracts, this.coins, this.sales, this.lookups, this.#newest]) cache.clear();
  }
}

const memories = new WeakMap<Chain, Memory>();

export function memoryOf(chain: Chain): Memory {
  const memory = memories.get(chain) ?? new Memory();
  memories.set(chain, memory);
  for (const reading of takeReadings(chain)) memory.keep(reading);
  return memory;
}

export function itemKey(account: Address | null, contract: Address, id: bigint | undefined): string {
  return `${account} ${contract} ${id}`;
}
