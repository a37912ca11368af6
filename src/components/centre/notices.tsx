import type { ReactElement } from "react";
import { fill, formatCount } from "../../copy/format.js";
import type { SearchState } from "../../hooks/history/use-search.js";
import { useRefundCopy } from "../../hooks/use-refund-copy.js";

interface SearchNoticeProps {
  status: SearchState["status"];
  /** What to say in each state. One that is left out says nothing. */
  messages: Partial<Record<SearchState["status"], string | false>>;
  onFindMore(): void;
}

/** How a search stands. The live region is always there, so that a change is announced. */
export function SearchNotice({ status, messages, onFindMore }: SearchNoticeProps): ReactElement {
  const { words } = useRefundCopy();
  const action = { partial: words.keepLooking, error: words.tryAgain }[status as string];
  return (
    <div data-refund-part="search" data-status={status} data-empty={messages[status] ? undefined : ""}>
      <p data-refund-part="text" role="status">
        {messages[status] || ""}
      </p>
      {action && (
        <button type="button" data-refund-part="more" onClick={onFindMore}>
          {action}
        </button>
      )}
    </div>
  );
}

export function ShowMore({ hidden, onPress }: { hidden: number; onPress(): void }): ReactElement | null {
  const copy = useRefundCopy();
  if (hidden <= 0) return null;
  return (
    <button type="button" data-refund-part="more" onClick={onPress}>
      {fill(copy.words.showMore, { count: formatCount(hidden, copy) })}
    </button>
  );
}
