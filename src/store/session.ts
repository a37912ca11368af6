import { quoted, RefundError, toRefundError } from "../state/error.js";
import type { RefundSource } from "../state/source.js";
import type { RefundItem } from "../state/types.js";
import { schedule } from "./scheduler.js";
import type { RefundEvent, RefundStoreOptions } from "./types.js";

export type Handlers = Pick<RefundStoreOptions, "onEvent" | "onReturned">;

// A locked wallet may never say who it is, and `load` must not wait on it for ever.
const TIMEOUT = 2_000;

/** What every part of one store shares. */
export class Session {
  readonly source: RefundSource;
  wallet: unknown;
  account: string | null = null;
  handlers: Handlers = {};
  running = false;

  constructor(source: RefundSource) {
    this.source = source;
  }

  /** Whom an entry is read for. */
  accountFor({ parent }: { parent?: unknown }): string | null {
    return parent ? null : this.account;
  }

  emit(event: RefundEvent): void {
    const { onEvent } = this.handlers;
    if (onEvent) callHost(onEvent, event);
    // A buyer sees only "unavailable", so a mistake in the set-up must reach the developer some way.
    else if (event.type === "error" && isMistake(event.error.code) && typeof document !== "undefined") {
      console.warn(event.error);
    }
  }

  assertRunning(): void {
    if (!this.running) throw new RefundError("destroyed", "This store was destroyed. Create a new one.");
  }

  report(cause: unknown, item?: RefundItem): void {
    this.emit({ type: "error", error: toRefundError(cause), item });
  }
}

/** A fault in the host's callback must not leave a return half recorded, nor other listeners untold. */
export function callHost<T>(callback: ((value: T) => void) | undefined, value: T): void {
  try {
    callback?.(value);
  } catch (error) {
    console.error(error);
  }
}

function isMistake(code: string): boolean {
  return code !== "unreachable" && code !== "storage" && code !== "wallet-failed";
}

/** Keeps the session's account in step with the wallet, unless one was named outright. */
export class Connection {
  /** Resolves once the wallet has first said which account it has. */
  ready = Promise.resolve();
  readonly #session: Session;
  readonly #onChange: () => void;
  #named: string | null | undefined;
  #stop?: () => void;

  constructor(session: Session, onChange: () => void) {
    this.#session = session;
    this.#onChange = onChange;
  }

  set(wallet: unknown, account: string | null | undefined): void {
    const session = this.#session;
    const named = account ? session.source.accountKey(account) : undefined;
    if (this.#stop && session.wallet === (wallet ?? undefined) && this.#named === named) return;
    this.stop();
    session.wallet = wallet ?? undefined;
    this.#named = named;
    this.#stop = () => {};
    if (named || !wallet) return this.#adopt(named ?? null);

    this.ready = new Promise((resolve) => {
      let isCurrent = true;
      const cancel = schedule(TIMEOUT, () => onAccount(null));
      const onAccount = (reported: string | null): void => {
        if (!isCurrent) return;
        cancel();
        resolve();
        this.#adopt(this.#keyOf(reported));
      };
      const unwatch = session.source.watchAccount(wallet, onAccount);
      this.#stop = () => {
        isCurrent = false;
        cancel();
        unwatch();
        resolve();
      };
    });
  }

  stop(): void {
    this.#stop?.();
    this.#stop = undefined;
  }

  /** A malformed account counts as none, so that the page still loads. */
  #keyOf(account: string | null): string | null {
    try {
      return account ? this.#session.source.accountKey(account) : null;
    } catch (cause) {
      const message = `The wallet reported ${quoted(account)}, which is not an account. It counts as not connected.`;
      this.#session.report(new RefundError("invalid-account", message, { cause }));
      return null;
    }
  }

  #adopt(account: string | null): void {
    if (account === this.#session.account) return;
    this.#session.account = account;
    this.#onChange();
  }
}
