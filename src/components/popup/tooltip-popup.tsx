import { autoUpdate, flip, offset, shift, useFloating } from "@floating-ui/react-dom";
import { Slot } from "@radix-ui/react-slot";
import {
  type ComponentPropsWithoutRef,
  forwardRef,
  useContext,
  useEffect,
  useId,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
} from "react";
import { findContainer } from "./layers.js";
import { PopupPortal, PortalContext, type PortalProps } from "./portal.js";
import type { Tooltip } from "./use-tooltip.js";
import { useTooltipClosing } from "./use-tooltip-closing.js";

export interface TooltipPopupProps extends ComponentPropsWithoutRef<"div">, Pick<PortalProps, "container"> {
  tooltip: Tooltip;
  asChild?: boolean;
  /** Default: `top`. It flips where there is no room. */
  side?: "top" | "right" | "bottom" | "left";
  /** Default: `center`. */
  align?: "start" | "center" | "end";
}

const MIDDLEWARE = [offset(6), flip({ padding: 8, crossAxis: false, flipAlignment: false }), shift({ padding: 8 })];

/** An open tooltip. Import it lazily: it brings Floating UI. */
export const TooltipPopup = forwardRef<HTMLDivElement, TooltipPopupProps>(function TooltipPopup(
  { container, ...props },
  ref,
) {
  const trigger = props.tooltip.trigger!;
  const found = useMemo(() => findContainer(trigger), [trigger]);
  const isRaised = !container && found !== trigger.ownerDocument.body;
  return (
    <PopupPortal anchor={trigger} container={container ?? found} isRaised={isRaised}>
      <Positioned {...props} ref={ref} />
    </PopupPortal>
  );
});

const Positioned = forwardRef<HTMLDivElement, TooltipPopupProps>(function Positioned(
  { tooltip, asChild, side = "top", align = "center", ...props },
  ref,
) {
  const { trigger, setOpen, setState } = tooltip;
  const { dir } = useContext(PortalContext);
  const { x, y, placement, refs, elements, update } = useFloating({
    strategy: "fixed",
    placement: align === "center" ? side : `${side}-${align}`,
    middleware: MIDDLEWARE,
    elements: { reference: trigger },
    whileElementsMounted: autoUpdate,
  });
  const content = elements.floating as HTMLDivElement | null;
  useImperativeHandle(ref, () => content!, [content]);
  useEffect(update, [update, dir, props.dir]);
  useTooltipClosing(trigger!, content, () => setOpen(false));

  const ownId = useId();
  const id = props.id ?? ownId;
  useLayoutEffect(() => {
    setState((before) => ({ ...before, contentId: id }));
    return () => setState((before) => ({ ...before, contentId: undefined }));
  }, [id, setState]);

  const Tag = asChild ? Slot : "div";
  return (
    <Tag
      role="tooltip"
      data-state="instant-open"
      data-side={placement.split("-")[0]}
      data-align={align}
      {...props}
      id={id}
      dir={props.dir ?? dir}
      ref={refs.setFloating}
      // `translate` leaves `transform` free for an animation.
      style={{ position: "fixed", top: 0, left: 0, translate: `${Math.round(x)}px ${Math.round(y)}px`, ...props.style }}
    />
  );
});
