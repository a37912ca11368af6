import { useMemo, useRef } from "react";
import type { RefundItemResult } from "../../hooks/use-refunds.js";
import { compareByDeadline, isRefundable } from "../../state/select.js";
import type { RefundItem } from "../../state/types.js";

export const GROUPS = ["under-way", "returnable", "others"] as const;
export type Group = (typeof GROUPS)[number];

export interface Row {
  key: string;
  result: RefundItemResult;
}

/**
 * Sorts the items that have been read into groups, the soonest deadline first. A return that begins on this page
 * leaves its row where it was, so that the buyer can watch it there.
 */
export function useGroups(results: RefundItemResult[], keyOf: (item: RefundItem) => string): Record<Group, Row[]> {
  // Each item as it last stood outside a return.
  const before = useRef(new Map<string, RefundItemResult>());
  return useMemo(() => {
    const standings = new Map<string, RefundItemResult>();
    const groups: Record<Group, Row[]> = { "under-way": [], returnable: [], others: [] };
    for (const result of results) {
      const key = keyOf(result.item);
      const isReturning = result.status === "pending" || result.status === "rejected";
      const earlier = before.current.get(key);
      const standing = isReturning || result.status === "loading" ? (earlier ?? result) : result;
      if (standing.status === "loading") continue;
      standings.set(key, standing);
      const isUnderWay = standing.status === "pending" && standing.state.step !== "completed";
      groups[isUnderWay ? "under-way" : isRefundable(standing) ? "returnable" : "others"].push({ key, result });
    }
    before.current = standings;
    for (const rows of Object.values(groups)) {
      rows.sort((a, b) => compareByDeadline(standings.get(a.key), standings.get(b.key)));
    }
    return groups;
  }, [results, keyOf]);
}
