import type { RefundChainReturn } from "../state/history.js";
import type { RefundAmount, RefundDisplayState, RefundItem, RefundLine } from "../state/types.js";
import { formatPrice, withSymbol } from "./amount.js";
import { fill, formatDate } from "./format.js";
import { describeItem } from "./plan.js";
import { formatQuantity } from "./quantity.js";
import { describeStrip, type StripText } from "./strip.js";
import type { RefundWording } from "./types.js";
import { untrusted } from "./untrusted.js";
import { webUrl } from "./web-url.js";
import { wordsOf } from "./words.js";

/** What a receipt shows. A `RefundReturn` is one. */
export interface ReceiptSubject extends Partial<
  Pick<RefundChainReturn, "account" | "endedAt" | "paid" | "fee" | "transaction" | "explorerUrl">
> {
  state: RefundDisplayState;
  lines: readonly RefundLine[];
  /** What the buyer agreed to receive. */
  agreed?: RefundAmount;
  /** `fee` is the dry run's estimate. */
  feeEstimated?: boolean;
  note?: string;
}

export interface ReceiptText {
  title: string;
  outcome?: StripText["outcome"];
  /** How the return stands, in a sentence. */
  message?: string;
  lines: { item: RefundItem; name: string; quantity?: string }[];
  /** What is not known is left out. */
  figures: {
    kind: "agreed" | "paid" | "fee" | "date" | "account" | "transaction" | "note";
    label: string;
    value: string;
  }[];
  link?: { label: string; href: string };
  /** All of it, to save or to send. */
  plain: string;
}

/**
 * The words of a return's receipt. Its sums and quantities are exact.
 *
 * @example
 * const email = describeReceipt(returned, { timeZone: "Europe/Paris" }).plain;
 */
export function describeReceipt(subject: ReceiptSubject, wording: RefundWording = {}): ReceiptText {
  const words = wordsOf(wording);
  const { state, agreed, paid, fee, feeEstimated, endedAt, account, transaction, note } = subject;
  const exact = ({ value, decimals, symbol }: RefundAmount): string =>
    withSymbol(formatQuantity(value, decimals, wording), symbol, wording);
  const { outcome, message } = describeStrip(state, wording) ?? {};

  const lines = subject.lines.map(({ item, quantity, unit }) => ({
    item,
    name: describeItem(item, wording),
    quantity: quantity !== undefined && unit ? exact({ ...unit, value: quantity }) : undefined,
  }));
  const feeText = fee && formatPrice(fee, wording);
  const rows = [
    ["agreed", words.receiptAgreed, agreed && exact(agreed)],
    ["paid", words.receiptPaid, paid ? exact(paid) : outcome === "completed" && words.amountUnknown],
    ["fee", words.networkFee, feeText && feeEstimated ? fill(words.aboutAmount, { amount: feeText }) : feeText],
    ["date", words.receiptDate, endedAt && formatDate(endedAt, "exact", wording)],
    ["account", words.receiptAccount, account && untrusted(account, 100)],
    ["transaction", words.receiptTransaction, transaction && untrusted(transaction, 200)],
    ["note", words.receiptNote, note && untrusted(note, 2_000)],
  ] as const;
  const figures = rows.flatMap(([kind, label, value]) => (value ? { kind, label, value } : []));
  const href = webUrl(subject.explorerUrl);
  const blocks = [
    [words.receiptTitle, message],
    lines.map(({ name, quantity }) => (quantity ? `${name} × ${quantity}` : name)),
    [...figures.map(({ label, value }) => `${label}: ${value}`), href],
  ];
  const plain = `${blocks.map((block) => block.filter(Boolean).join("\n")).join("\n\n")}\n`;
  return {
    title: words.receiptTitle,
    outcome,
    message,
    lines,
    figures,
    link: href ? { label: words.viewInExplorer, href } : undefined,
    plain,
  };
}
