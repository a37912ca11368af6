import { RefundError, toRefundError } from "../state/error.js";
import type { RefundOutlook } from "../state/source.js";
import { setAlarm } from "./alarm.js";
import { Cache } from "./cache.js";
import { Connection } from "./connection.js";
import { dehydrate, hydrate } from "./hydration.js";
import { onWake } from "./page.js";
import type { Desk, openDesk } from "./returns/desk.js";
import { Ledger } from "./returns/ledger.js";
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
  open?: typeof openDesk,
): StoreControls {
  if (typeof source?.read !== "function") {
    throw new RefundError(
      "invalid-option",
      "`source` is not a refund source. Pass one such as evmSource({ clients }).",
    );
  }
  const session = new Session(source);
  const ledger = new Ledger(session, storage);
  const cache = new Cache(session, ledger);
  const listeners = new Set<() => void>();
  const notify = (): void => listeners.forEach((listener) => listener());
  let desk = open?.(cache, ledger);
  let cancelImport: (() => void) | undefined;
  let teardown: ((() => void) | undefined)[] = [];

  async function importDesk(): Promise<Desk> {
    const { openDesk } = await import("./returns/desk.js").catch((cause) => Promise.reject(toRefundError(cause)));
    if (!desk) (desk = openDesk(cache, ledger)).resume();
    return desk;
  }

  function resumeReturns(): void {
    cancelImport?.();
    if (desk) return desk.resume();
    if (!session.running || !session.account) return;
    importDesk().catch(() => {
      cancelImport?.();
      if (session.running) cancelImport = setAlarm(IMPORT_AGAIN_AFTER, resumeReturns);
    });
  }

  const connection = new Connection(session, () => {
    cache.accountChanged();
    resumeReturns();
    notify();
  });

  ledger.subscribe((record, before) => {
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
        return await (desk ?? (await importDesk())).preview(lines);
      } catch (cause) {
        session.report(cause);
        throw cause;
      }
    },
    async requestReturn(plan, options) {
      assertRunning();
      return (desk ?? (await importDesk())).requestReturn(plan, options);
    },
    retry: async (item) => (desk ?? (await importDesk())).retry(item),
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
      await Promise.all([cache.load(entries), cache.twin?.refresh(item)]);
      for (const entry of entries) cache.dryRuns?.renew(entry);
    },
    dismiss: (item) => ledger.dismiss(cache.keyOf(item), session.account),
    returns: () => ledger.list(),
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
      desk?.stop();
    },
  };

  return {
    store,
    handle: (handlers) => void (session.handlers = handlers),
    connect: (wallet, account) => connection.set(wallet, account),
    hydrate: (data) => hydrate(cache, data),
    start() {
      if (session.running) return;
      ledger.syncAll();
      session.running = true;
      teardown = [
        ledger.archive.listen((id) => ledger.sync(id)),
        onWake(() => {
          for (const chain of cache.chains.values()) chain.wake();
          ledger.syncAll();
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
