import { NO_WINDOW } from "../../state/attempt.js";
import { scaleQuote } from "../../state/payout.js";
import type { RecordLine, ReturnRecord } from "../../state/return-record.js";
import type { RefundAmount, RefundItem, RefundLine } from "../../state/types.js";
import type { Cache } from "../cache.js";
import { dateOf, type ReturnRecords } from "./records.js";

/** A new id, and a start that is after all earlier returns of the items whatever the device's clock has done. */
export function newIdentity(
  records: ReturnRecords,
  { account, lines }: Pick<ReturnRecord, "account" | "lines">,
): Pick<ReturnRecord, "id" | "revision" | "startedAt"> {
  const earlier = lines.flatMap(({ key }) => records.of(key, account));
  const startedAt = earlier.reduce((last, record) => Math.max(last, dateOf(record) + 1), Date.now());
  return { id: randomId(), revision: 0, startedAt };
}

export function randomId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36);
}

export function toRecordLine(cache: Cache, { item, quantity }: RefundLine, payout: RefundAmount | null): RecordLine {
  const { key, facts } = cache.entryOf(item);
  const { quote, returnable, window } = facts ?? {};
  const scaled = quote && returnable && quantity ? scaleQuote(quote, quantity, returnable.value) : quote;
  const share = scaled?.currency === payout?.currency ? scaled?.value : undefined;
  const line = { key, item: storedItem(cache, item, key), quantity, share, window: window ?? NO_WINDOW };
  if (!returnable || !quantity) return line;
  const { value, ...unit } = returnable;
  return { ...line, unit, whole: quantity >= value || undefined };
}

/**
 * What a list of returns shows, and the fields by which the source tells the item apart. A host's item may carry
 * anything, and an inline image could fill the storage.
 */
function storedItem(cache: Cache, given: RefundItem, key: string): RefundItem {
  const { chainId, contract, tokenId, name, image } = given;
  const shown: RefundItem = { chainId, contract };
  if (tokenId !== undefined) shown.tokenId = tokenId;
  if (typeof name === "string") shown.name = name.slice(0, 200);
  if (typeof image === "string" && image.length <= 2_000) shown.image = image;

  const isEnough = (fields: [string, unknown][]): boolean => {
    try {
      return cache.keyOf({ ...shown, ...Object.fromEntries(fields) }) === key;
    } catch {
      return false;
    }
  };
  let needed = Object.entries(given);
  for (const field of [...needed]) {
    const others = needed.filter((other) => other !== field);
    if (isEnough(others)) needed = others;
  }
  return { ...shown, ...Object.fromEntries(needed) };
}
