import { type ComponentPropsWithoutRef, forwardRef, useState } from "react";
import { createReminder } from "../../copy/reminder.js";
import { wordsOf } from "../../copy/words.js";
import { type RefundSubject, rootAttributes } from "../../hooks/context.js";
import { requireSubject, useSubscribedView } from "../../hooks/use-view.js";
import { useClassName } from "../styled/styled.js";
import { download } from "./download.js";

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
  const { item, state, now, unstyled, url, onClick, children, ...rest } = props;
  const view = requireSubject(useSubscribedView({ item, state, now, sale: null }));
  const className = useClassName("refund-part refund-calendar", props);
  // The page may have stood open for hours, and a reminder worked out at its start could be in the past by now.
  const [pressedAt, setPressedAt] = useState(0);
  const time = pressedAt > (view.wording.now ?? Infinity) ? pressedAt : view.wording.now;
  const reminder = createReminder(view.subject.item, view.state, { ...view.wording, now: time, url });
  if (!reminder) return null;
  const { href, download: name } = download("return-reminder.ics", "text/calendar", reminder);
  return (
    <a
      {...rootAttributes("calendar", { settings: view.settings })}
      {...rest}
      href={href}
      download={name}
      onClick={(event) => (onClick?.(event), setPressedAt(view.watcher.now()))}
      className={className}
      ref={ref}
      suppressHydrationWarning
    >
      {children ?? wordsOf(view.wording).addToCalendar}
    </a>
  );
});
