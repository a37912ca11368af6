import { Fragment, memo, startTransition, useCallback, useEffect, useState } from "react";
import type { ReactElement, ReactNode } from "react";
import { fill, formatCount } from "../../copy/format.js";
import { describeItem } from "../../copy/plan.js";
import { useRefundCopy } from "../../hooks/use-refund-copy.js";
import { isRefundable } from "../../state/select.js";
import type { RefundItem } from "../../state/types.js";
import { ConfirmModal } from "../styled/confirm-modal.js";
import { RefundPanel } from "../styled/panel.js";
import { useClassName } from "../styled/styled.js";
import { AddToCalendar } from "./add-to-calendar.js";
import { ShowMore } from "./notices.js";
import { type Group, GROUPS, type Row } from "./use-groups.js";

export interface RowOptions {
  /** Your own actions for an item, such as sell. They are withheld during a return. Default: none. */
  actions?: (item: RefundItem) => ReactNode;
  /** This page's address, for calendar reminders. Default: none. */
  url?: string;
}

interface ItemListProps extends RowOptions {
  groups: Record<Group, Row[]>;
  Heading: "h2";
  /** Stands beneath what can be returned. */
  notice: ReactNode;
}

const PAGE = 25;
/** As many as one plan takes. */
const MOST_SELECTED = 200;

/** One flat list with headings in it, so that a row which changes group keeps its focus and its open dialog. */
export function ItemList({ groups, Heading, notice, actions, url }: ItemListProps): ReactElement {
  const copy = useRefundCopy();
  const { words } = copy;
  const [limits, setLimits] = useState({ "under-way": PAGE, returnable: PAGE, others: PAGE });
  const [picked, setPicked] = useState<ReadonlySet<string>>(new Set());
  const toggle = useCallback(
    (key: string) =>
      setPicked((keys) => new Set(keys.has(key) ? [...keys].filter((each) => each !== key) : [...keys, key])),
    [],
  );

  const selectable = groups.returnable.filter(isSelectable);
  const selected = selectable.filter(({ key }) => picked.has(key));
  const isFull = selected.length >= MOST_SELECTED;
  const headings = {
    "under-way": words.centreUnderWay,
    returnable: words.centreReturnable,
    others: words.centreOthers,
  };

  // Nothing stays selected out of sight. The rows come a page at a time, so that the press is answered at once.
  const needed = groups.returnable.indexOf(selected.at(-1)!) + 1;
  useEffect(() => {
    if (limits.returnable >= needed) return;
    const returnable = Math.min(limits.returnable + PAGE, needed);
    startTransition(() => setLimits((others) => ({ ...others, returnable })));
  }, [limits.returnable, needed]);

  function selectAll(isChecked: boolean): void {
    setPicked(new Set(selectable.slice(0, isChecked ? MOST_SELECTED : 0).map(({ key }) => key)));
  }

  const children = GROUPS.flatMap((group) => {
    const rows = groups[group];
    const isMain = group === "returnable";
    if (!rows.length && !isMain) return [];
    return [
      <div key={group} data-refund-part="header" data-group={group}>
        <Heading data-refund-part="title">{headings[group]}</Heading>
        {isMain && rows.length > 1 && (
          <label data-refund-part="select-all">
            <input
              type="checkbox"
              data-refund-part="select"
              checked={selected.length > 0 && (isFull || selected.length === selectable.length)}
              onChange={({ target }) => selectAll(target.checked)}
            />
            <span>{words.selectAll}</span>
          </label>
        )}
      </div>,
      ...rows.slice(0, limits[group]).map((row) => {
        const canSelect = isMain && isSelectable(row);
        const isSelected = canSelect && picked.has(row.key);
        const selection = { isSelected, onToggle: canSelect && (isSelected || !isFull) ? toggle : undefined };
        return (
          <ItemRow
            key={`item ${row.key}`}
            itemKey={row.key}
            item={row.result.item}
            {...{ group, actions, url, ...selection }}
          />
        );
      }),
      <ShowMore
        key={`${group} more`}
        hidden={rows.length - limits[group]}
        onPress={() => setLimits({ ...limits, [group]: limits[group] + 2 * PAGE })}
      />,
      isMain && <ReturnSelected key="selected" items={selected.map(({ result }) => result.item)} />,
      isMain && <Fragment key="notice">{notice}</Fragment>,
    ];
  });
  return <div data-refund-part="list">{children}</div>;
}

function isSelectable({ result }: Row): boolean {
  return isRefundable(result) && !(result.status === "open" && result.state.eligibility === "blocked");
}

function ReturnSelected({ items }: { items: RefundItem[] }): ReactElement {
  const copy = useRefundCopy();
  const className = useClassName("refund-part refund-button", {});
  // The selection shrinks as its items go back, and the dialog must see them all through.
  const [asked, setAsked] = useState(items);
  const [isOpen, setOpen] = useState(false);
  return (
    <div data-refund-part="selection" data-count={items.length}>
      {items.length > 0 && (
        <button
          type="button"
          className={className}
          aria-haspopup="dialog"
          onClick={() => (setAsked(items), setOpen(true))}
        >
          {fill(copy.words.returnSelected, { count: formatCount(items.length, copy) })}
        </button>
      )}
      {asked.length > 0 && <ConfirmModal items={asked} open={isOpen} onOpenChange={setOpen} />}
    </div>
  );
}

interface ItemRowProps extends RowOptions {
  itemKey: string;
  item: RefundItem;
  group: Group;
  isSelected: boolean;
  /** Left out where the item cannot be selected. */
  onToggle?(key: string): void;
}

const ItemRow = memo(function ItemRow({ itemKey, item, group, isSelected, onToggle, actions, url }: ItemRowProps) {
  const copy = useRefundCopy();
  const name = describeItem(item, copy);
  const extras = (
    <>
      <AddToCalendar url={url} />
      {actions?.(item)}
    </>
  );
  return (
    <div data-refund-part="row" data-group={group} data-selected={isSelected ? "" : undefined}>
      {onToggle && (
        <input
          type="checkbox"
          data-refund-part="select"
          aria-label={fill(copy.words.selectItem, { name })}
          checked={isSelected}
          onChange={() => onToggle(itemKey)}
        />
      )}
      <RefundPanel item={item} compact aria-label={name} actions={extras} />
    </div>
  );
});
