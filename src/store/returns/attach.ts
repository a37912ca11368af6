import { toRefundError } from "../../state/error.js";
import { schedule } from "../scheduler.js";
import type { createReturnService, ReturnService, ReturnServiceHost } from "./service.js";
import type { RefundReturn, RefundReturnMethods } from "./types.js";

const IMPORT_AGAIN_AFTER = 5_000;
const NO_RETURNS: RefundReturn[] = [];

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

/** The store's half that makes returns. Without `open`, its code is imported once there is an account. */
export function attachReturns(host: ReturnHost, open?: typeof createReturnService): AttachedReturns {
  const { session } = host.cache;
  let service = open?.(host);
  let cancelImport: (() => void) | undefined;

  async function importService(): Promise<ReturnService> {
    const { createReturnService } = await import("./service.js").catch((cause) => Promise.reject(toRefundError(cause)));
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
