import { forwardRef, type MouseEvent, type ReactElement } from "react";
import { describeStrip } from "../copy/strip.js";
import { wordsOf } from "../copy/words.js";
import { useView } from "../hooks/use-view.js";
import { useFocusRescue } from "./focus.js";
import { type AsChildProps, element, type PartProps, rootProps } from "./part.js";

export interface RefundStatusStripProps extends PartProps<"div">, AsChildProps {
  /** Called as a finished return is dismissed. It gives the controlled form its button. */
  onDismiss?: () => void;
  /** Called as the buyer gives up on a slow return. It gives the controlled form its button. */
  onStartAgain?: () => void;
}

/** Follows a return like a parcel: submitted, confirmed, completed, or why not. */
export const RefundStatusStrip = forwardRef<HTMLDivElement, RefundStatusStripProps>(function RefundStatusStrip(
  { onDismiss, onStartAgain, ...props },
  forwarded,
) {
  const view = useView(props);
  const ref = useFocusRescue(forwarded);
  const text = describeStrip(view.state, view.wording);
  if (!text) return null;

  const { store, item } = view;
  const words = wordsOf(view.wording);
  const action = (
    label: string,
    handler: (() => void) | undefined,
    method: "dismiss" | "startAgain",
  ): ReactElement | false => {
    const press = (event: MouseEvent): void => {
      event.preventDefault();
      event.stopPropagation();
      handler?.();
      if (item) store?.[method](item);
    };
    return (
      !!(store || handler) && (
        <button type="button" data-refund-part="link" onClick={press}>
          {label}
        </button>
      )
    );
  };
  const hasEnded = text.step === "completed" || text.step === "rejected";
  const control = hasEnded
    ? action(words.dismiss, onDismiss, "dismiss")
    : !!text.detail && action(words.startAgain, onStartAgain, "startAgain");

  return element(
    "div",
    { tabIndex: -1, ...rootProps("strip", view, props), ref, "data-outcome": hasEnded ? text.step : undefined },
    text.steps.length > 0 && (
      <ol data-refund-part="steps">
        {text.steps.map(({ label, progress }, index) => (
          <li
            key={label}
            data-refund-part="step"
            data-progress={progress}
            aria-current={progress === "done" && text.steps[index + 1]?.progress !== "done" ? "step" : undefined}
          >
            {label}
          </li>
        ))}
      </ol>
    ),
    <div role="status" data-refund-part="message">
      {text.title && <p data-refund-part="lead">{text.title}</p>}
      <p data-refund-part="text">{text.message}</p>
      {text.detail && <p data-refund-part="detail">{text.detail}</p>}
    </div>,
    (text.link || control) && (
      <div data-refund-part="links">
        {text.link && (
          <a data-refund-part="link" href={text.link.href} target="_blank" rel="noreferrer">
            {text.link.label}
          </a>
        )}
        {control}
      </div>
    ),
  );
});
