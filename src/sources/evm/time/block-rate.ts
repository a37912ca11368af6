import type { Moment } from "./clock.js";

// With fewer blocks or seconds than this between two samples, their ratio is noise.
export const LEAST_SPAN = 8;

/** Milliseconds from one block to the next. */
export function rateSince(past: Moment, head: Moment): number | undefined {
  const blocks = head.number - past.number;
  const seconds = head.timestamp - past.timestamp;
  // Many chains give their first block the timestamp 0.
  if (!past.timestamp || blocks < LEAST_SPAN || seconds < LEAST_SPAN) return undefined;
  return Math.ceil((seconds * 1000) / blocks);
}
