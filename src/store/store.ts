import { RefundError, toRefundError } from "../state/error.js";
import type { RefundOutlook } from "../state/source.js";
import { schedule } from "./scheduler.js";
import { Cache } from "./cache.js";
import { Connection } from "./connection.js";
import { dehydrate, hydrate } from "./hydration.js";
import { onWake } from "./page.js";
import type { ReturnService, createReturnService } from "./returns/service.js";
import { ReturnRecords } from "./returns/records.js";
import { isInFlight } from "./returns/record.js";
import { type Handlers, Session } from "./session.js";
import type { RefundData, RefundStore, RefundStoreOptions } from "./types.js";
import { Watcher } from "./watcher.js";

const MOST_ITEMS = 100_000;
const IMPORT_AGAIN_AFTER = 5_000;

/** What the React provider needs besides: a render may be thrown away, so making a store must start nothing. */
export interface StoreControls {
  store: RefundStore;
  handle(handlers: Handlers): void;
  connect(wallet: unknown, account: string | null | undefined): void;
  hydrate(data: RefundData): void;
  start(): void;
}

/** Without `open`, the code that makes returns is imported once there is an account. */
export function assembleStore<Wallet>(
  { source, storage }: RefundStoreOptions<Wallet>,
  open?: typeof createReturnService,
): StoreControls {
  if (typeof source?.read !== "function") {
    throw new RefundError(
      "invalid-option",
      "`source` is not a refund source. Pass one such as evmSource({ clients }).",
    );
  }
  const session = new Session(source);
  const records = new ReturnRecords(session, storage);
  const cache = new Cache(session, records);
  const listeners = new Set<() => void>();
  const notify = (): void => listeners.forEach((listener) => listener());
  let returnService = open?.(cache, records);
  let cancelImport: (() => void) | undefined;
  let teardown: ((() => void) | undefined)[] = [];

  async function importReturnService(): Promise<ReturnService> {
    const { createReturnService } = await import("./returns/service.js").catch((cause) =>
      Promise.reject(toRefundError(cause)),
    );
    if (!returnService) (returnService = createReturnService(cache, records)).resume();
    return returnService;
  }

  function resumeReturns(): void {
    cancelImport?.();
    if (returnService) return returnService.resume();
    if (!session.running || !session.account) return;
    importReturnService().catch(() => {
      cancelImport?.();
      if (session.running) cancelImport = schedule(IMPORT_AGAIN_AFTER, resumeReturns);
    });
  }

  const connection = new Connection(session, () => {
    cache.accountChanged();
    resumeReturns();
    notify();
  });

  records.subscribe((record, before) => {
    for (const { key } of record.account === session.account ? record.lines : []) {
      const entry = cache.entries.get(key);
      if (!entry) continue;
      // Another tab saw the return end before this one did.
      if (session.running && record.height !== before?.height && entry.height < (record.height ?? -1)) {
        void cache.reread(entry);
      }
      cache.changed(entry);
    }
    notify();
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
    watch: (item) => cache.foresee(item),
    async preview(lines) {
      await connection.ready;
      try {
        return await (returnService ?? (await importReturnService())).preview(lines);
      } catch (cause) {
        session.report(cause);
        throw cause;
      }
    },
    async requestReturn(plan, options) {
      assertRunning();
      return (returnService ?? (await importReturnService())).requestReturn(plan, options);
    },
    retry: async (item) => (returnService ?? (await importReturnService())).retry(item),
    startAgain(item) {
      const record = records.latest(cache.keyOf(item));
      if (!record?.slow || !isInFlight(record)) return;
      records.update(record.id, { abandoned: true });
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
      await Promise.all([cache.load(entries), cache.twin?.refresh(item)]);
      for (const entry of entries) cache.dryRuns?.renew(entry);
    },
    dismiss: (item) => records.dismiss(cache.keyOf(item), session.account),
    returns: () => records.list(),
    account: () => session.account,
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    dehydrate: () => dehydrate(cache),
    destroy() {
      session.running = false;
      for (const stop of [...teardown.splice(0), cancelImport]) stop?.();
      for (const chain of cache.chains.values()) chain.rest();
      connection.stop();
      returnService?.stop();
    },
  };

  return {
    store,
    handle: (handlers) => void (session.handlers = handlers),
    connect: (wallet, account) => connection.set(wallet, account),
    hydrate: (data) => hydrate(cache, data),
    start() {
      if (session.running) return;
      records.syncAll();
      session.running = true;
      teardown = [
        records.storage.listen((id) => records.sync(id)),
        onWake(() => {
          for (const chain of cache.chains.values()) chain.wake();
          records.syncAll();
          resumeReturns();
        }),
        source.subscribe?.(() => {
          void store.refresh();
          resumeReturns();
        }),
      ];
      resumeReturns();
      cache.resume();
    },
  };
}
