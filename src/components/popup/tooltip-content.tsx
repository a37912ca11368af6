import { forwardRef, useEffect, useState } from "react";
import type * as Popup from "./tooltip-popup.js";

export type TooltipContentProps = Popup.TooltipPopupProps;

let popup: typeof Popup | undefined;

/** If it cannot be loaded nothing shows: the badge has the date, and the next hover tries again. */
export async function loadTooltip(): Promise<typeof Popup | undefined> {
  return (popup ??= await import("./tooltip-popup.js").catch(() => undefined));
}

/** Mount it while the tooltip is open. It shows nothing if the trigger renders nothing. */
export const TooltipContent = forwardRef<HTMLDivElement, TooltipContentProps>(function TooltipContent(props, ref) {
  const [loaded, setLoaded] = useState(popup);
  useEffect(() => void (loaded || loadTooltip().then(setLoaded)), [loaded]);
  return loaded && props.tooltip.trigger && <loaded.TooltipPopup {...props} ref={ref} />;
});
