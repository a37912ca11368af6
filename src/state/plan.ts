import type { RefundLine, RefundPlan } from "./types.js";

/** Every line of a plan: in the order asked, or for one that the store did not make, those that pass first. */
export function linesOfPlan({ lines, calls, refused }: RefundPlan): RefundLine[] {
  return lines ?? [...calls.flatMap((call) => call.lines), ...refused.map(({ line }) => line)];
}
