import type { RefundTrial } from "./source.js";
import type { RefundReason } from "./types.js";

export function reasonOf(trial: RefundTrial | undefined): RefundReason | undefined {
  return trial && "reason" in trial ? trial.reason : undefined;
}
