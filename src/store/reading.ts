import { RefundError } from "../state/error.js";
import type { RefundFacts, RefundReading } from "../state/source.js";
import type { RefundDeadline, RefundTermsOffer } from "../state/types.js";

// A marketplace may bring its own `read`, so what it gives is checked before anything is shown.

/** A time in seconds would read as 1970, and so as a false "Final sale". */
function isMilliseconds(time: unknown): time is number {
  return typeof time === "number" && time > 1e11 && time <= 8.64e15;
}

export function checkedReading(reading: RefundReading, count: number): RefundReading {
  if (reading.facts.length === count && isMilliseconds(reading.now) && Number(reading.height) >= 0) return reading;
  throw badRead("a `height`, `now` in milliseconds, and one entry in `facts` for each item");
}

export function checkedFacts(facts: RefundFacts | RefundError | undefined): RefundFacts | RefundError {
  if (facts instanceof Error) return facts;
  const window = facts?.window;
  const isDated = (date: RefundDeadline | null | undefined): boolean =>
    !date || isMilliseconds(date.at) || (window!.status !== "open" && Math.abs(date.at) <= 1e11);
  if (window === null || (window?.status && isDated(window.deadline) && isDated(window.opens))) return facts!;
  return badRead("each item a RefundError, or facts with a `window` whose dates are in milliseconds");
}

export function checkedTerms(terms: RefundTermsOffer | undefined): RefundTermsOffer | undefined {
  if (terms === undefined || terms === "final-sale") return terms;
  const { until, days } = terms as { until?: unknown; days?: unknown };
  if (days === undefined && isMilliseconds(until)) return { until };
  if (until === undefined && typeof days === "number" && days > 0 && days < Infinity) return { days };
  throw new RefundError(
    "invalid-item",
    'An item\'s `terms` must be "final-sale", { days } above 0, or { until } in milliseconds since 1970.',
  );
}

function badRead(expected: string): RefundError {
  return new RefundError("invalid-option", `The source's \`read\` must give ${expected}.`);
}
