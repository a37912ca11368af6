import { useEffect, useState } from "react";
import type { RefundOutlook } from "../state/source.js";
import type { RefundItem } from "../state/types.js";
import { joinRefreshQueue } from "./refresh-queue.js";
import { lineName } from "./use-quantities.js";
import { type RefundView, useView } from "./use-view.js";

const NO_PROMISE: RefundOutlook = { resale: "unknown" };

/** Whether the right to return would pass to a buyer, and whether the contract would pay. Nothing while it is asked. */
export function useRefundOutlook(item?: RefundItem): RefundOutlook | undefined {
  return useOutlook(useView({ item }), true);
}

export function useOutlook({ store, item, result }: RefundView, isWanted: boolean): RefundOutlook | undefined {
  const [answer, setAnswer] = useState<{ to: unknown; holding: boolean; outlook: RefundOutlook }>();
  // Not the watcher, which is new whenever the item's `terms` are.
  const name = item && lineName({ item });
  const isOpen = result.state?.window.status === "open";
  const holding = !!result.state?.isHolder;
  useEffect(() => {
    if (!store || !item || !isOpen || !isWanted) return;
    let isCurrent = true;
    const keep = (outlook: RefundOutlook): void => void (isCurrent && setAnswer({ to: name, holding, outlook }));
    void store.inspect(item).then(keep);
    // An escrow can empty or fill with no change in the facts. An answer that cannot tell overrules nothing.
    const renew = (next: RefundOutlook): unknown =>
      (next.pays !== undefined || next.resale !== "unknown") && keep(next);
    const leave = joinRefreshQueue(() => void store.inspect(item).then(renew));
    return () => {
      isCurrent = false;
      leave();
      setAnswer(undefined);
    };
    // eslint-disable-next-line react-hooks/exhaustive-deps -- the name stands for the item, which may be written inline
  }, [store, name, isOpen, isWanted, holding]);
  if (!store || !isOpen) return result.status === "loading" ? undefined : NO_PROMISE;
  return answer && answer.to === name && answer.holding === holding ? answer.outlook : undefined;
}
