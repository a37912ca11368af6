import { useMemo, useRef } from "react";
import type { RefundItemResult } from "../../hooks/use-refunds.js";
import { compareByDeadline, isRefundable } from "../../state/select.js";
import type { RefundItem } from "../../state/types.js";

export const GROUPS = ["under-way", "returnable", "others"] as const;
export type Group = (typeof GROUPS)[number];

export interface Row {
  key: string;
  result: RefundItemResult;
  /** What gives it its place: the result, or during a return, the last one before that. */
  placedBy: RefundItemResult;
}

/**
 * Sorts the items that have been read into groups, the soonest deadline first. A return that begins on this page
 * leaves its row where it was, so that the buyer can watch it there.
 */
export function useGroups(results: RefundItemResult[], keyOf: (item: RefundItem) => string): Record<Group, Row[]> {
  const before = useRef(new Map<string, RefundItemResult>());
  return useMemo(() => {
    const placed = new Map<string, RefundItemResult>();
    const groups: Record<Group, Row[]> = { "under-way": [], returnable: [], others: [] };
    for (const result of results) {
      const key = keyOf(result.item);
      const staysPut = result.status === "pending" || result.status === "rejected" || result.status === "loading";
      const placedBy = (staysPut && before.current.get(key)) || result;
      if (placedBy.status === "loading") continue;
      placed.set(key, placedBy);
      const isUnderWay = placedBy.status === "pending" && placedBy.state.step !== "completed";
      groups[isUnderWay ? "under-way" : isRefundable(placedBy) ? "returnable" : "others"].push({
        key,
        result,
        placedBy,
      });
    }
    before.current = placed;
    for (const rows of Object.values(groups)) rows.sort((a, b) => compareByDeadline(a.placedBy, b.placedBy));
    return groups;
  }, [results, keyOf]);
}
