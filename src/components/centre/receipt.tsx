import { type ComponentPropsWithoutRef, forwardRef, type ReactElement, useEffect, useState } from "react";
import { createPortal } from "react-dom";
import { describeReceipt, type ReceiptSubject, type ReceiptText } from "../../copy/receipt.js";
import { rootAttributes, useRefundStore, useSettings } from "../../hooks/context.js";
import { useReturns } from "../../hooks/use-account.js";
import { useRefundCopy } from "../../hooks/use-refund-copy.js";
import { useSubject } from "../../hooks/use-view.js";
import { Item } from "../../parts.js";
import { RefundError } from "../../state/error.js";
import type { RefundItem } from "../../state/types.js";
import { useClassName } from "../styled/styled.js";
import { download } from "./download.js";

export interface ReturnReceiptProps extends ComponentPropsWithoutRef<"article"> {
  /** A return, from `useReturnHistory`, `verifyReturn`, `onReturned` or the like. It then needs no provider. */
  receipt?: ReceiptSubject;
  /** Without `receipt`: shows this item's latest return on this device, if any. Default: the RefundRoot's. */
  item?: RefundItem;
  /** Leaves out refundkit's classes. Default: false. */
  unstyled?: boolean;
}

/**
 * What went back, what was agreed and paid, and the transaction. It can be printed and saved.
 * Children, such as your shop's name, go beneath the figures, and are printed too.
 *
 * @example
 * <ReturnReceipt receipt={returned} />
 */
export const ReturnReceipt = forwardRef<HTMLElement, ReturnReceiptProps>(function ReturnReceipt(
  { receipt, item: own, ...props },
  ref,
) {
  const { item } = useSubject({ item: own });
  if (receipt) return <Receipt {...props} receipt={receipt} ref={ref} />;
  if (item) return <LatestReceipt {...props} item={item} ref={ref} />;
  throw new RefundError("invalid-item", "Give ReturnReceipt a `receipt` or an `item`, or put it inside a RefundRoot.");
});

const LatestReceipt = forwardRef<HTMLElement, ReturnReceiptProps>(function LatestReceipt({ item, ...props }, ref) {
  const { key } = useRefundStore();
  const latest = useReturns().find(({ lines }) => lines.some((line) => key(line.item) === key(item!)));
  return latest ? <Receipt {...props} receipt={latest} ref={ref} /> : null;
});

const Receipt = forwardRef<HTMLElement, ReturnReceiptProps>(function Receipt(props, ref) {
  const { receipt, unstyled, children, ...rest } = props;
  const copy = useRefundCopy();
  const text = describeReceipt(receipt!, copy);
  const className = useClassName("refund-part refund-receipt", props);
  const attributes = {
    ...rootAttributes("receipt", { settings: useSettings() }),
    "data-outcome": text.outcome,
    className,
  };
  const [prints, setPrints] = useState(0);

  // A copy at the end of the body is all that the stylesheet lets the printer see.
  useEffect(() => {
    if (!prints) return;
    const finish = (): void => setPrints(0);
    addEventListener("afterprint", finish);
    print();
    return () => removeEventListener("afterprint", finish);
  }, [prints]);

  const fileName = `return-receipt-${receipt!.transaction?.replace(/\W/g, "").slice(0, 12) ?? "pending"}.txt`;
  return (
    <article
      {...attributes}
      aria-label={`${text.title}: ${text.lines.map(({ name }) => name).join(", ")}`}
      {...rest}
      ref={ref}
    >
      <Content text={text} />
      {children}
      <div data-refund-part="links">
        {text.link && (
          <a data-refund-part="link" href={text.link.href} target="_blank" rel="noreferrer">
            {text.link.label}
          </a>
        )}
        <button type="button" data-refund-part="link" onClick={() => setPrints(prints + 1)}>
          {copy.words.print}
        </button>
        <a data-refund-part="link" {...download(fileName, "text/plain", text.plain)} suppressHydrationWarning>
          {copy.words.save}
        </a>
      </div>
      {prints > 0 &&
        createPortal(
          <article
            {...attributes}
            data-refund-theme="light"
            data-refund-printing=""
            className={`${attributes.className ?? ""} refund-printing`}
          >
            <Content text={text} />
            {children}
            {text.link && <p data-refund-part="detail">{text.link.href}</p>}
          </article>,
          document.body,
        )}
    </article>
  );
});

function Content({ text }: { text: ReceiptText }): ReactElement {
  return (
    <>
      <p data-refund-part="title">{text.title}</p>
      <ul data-refund-part="lines">
        {text.lines.map(({ item, quantity }, place) => (
          <li key={place} data-refund-part="item">
            <Item.Image item={item} />
            <Item.Name item={item} />
            {quantity && <bdi data-refund-part="quantity">{`× ${quantity}`}</bdi>}
          </li>
        ))}
      </ul>
      {text.message && <p data-refund-part="outcome">{text.message}</p>}
      <dl data-refund-part="facts">
        {text.figures.map(({ kind, label, value }) => (
          <div key={kind} data-refund-part="fact" data-kind={kind}>
            <dt data-refund-part="term">{label}</dt>
            <dd data-refund-part="value">
              <bdi suppressHydrationWarning>{value}</bdi>
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
