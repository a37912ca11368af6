import { type ComponentPropsWithoutRef, forwardRef } from "react";
import { createReminder } from "../../copy/reminder.js";
import { wordsOf } from "../../copy/words.js";
import type { RefundSubject } from "../../hooks/context.js";
import { requireSubject, useSubscribedView } from "../../hooks/use-view.js";
import { useClassName } from "../styled/styled.js";
import { download, useRootAttributes } from "./attributes.js";

export interface AddToCalendarProps extends ComponentPropsWithoutRef<"a">, Omit<RefundSubject, "sale"> {
  /** Where the buyer can make the return. It goes into the event. Default: none. */
  url?: string;
}

/**
 * A link that saves a reminder for the day before the window closes, or earlier if that date is an estimate.
 * It draws nothing unless the item is refundable until a date.
 *
 * @example
 * <AddToCalendar item={item} url="https://shop.example/returns" />
 */
export const AddToCalendar = forwardRef<HTMLAnchorElement, AddToCalendarProps>(function AddToCalendar(props, ref) {
  const { item, state, now, unstyled, url, children, ...rest } = props;
  const view = requireSubject(useSubscribedView({ item, state, now, sale: null }));
  const className = useClassName("refund-part refund-calendar", props);
  const attributes = useRootAttributes("calendar");
  const reminder = createReminder(view.subject.item, view.state, { ...view.wording, url });
  if (!reminder) return null;
  const file = download("return-reminder.ics", "text/calendar", reminder);
  return (
    <a {...attributes} {...rest} {...file} className={className} ref={ref} suppressHydrationWarning>
      {children ?? wordsOf(view.wording).addToCalendar}
    </a>
  );
});
