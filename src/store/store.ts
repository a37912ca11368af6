import { RefundError } from "../state/error.js";
import type { RefundOutlook } from "../state/source.js";
import type { RefundItem, RefundLine, RefundPlan, RefundState } from "../state/types.js";
import { Cache } from "./cache.js";
import { Connection } from "./connection.js";
import { dehydrate, hydrate } from "./hydration.js";
import { onWake } from "./page.js";
import { Ledger } from "./returns/ledger.js";
import { preview } from "./returns/preview.js";
import { isInFlight, linesOf } from "./returns/record.js";
import { dismiss, hasFallen, requestReturn } from "./returns/request.js";
import { Tracker } from "./returns/tracker.js";
import { type Handlers, Session } from "./session.js";
import type {
  RefundData,
  RefundResult,
  RefundReturn,
  RefundStoreOptions,
  RefundWatcher,
  RequestReturnOptions,
} from "./types.js";
import { Watcher } from "./watcher.js";

const MOST_ITEMS = 100_000;

export interface RefundStore {
  /** Reads the items afresh. Results keep their order, and a bad item fails alone. */
  load(items: readonly RefundItem[]): Promise<RefundResult[]>;
  watch(item: RefundItem): RefundWatcher;
  /** The dry run: what would be paid for these lines, and which cannot be returned. */
  preview(lines: readonly RefundLine[]): Promise<RefundPlan>;
  /** Checks the plan again, asks the wallet, and resolves with each line's state once it has settled. */
  requestReturn(plan: RefundPlan, options?: RequestReturnOptions): Promise<RefundState[]>;
  /** Sends a rejected return again. Resolves to `null`, sending nothing, if the buyer must first see a new plan. */
  retry(item: RefundItem): Promise<RefundState | null>;
  /** Stops waiting for a `slow` return, so that the wallet can be asked anew. The first may still land. */
  startAgain(item: RefundItem): void;
  /** Whether the right to return would pass to a buyer, and whether the contract would pay. A failure is "unknown". */
  inspect(item: RefundItem): Promise<RefundOutlook>;
  /** Reads one item again, or with none, all that are being watched. */
  refresh(item?: RefundItem): Promise<void>;
  /** Clears a completed or rejected return from the item's state. */
  dismiss(item: RefundItem): void;
  /** The present account's returns on this device, newest first. */
  returns(): RefundReturn[];
  account(): string | null;
  /** Tells of a change in `returns()` or `account()`. */
  subscribe(listener: () => void): () => void;
  dehydrate(): RefundData;
  destroy(): void;
}

/** What the React provider needs besides: a render may be thrown away, so making a store must start nothing. */
export interface StoreControls {
  store: RefundStore;
  connect(wallet: unknown, account: string | null | undefined, handlers: Handlers): void;
  hydrate(data: RefundData): void;
  start(): void;
}

export function createRefundStore<Wallet>(options: RefundStoreOptions<Wallet>): RefundStore {
  const controls = assembleStore(options);
  if (options.initialData) controls.hydrate(options.initialData);
  controls.connect(options.wallet, options.account, options);
  controls.start();
  return controls.store;
}

