export type RefundErrorCode =
  | "invalid-item"
  | "invalid-account"
  | "invalid-quantity"
  | "invalid-option"
  | "invalid-copy"
  | "limit-exceeded"
  | "unknown-chain"
  | "wrong-network"
  | "no-contract"
  | "unreadable-contract"
  | "needs-setting"
  | "no-purchase"
  | "unreachable"
  | "unconfirmed"
  | "unsupported"
  | "wallet-failed"
  | "no-provider"
  | "no-account"
  | "no-wallet"
  | "unacknowledged"
  | "storage"
  | "destroyed";

/** The message is for developers and names the remedy. It is never shown to a buyer. */
export class RefundError extends Error {
  override name = "RefundError";
  declare readonly code: RefundErrorCode;

  constructor(code: RefundErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Whatever a source throws that it has not named itself is taken for a passing fault of the node. */
export function toRefundError(cause: unknown): RefundError {
  if (cause instanceof RefundError) return cause;
  return new RefundError("unreachable", "The node gave no usable answer. Check its URL and limits; see `cause`.", {
    cause,
  });
}

/** A bad value, cut short enough to quote in a message. */
export function quoted(value: unknown): string {
  return typeof value === "string" ? JSON.stringify(value.slice(0, 80)) : String(value).slice(0, 80);
}
