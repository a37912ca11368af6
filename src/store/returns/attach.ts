import { toRefundError } from "../../state/error.js";
import { isFinished } from "../../state/return-record.js";
import type { RefundItem } from "../../state/types.js";
import type { Cache } from "../cache.js";
import { schedule } from "../scheduler.js";
import type { createReturnService, ReturnService } from "./service.js";
import type { RefundReturnMethods } from "./types.js";

const IMPORT_AGAIN_AFTER = 5_000;

interface ReturnHost {
  cache: Cache;
  refresh(item: RefundItem): Promise<void>;
  /** Resolves once the account is known. */
  ready(): Promise<void> | undefined;
  notify(): void;
}

interface AttachedReturns {
  methods: RefundReturnMethods;
  /** Takes up the present account's unsettled returns. */
  resume(): void;
  stop(): void;
}

/** The store's half that makes returns. Without `open`, its code is imported once there is an account. */
export function attachReturns(
  { cache, refresh, ready, notify }: ReturnHost,
  open?: typeof createReturnService,
): AttachedReturns {
  const { session, records } = cache;
  let returnService = open?.(cache);
  let cancelImport: (() => void) | undefined;

  async function service(): Promise<ReturnService> {
    if (returnService) return returnService;
    const { createReturnService } = await import("./service.js").catch((cause) => Promise.reject(toRefundError(cause)));
    if (!returnService) (returnService = createReturnService(cache)).resume();
    return returnService;
  }

  function resumeReturns(): void {
    cancelImport?.();
    if (returnService) return returnService.resume();
    if (!session.running || !session.account) return;
    service().catch(() => {
      cancelImport?.();
      if (session.running) cancelImport = schedule(IMPORT_AGAIN_AFTER, resumeReturns);
    });
  }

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

  const methods: RefundReturnMethods = {
    async preview(lines) {
      await ready();
      try {
        return await (await service()).preview(lines);
      } catch (cause) {
        session.report(cause);
        throw cause;
      }
    },
    async requestReturn(plan, options) {
      session.assertRunning();
      // With no await where it can, so that the items read pending at once.
      return (returnService ?? (await service())).requestReturn(plan, options);
    },
    retry: async (item) => (await service()).retry(item),
    claim: async (item) => (await service()).claim(item),
    continueReturn: async (item) => (await service()).continueReturn(item),
    revokeApproval: async (item) => (await service()).revokeApproval(item),
    startAgain(item) {
      const record = records.latest(cache.keyOf(item));
      if (!record?.slow) return;
      records.dispatch(record.id, { type: "abandoned" });
      for (const line of record.lines) void refresh(line.item);
    },
    dismiss: (item) => records.dismiss(cache.keyOf(item), session.account),
    returns: () => records.list(),
    clearReturns() {
      records.syncAll();
      const own = records.all().filter(({ account }) => account === session.account);
      records.remove(own.filter(isFinished).map(({ id }) => id));
    },
    reportDialog: (action, lines) => session.emit({ type: "dialog", action, lines: [...lines] }),
  };
  return {
    methods,
    resume: resumeReturns,
    stop() {
      cancelImport?.();
      returnService?.stop();
    },
  };
}
