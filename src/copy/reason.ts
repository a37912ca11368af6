import type { RefundReason } from "../state/types.js";
import type { RefundWording, RefundWords } from "./types.js";
import { wordsOf } from "./words.js";

const KEYS: Record<RefundReason, keyof RefundWords> = {
  expired: "reasonExpired",
  "already-used": "reasonAlreadyUsed",
  "not-eligible": "reasonNotEligible",
  "not-owner": "reasonNotOwner",
  "not-open-yet": "reasonNotOpenYet",
  locked: "reasonLocked",
  "too-many": "reasonTooMany",
  "seller-cannot-pay": "reasonSellerCannotPay",
  "takes-other": "reasonTakesOther",
  "amount-changed": "reasonAmountChanged",
  "not-paid": "reasonNotPaid",
  "no-gas": "reasonNoGas",
  cancelled: "reasonCancelled",
  dropped: "reasonDropped",
  "wrong-account": "reasonWrongAccount",
  "wrong-chain": "reasonWrongChain",
  "no-connection": "reasonNoConnection",
  "wallet-failed": "reasonWalletFailed",
  "fee-changed": "reasonFeeChanged",
  interrupted: "reasonInterrupted",
  "in-progress": "termsPending",
  unreadable: "checkFailed",
  unknown: "reasonUnknown",
};

export function describeReason(reason: RefundReason | undefined, wording: RefundWording): string {
  const words = wordsOf(wording);
  return words[KEYS[reason ?? "unknown"]] ?? words.reasonUnknown;
}
