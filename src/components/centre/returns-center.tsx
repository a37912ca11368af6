import { type ComponentPropsWithoutRef, forwardRef, type ReactElement, useMemo, useState } from "react";
import { rootAttributes, useRefundStore, useSettings } from "../../hooks/context.js";
import { useOwnedItems } from "../../hooks/history/use-owned-items.js";
import { useReturnHistory, type UseReturnHistoryResult } from "../../hooks/history/use-return-history.js";
import { useAccount } from "../../hooks/use-account.js";
import { useRefundCopy } from "../../hooks/use-refund-copy.js";
import { useRefunds } from "../../hooks/use-refunds.js";
import { RefundRoot } from "../../parts.js";
import type { RefundCollection } from "../../state/history.js";
import { defined } from "../../state/plain-data.js";
import type { RefundItem, RefundState } from "../../state/types.js";
import { useClassName } from "../styled/styled.js";
import { ItemList, type RowOptions } from "./item-list.js";
import { SearchNotice, ShowMore } from "./notices.js";
import { ReturnReceipt } from "./receipt.js";
import { useGroups } from "./use-groups.js";

export interface ReturnsCenterProps extends Omit<ComponentPropsWithoutRef<"div">, "children">, RowOptions {
  /** Where to look: up to 100 contracts. */
  collections: readonly RefundCollection[];
  /** Gives an item that was found its `name`, `image` or `policyUrl`. Default: the collection's name and the id. */
  describe?: (item: RefundItem) => Pick<RefundItem, "name" | "image" | "policyUrl"> | undefined;
  /** Of the headings. Default: 2. */
  headingLevel?: 2 | 3 | 4;
  /** Leaves out refundkit's classes, at every depth. Default: false. */
  unstyled?: boolean;
}

type ContentProps = Pick<ReturnsCenterProps, "collections" | "describe" | "actions" | "url"> & { Heading: "h2" };

const RECEIPTS_PER_PAGE = 10;

/**
 * A whole "My returns" page: what can go back, the returns under way, and the receipts of past ones from any device.
 *
 * @example
 * <ReturnsCenter collections={[{ chainId: 1, contract }]} />
 */
export const ReturnsCenter = forwardRef<HTMLDivElement, ReturnsCenterProps>(function ReturnsCenter(props, ref) {
  const { collections, describe, actions, url, headingLevel = 2, unstyled, ...rest } = props;
  const { account } = useAccount();
  const className = useClassName("refund-part refund-center", props);
  const Heading = `h${headingLevel}` as "h2";
  return (
    <div {...rootAttributes("center", { settings: useSettings() })} {...rest} className={className} ref={ref}>
      <RefundRoot unstyled={unstyled}>
        {account ? <Content key={account} {...{ collections, describe, actions, url, Heading }} /> : <Connect />}
      </RefundRoot>
    </div>
  );
});

function Connect(): ReactElement {
  useRefundStore();
  const { onConnect } = useSettings();
  const { words } = useRefundCopy();
  const className = useClassName("refund-part refund-button", {});
  return (
    <div data-refund-part="search" data-status="not-connected">
      <p data-refund-part="text">{words.centreConnect}</p>
      {onConnect && (
        <button type="button" className={className} onClick={() => onConnect()}>
          {words.connectWallet}
        </button>
      )}
    </div>
  );
}

function Content(props: ContentProps): ReactElement {
  const history = useReturnHistory(props.collections);
  return (
    <>
      <Items {...props} history={history} />
      <History {...props} history={history} />
    </>
  );
}

type SectionProps = ContentProps & { history: UseReturnHistoryResult };

function Items({ collections, describe, Heading, history, ...rowOptions }: SectionProps): ReactElement {
  const store = useRefundStore();
  const { words } = useRefundCopy();
  const owned = useOwnedItems(collections);

  // A refund that was asked for on another device has no item in the wallet to find.
  const [claims] = useState(() => new Map<string, RefundItem>());
  for (const { state, lines } of history.returns) {
    if (isAwaitingClaim(state)) for (const { item } of lines) claims.set(store.key(item), item);
  }
  const items = useMemo(() => {
    const held = new Set(owned.items.map(store.key));
    const elsewhere = [...claims].flatMap(([key, item]) => (held.has(key) ? [] : item));
    return [...owned.items, ...elsewhere].map((item) => described(item, describe));
    // eslint-disable-next-line react-hooks/exhaustive-deps -- `claims` only grows
  }, [store, owned.items, claims.size, describe]);
  const results = useRefunds(items);
  const shown = useMemo(
    () => results.filter(({ status }, place) => place < owned.items.length || status === "pending"),
    [results, owned.items],
  );
  const groups = useGroups(shown, store.key);

  // "Nothing to return" is said only once every item has been read.
  const isUnread = shown.some(({ status }) => status === "unavailable");
  const status = owned.complete && shown.some((result) => result.status === "loading") ? "loading" : owned.status;
  const messages = {
    loading: words.centreLoading,
    complete: !groups.returnable.length && (isUnread ? words.termsUnavailable : words.centreEmpty),
    partial: words.centrePartial,
    error: words.centreFailed,
  };
  const notice = <SearchNotice {...{ status, messages }} onFindMore={owned.findMore} />;
  return <ItemList {...{ groups, Heading, notice, ...rowOptions }} />;
}

function History({ history, describe, Heading }: SectionProps): ReactElement {
  const { words } = useRefundCopy();
  const [limit, setLimit] = useState(RECEIPTS_PER_PAGE);
  const past = history.returns.filter(({ state }) => hasGoneBack(state));
  const messages = {
    loading: words.historyLoading,
    complete: !past.length && words.historyEmpty,
    partial: words.historyPartial,
    error: words.historyPartial,
  };
  return (
    <div data-refund-part="history">
      <Heading data-refund-part="title">{words.centreHistory}</Heading>
      {past.slice(0, limit).map((receipt) => {
        const lines = receipt.lines.map((line) => ({ ...line, item: described(line.item, describe) }));
        return <ReturnReceipt key={receipt.id} receipt={{ ...receipt, lines }} />;
      })}
      <ShowMore hidden={past.length - limit} onPress={() => setLimit(limit + 2 * RECEIPTS_PER_PAGE)} />
      <SearchNotice status={history.status} messages={messages} onFindMore={history.findMore} />
    </div>
  );
}

function described(item: RefundItem, describe: ContentProps["describe"]): RefundItem {
  return describe ? { ...item, ...defined(describe(item) ?? {}) } : item;
}

function isAwaitingClaim(state: RefundState): boolean {
  return state.status === "pending" && (state.step === "waiting" || state.step === "claimable");
}

/** A try that changed nothing has no receipt. */
function hasGoneBack(state: RefundState): boolean {
  return state.status === "pending"
    ? state.step === "completed"
    : state.status === "rejected" && state.reason === "not-paid";
}
