import { RefundError, toRefundError } from "../state/error.js";
import type { RefundSource } from "../state/source.js";
import type { RefundItem } from "../state/types.js";
import type { RefundEvent, RefundStoreOptions } from "./types.js";

export type Handlers = Pick<RefundStoreOptions, "onEvent" | "onReturned">;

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
