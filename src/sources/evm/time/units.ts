import type { Moment } from "./clock.js";

export const DEADLINE_UNITS = ["blocks", "seconds", "milliseconds"] as const;
export type DeadlineUnit = (typeof DEADLINE_UNITS)[number];

const DAY_SECONDS = 86_400;
const MOST_DAYS = 366;
export const YEAR = 31_557_600;
const START_OF_2020 = 1_577_836_800;
// A year on the fastest chains, and decades on the slowest.
const MOST_BLOCKS_AHEAD = 100_000_000;
const MOST_BLOCKS_BEHIND = 500_000_000;

/** The greatest value of an integer type, which contracts use for "no end". */
export function isEndless(value: bigint): boolean {
  return value >= 0xffffffffn && (value & (value + 1n)) === 0n;
}

/** The number of days in this many seconds, if it is whole and could be a window's length. */
export function wholeDays(seconds: number): number | undefined {
  const days = seconds / DAY_SECONDS;
  return Number.isInteger(days) && days <= MOST_DAYS ? days : undefined;
}

/** The unit in which a deadline gives a plausible date, if there is exactly one. */
export function inferUnit(value: number, head: Moment): DeadlineUnit | undefined {
  const earliest = Math.min(START_OF_2020, head.timestamp - YEAR);
  const isDate = (seconds: number): boolean => seconds >= earliest && seconds <= head.timestamp + 101 * YEAR;
  const isPlausible = {
    blocks: value >= head.number - MOST_BLOCKS_BEHIND && value <= head.number + MOST_BLOCKS_AHEAD,
    seconds: isDate(value),
    milliseconds: isDate(value / 1000),
  };
  const plausible = DEADLINE_UNITS.filter((unit) => isPlausible[unit]);
  return plausible.length === 1 ? plausible[0] : undefined;
}