export function assembleStore<Wallet>({ source, storage }: RefundStoreOptions<Wallet>): StoreControls {
  if (typeof source?.read !== "function") {
    throw new RefundError(
      "invalid-option",
      "`source` is not a refund source. Pass one such as evmSource({ clients }).",
    );
  }
  const session = new Session(source);
  const ledger = new Ledger(session, storage);
  const cache = new Cache(session, ledger);
  const tracker = new Tracker(session, ledger, cache);
  const listeners = new Set<() => void>();
  const notify = (): void => listeners.forEach((listener) => listener());
  const connection = new Connection(session, () => {
    cache.accountChanged();
    tracker.resume();
    notify();
  });
  let teardown: (() => void)[] = [];

  ledger.subscribe((record, before) => {
    const isOwn = record.account === session.account;
    for (const { key } of record.lines) {
      const entry = isOwn ? cache.entries.get(key) : undefined;
      if (!entry) continue;
      // Another tab saw the return end before this one did.
      if (session.running && record.height !== before?.height && entry.height < (record.height ?? -1)) {
        void cache.reread(entry);
      }
      cache.changed(entry);
    }
    if (isOwn && before?.ticket === undefined) tracker.follow(record.id);
    notify();
  });

  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };

  const settled = (id: string): Promise<void> =>
    new Promise((resolve) => {
      const look = (): void => {
        if (session.running && isInFlight(ledger.get(id))) return;
        listeners.delete(look);
        resolve();
      };
      listeners.add(look);
      look();
    });

  const assertRunning = (): void => {
    if (!session.running) throw new RefundError("destroyed", "This store was destroyed. Create a new one.");
  };

  const store: RefundStore = {
    async load(items) {
      if (items.length > MOST_ITEMS) {
        throw new RefundError("limit-exceeded", `A load takes 100,000 items, not ${items.length}. Load them in pages.`);
      }
      await connection.ready;
      assertRunning();
      const watchers = items.map((item) => cache.watch(item));
      await cache.load(watchers.filter((watcher) => watcher instanceof Watcher).map(({ entry }) => entry));
      return watchers.map((watcher) => watcher.getSnapshot());
    },
    watch: (item) => cache.watch(item),
    async preview(lines) {
      await connection.ready;
      return preview(cache, lines);
    },
    async requestReturn(plan, options = {}) {
      assertRunning();
      return requestReturn({ session, cache, ledger, tracker, settled }, plan, options);
    },
    async retry(item) {
      const record = ledger.latest(cache.keyOf(item));
      if (record?.step !== "rejected" || record.lines.length > 1) return null;
      const plan = await store.preview(linesOf(record));
      if (!plan.calls.length || plan.warnings.length || hasFallen(record, plan)) return null;
      return (await store.requestReturn(plan))[0]!;
    },
    startAgain(item) {
      const record = ledger.latest(cache.keyOf(item));
      if (!record?.slow || !isInFlight(record)) return;
      ledger.update(record.id, { abandoned: true });
      for (const line of record.lines) void store.refresh(line.item);
    },
    async inspect(item) {
      const entry = cache.entryOf(item);
      const ask = async (): Promise<RefundOutlook> =>
        (await source.inspect?.(item, { account: session.account })) ?? { resale: "unknown" };
      return (entry.inspection ??= ask()
        .catch((cause: unknown): RefundOutlook => (session.report(cause, item), { resale: "unknown" }))
        .finally(() => (entry.inspection = undefined)));
    },
    async refresh(item) {
      const entries = item ? [cache.entryOf(item)] : [...cache.chains.values()].flatMap(({ watched }) => [...watched]);
      await cache.load(entries);
      for (const entry of entries) cache.dryRuns.renew(entry);
    },
    dismiss: (item) => dismiss(ledger, cache.keyOf(item), session.account),
    returns: () => ledger.list(),
    account: () => session.account,
    subscribe,
    dehydrate: () => dehydrate(cache),
    destroy() {
      session.running = false;
      for (const stop of teardown.splice(0)) stop();
      for (const chain of cache.chains.values()) chain.rest();
      connection.stop();
      tracker.stop();
      notify();
    },
  };

  return {
    store,
    connect(wallet, account, handlers) {
      session.handlers = handlers;
      connection.set(wallet, account);
    },
    hydrate: (data) => hydrate(cache, data),
    start() {
      ledger.syncAll();
      session.running = true;
      teardown = [
        ledger.archive.listen((id) => ledger.sync(id)),
        onWake(() => {
          for (const chain of cache.chains.values()) chain.wake();
          ledger.syncAll();
          tracker.resume();
        }),
        source.subscribe?.(() => {
          void store.refresh();
          tracker.resume();
        }) ?? ((): void => {}),
      ];
      tracker.resume();
      cache.resume();
    },
  };
}
