import { RefundError, toRefundError } from "../state/error.js";
import type { RefundOutlook } from "../state/source.js";
import { Cache } from "./cache.js";
import { attachHistory } from "./history/attach.js";
import { dehydrate, hydrate } from "./hydration.js";
import type { createReturnService, ReturnService, ReturnServiceHost } from "./returns/service.js";
import type { RefundReturn, RefundReturnMethods } from "./returns/types.js";
import { onWake, schedule } from "./scheduler.js";
import { callHost, Connection, type Handlers, Session } from "./session.js";
import type { RefundData, RefundStore, RefundStoreOptions } from "./types.js";
import { Watcher } from "./watcher.js";

/** What the React provider needs besides: a render may be thrown away, so making a store must start nothing. */
export interface StoreControls {
  store: RefundStore;
  handle(handlers: Handlers): void;
  connect(wallet: unknown, account: string | null | undefined): void;
  hydrate(data: RefundData): void;
  start(): void;
}

interface ReturnHost extends ReturnServiceHost {
  /** Resolves once the account is known. */
  ready(): Promise<void> | undefined;
}

interface AttachedReturns {
  methods: RefundReturnMethods;
  /** Resolves once the account is known and its stored returns are read, or their code has failed to load. */
  ready(): Promise<void>;
  /** Takes up the present account's unsettled returns. */
  resume(): void;
  stop(): void;
}

const MOST_ITEMS = 100_000;

const IMPORT_AGAIN_AFTER = 5_000;
const NO_RETURNS: RefundReturn[] = [];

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
  const cache = new Cache(session);
  const listeners = new Set<() => void>();
  const notify = (): void => listeners.forEach((listener) => callHost(listener, undefined));
  let teardown: ((() => void) | undefined)[] = [];

  const returns = attachReturns(
    { cache, storage, refresh: (item) => store.refresh(item), ready: () => connection.ready, notify },
    open,
  );
  const connection: Connection = new Connection(session, () => {
    cache.accountChanged();
    returns.resume();
    notify();
  });

  const store: RefundStore = {
    async load(items) {
      if (items.length > MOST_ITEMS) {
        throw new RefundError("limit-exceeded", `A load takes 100,000 items, not ${items.length}. Load them in pages.`);
      }
      await returns.ready();
      session.assertRunning();
      const watchers = items.map((item) => cache.watch(item));
      await cache.load(watchers.filter((watcher) => watcher instanceof Watcher).map(({ entry }) => entry));
      return watchers.map((watcher) => watcher.getSnapshot());
    },
    watch: (item, options) => cache.watchAndRead(item, options?.sale),
    key(item) {
      try {
        return cache.keyOf(item);
      } catch {
        return cache.watch(item).key;
      }
    },
    ...returns.methods,
    ...attachHistory({ session, ready: returns.ready, returns: returns.methods.returns }),
    async inspect(item) {
      const entry = cache.entryOf(item);
      const ask = async (): Promise<RefundOutlook> =>
        source.inspect
          ? source.inspect(item, { account: session.account })
          : (await import("./dry-runs.js")).dryRunsOf(cache).inspect(entry);
      return (entry.inspection ??= ask()
        .catch((cause: unknown): RefundOutlook => (session.report(cause, item), { resale: "unknown" }))
        .finally(() => (entry.inspection = undefined)));
    },
    async refresh(item) {
      if (!item) {
        notify();
        returns.resume();
      }
      const entries = item ? [cache.entryOf(item)] : [...cache.chains.values()].flatMap(({ watched }) => [...watched]);
      await cache.load(entries);
      for (const entry of entries) cache.dryRuns?.renew(entry);
    },
    account: () => session.account,
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    dehydrate: () => dehydrate(cache),
    destroy() {
      session.running = false;
      for (const stop of teardown.splice(0)) stop?.();
      for (const chain of cache.chains.values()) chain.rest();
      connection.stop();
      returns.stop();
    },
  };

  return {
    store,
    handle: (handlers) => void (session.handlers = handlers),
    connect: (wallet, account) => connection.set(wallet, account),
    hydrate: (data) => hydrate(cache, data),
    start() {
      if (session.running) return;
      session.running = true;
      teardown = [
        onWake(() => {
          for (const chain of cache.chains.values()) chain.wake();
          returns.resume();
        }),
        source.subscribe?.(() => void store.refresh()),
      ];
      returns.resume();
      cache.resume();
    },
  };
}

/** The store's half that makes returns. Without `open`, its code is imported once there is an account. */
function attachReturns(host: ReturnHost, open?: typeof createReturnService): AttachedReturns {
  const { session } = host.cache;
  let service = open?.(host);
  let cancelImport: (() => void) | undefined;

  async function importService(): Promise<ReturnService> {
    const { createReturnService } = await import("./returns/service.js").catch((cause) =>
      Promise.reject(toRefundError(cause)),
    );
    if (!service) (service = createReturnService(host)).resume();
    return service;
  }

  /** With no wait where the code is there, so that what it changes shows at once. */
  async function use<T>(action: (service: ReturnService) => T): Promise<Awaited<T>> {
    return await action(service ?? (await importService()));
  }

  function resume(): void {
    cancelImport?.();
    if (service) return service.resume();
    if (!session.running || !session.account) return;
    importService().catch(() => {
      cancelImport?.();
      if (session.running) cancelImport = schedule(IMPORT_AGAIN_AFTER, resume);
    });
  }

  const methods: RefundReturnMethods = {
    async preview(lines) {
      await host.ready();
      try {
        return await use(({ preview }) => preview(lines));
      } catch (cause) {
        session.report(cause);
        throw cause;
      }
    },
    requestReturn: (plan, options) => use(({ requestReturn }) => requestReturn(plan, options)),
    retry: (item) => use(({ retry }) => retry(item)),
    claim: (item) => use(({ claim }) => claim(item)),
    continueReturn: (item) => use(({ continueReturn }) => continueReturn(item)),
    revokeApproval: (item) => use(({ revokeApproval }) => revokeApproval(item)),
    // Until the code is there, no return shows that these could be meant for.
    startAgain: (item) => service?.startAgain(item),
    dismiss: (item) => service?.dismiss(item),
    clearReturns: () => void use(({ clearReturns }) => clearReturns()).catch((cause) => session.report(cause)),
    returns: () => service?.returns() ?? NO_RETURNS,
    reportDialog: (action, lines) => session.emit({ type: "dialog", action, lines: [...lines] }),
  };
  return {
    methods,
    async ready() {
      await host.ready();
      if (session.account && !service) await importService().catch(() => {});
    },
    resume,
    stop() {
      cancelImport?.();
      service?.stop();
    },
  };
}
