import { RefundError } from "../state/error.js";
import { isSame } from "../state/plain-data.js";
import type { RefundFacts, RefundOutlook, RefundPace, RefundReading, RefundTrials } from "../state/source.js";
import type { RefundDeadline, RefundItem, RefundSale, RefundTermsOffer } from "../state/types.js";

/** The last dry runs of an item. */
export interface Check {
  trials: RefundTrials;
  /** The next owner's return was asked for too. */
  forResale: boolean;
  /** The request failed, and `trials` are what still stands from before. */
  failed?: boolean;
  /** A checkout wants a newer answer than this, and waits for it. */
  renewing?: boolean;
  /** The source was not asked, because these facts are not its own. */
  passedOver?: boolean;
  /** The facts, the block and the moment (on the monotonic clock) as it began. */
  facts: RefundFacts;
  height: number;
  at: number;
}

/** What an entry knows of a watcher. */
export interface EntryWatcher {
  readonly terms: RefundTermsOffer | undefined;
  readonly sale: RefundSale | undefined;
  /** The entry whose facts it shows. */
  readonly shown: Entry;
  readonly isSubscribed: boolean;
  /** How many parts in view want a dry run, and how many of those are buttons. */
  readonly checks: number;
  readonly buttons: number;
  readonly turnsAt: number;
  update(): void;
}

/** All that the store has learnt about one item. */
export class Entry {
  readonly key: string;
  readonly item: RefundItem;
  facts?: RefundFacts;
  error?: RefundError;
  /** The account, block and moment (on the monotonic clock) of the facts. */
  account: string | null = null;
  height = -1;
  readAt = -Infinity;
  /** The timestamp of the facts' block, where the source gives it. */
  minedAt?: number;
  /** The facts are the source's own, so its dry runs can confirm or correct them. */
  checkable?: boolean;
  /** Reads are numbered, so that a slow answer never overwrites a later one. */
  askedIn = 0;
  answeredIn = 0;
  /** One for each `terms` and `sale` that the item was given with: nearly always one in all. */
  watchers: EntryWatcher[] = [];

  // Declared only, so that a card which has none of these keeps no room for them.
  declare check?: Check;
  declare inspection?: Promise<RefundOutlook>;
  /** The same item as read for nobody, which gives the terms of a new lot. Its `parent` has the watchers of both. */
  declare forVisitor?: Entry;
  declare parent?: Entry;

  constructor(key: string, item: RefundItem) {
    this.key = key;
    // A copy, because the caller may reuse its object for another item. These three may be a class's getters.
    const { chainId, contract, tokenId } = item;
    this.item = { ...item, chainId, contract, tokenId };
  }

  /** The watchers that show these facts. */
  viewers(): EntryWatcher[] {
    return (this.parent ?? this).watchers.filter(({ shown }) => shown === this);
  }

  learn(facts: RefundFacts, account: string | null, height: number, readAt: number): void {
    if (this.check && !(this.account === account && haveSameGrounds(this.check.facts, facts))) this.check = undefined;
    this.facts = facts;
    this.error = undefined;
    this.account = account;
    this.height = height;
    this.readAt = readAt;
  }

  forget(): void {
    this.forVisitor?.forget();
    this.facts = this.check = undefined;
    this.height = -1;
    this.readAt = -Infinity;
  }

  /** Moves the dates that were estimated at one pace to where the same blocks fall at another. */
  redate(old: RefundPace, pace: RefundPace): void {
    this.forVisitor?.redate(old, pace);
    if (!this.facts?.window) return;
    const window = { ...this.facts.window };
    for (const edge of ["deadline", "opens"] as const) {
      const date = window[edge];
      if (!date?.estimated) continue;
      const block = Math.round((date.at - old.origin) / old.blockTime);
      window[edge] = { at: Math.round(pace.origin + block * pace.blockTime), estimated: true };
    }
    this.facts = { ...this.facts, window };
  }

  /** An outage leaves the last known facts standing; any other error overrules them. */
  fail(error: RefundError, readAt: number): void {
    this.error = error;
    if (error.code === "unreachable") return;
    this.facts = this.check = undefined;
    this.readAt = readAt;
  }
}

/** Whether a dry run under one still holds under the other. Not by the amounts: some change with every block. */
export function haveSameGrounds(a: RefundFacts, b: RefundFacts): boolean {
  const groundsOf = ({ window, isHolder, used, absent, returnable }: RefundFacts): unknown => [
    [window?.status, window?.opens !== undefined],
    [isHolder, !!used, !!absent, !!returnable?.value],
  ];
  return isSame(groundsOf(a), groundsOf(b));
}

export function collectionOf({ item }: Entry): string {
  return item.contract.trim().toLowerCase();
}

/** A time in seconds would read as 1970, and so as a false "Final sale". */
function isMilliseconds(time: unknown): time is number {
  return typeof time === "number" && time > 1e11 && time <= 8.64e15;
}

/** A marketplace may bring its own `read`, so what it gives is checked before an entry learns it. */
export function checkedReading(reading: RefundReading, count: number): RefundReading {
  if (reading.facts.length === count && isMilliseconds(reading.now) && Number(reading.height) >= 0) return reading;
  throw badRead("a `height`, `now` in milliseconds, and one entry in `facts` for each item");
}

export function checkedFacts(facts: RefundFacts | RefundError | undefined): RefundFacts | RefundError {
  if (facts instanceof Error) return facts;
  const window = facts?.window;
  const isDated = (date: RefundDeadline | null | undefined): boolean =>
    !date || isMilliseconds(date.at) || (window!.status !== "open" && Math.abs(date.at) <= 1e11);
  if (window === null || (window?.status && isDated(window.deadline) && isDated(window.opens))) return facts!;
  return badRead("each item a RefundError, or facts with a `window` whose dates are in milliseconds");
}

export function checkedTerms(terms: RefundTermsOffer | undefined): RefundTermsOffer | undefined {
  if (terms === undefined || terms === "final-sale") return terms;
  const { until, days } = terms as { until?: unknown; days?: unknown };
  if (days === undefined && isMilliseconds(until)) return { until };
  if (until === undefined && typeof days === "number" && days > 0 && days < Infinity) return { days };
  throw new RefundError(
    "invalid-item",
    'An item\'s `terms` must be "final-sale", { days } above 0, or { until } in milliseconds since 1970.',
  );
}

function badRead(expected: string): RefundError {
  return new RefundError("invalid-option", `The source's \`read\` must give ${expected}.`);
}
