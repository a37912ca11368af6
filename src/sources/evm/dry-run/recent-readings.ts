// All of the dry run that a page loads up front.

import type { Chain } from "../chain.js";
import type { TimedReading } from "../read/read.js";

const MOST_READINGS = 20;
export const MOST_ITEMS = 5_000;

export type NotedReading = TimedReading & { seenAt?: number };

const waiting = new WeakMap<Chain, NotedReading[]>();

/** Sets a reading aside, so that a dry run need not make it again. */
export function noteReading(chain: Chain, { timeline, findings }: TimedReading): void {
  const reading = { timeline, findings: findings.slice(-MOST_ITEMS), seenAt: Date.now() };
  waiting.set(chain, [...takeReadings(chain), reading].slice(-MOST_READINGS));
}

/** Oldest first. */
export function takeReadings(chain: Chain): NotedReading[] {
  const readings = waiting.get(chain) ?? [];
  waiting.delete(chain);
  return readings;
}
