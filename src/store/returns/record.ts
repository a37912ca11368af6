import { currentAttempt, type RefundAttempt } from "../../state/outcome.js";
import type { ReturnRecord } from "../../state/return-record.js";

export { isInFlight } from "../../state/return-record.js";

export function attemptOf(record: ReturnRecord, key: string, height: number): RefundAttempt | undefined {
  return currentAttempt(record, { key, height }, Date.now());
}
