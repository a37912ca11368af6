import { Slot } from "@radix-ui/react-slot";
import { cloneElement, createContext, forwardRef, version } from "react";
import type { ComponentPropsWithoutRef, ForwardedRef, ReactElement, ReactNode } from "react";
import type { PartSubject } from "../../hooks/context.js";
import type { OpenProps } from "../../hooks/react-utils.js";
import { chunk, useChunk } from "../../hooks/use-chunk.js";
import type { PortalProps } from "../popup/portal.js";
import { type Tooltip, useTooltip, useTooltipTrigger } from "../popup/tooltip.js";
import { Badge } from "./badge.js";
import { hasSubject, inOwnRoot, useEnclosing } from "./root.js";
import type * as Popup from "./terms-tooltip-popup.js";

export type { PortalProps };

const TooltipContext = createContext<Tooltip | undefined>(undefined);

// While it cannot be loaded nothing shows: the badge has the date.
const popup = chunk(() => import("./terms-tooltip-popup.js"));

export interface RootProps extends PartSubject, OpenProps {
  /** The element that opens it. The children are then mounted only while it is open, as suits a grid. Default: none. */
  trigger?: ReactElement;
  children?: ReactNode;
}

/**
 * The terms in full, on hover, focus or tap. It renders no DOM, and the popup's code loads on the first hover.
 *
 * @example
 * <TermsTooltip.Root item={item}>
 *   <TermsTooltip.Trigger />
 *   <TermsTooltip.Portal>
 *     <TermsTooltip.Content side="bottom" />
 *   </TermsTooltip.Portal>
 * </TermsTooltip.Root>
 */
export function Root(props: RootProps): ReactElement {
  const tooltip = useTooltip(props);
  const child = props.trigger as ReactElement<TriggerProps> | undefined;
  const triggerProps = useTooltipTrigger(tooltip, child?.props ?? {}, child ? refOf(child) : null);
  if (hasSubject(props) || props.sale !== undefined) return inOwnRoot(Root, props);

  const parts = (!child || tooltip.open) && (
    <TooltipContext.Provider value={tooltip}>{props.children}</TooltipContext.Provider>
  );
  return (
    <>
      {child && cloneElement(child, withPreload(triggerProps))}
      {parts}
    </>
  );
}

/** React 19 made `ref` a prop, and each version warns of a look in the other's place. */
function refOf(element: ReactElement): ForwardedRef<HTMLElement> {
  return ((version.startsWith("18") ? element : element.props) as { ref?: ForwardedRef<HTMLElement> }).ref ?? null;
}

function withPreload<Props extends TriggerProps>(props: Props): Props {
  props.onPointerOver ??= popup.load;
  return props;
}

export interface TriggerProps extends ComponentPropsWithoutRef<"span"> {
  /** Makes the child itself the trigger. It must pass on DOM props and its ref. Default: false. */
  asChild?: boolean;
}

/** What opens the tooltip, and takes focus for that. With no children it is a Badge. */
export const Trigger = /* @__PURE__ */ forwardRef<HTMLElement, TriggerProps>(function TermsTooltipTrigger(
  { asChild, ...props },
  ref,
) {
  const Tag = asChild ? Slot : props.children === undefined ? Badge : "span";
  const tooltip = useEnclosing(TooltipContext, "TermsTooltip.Root");
  return <Tag {...withPreload(useTooltipTrigger(tooltip, props, ref))} />;
});

/** Says where the Content goes. Without it, that is the body, or the dialog or shadow root around the trigger. */
export function Portal({ container, children }: PortalProps): ReactElement {
  const tooltip = useEnclosing(TooltipContext, "TermsTooltip.Root");
  return <TooltipContext.Provider value={{ ...tooltip, container }}>{children}</TooltipContext.Provider>;
}

export type ContentProps = Omit<Popup.TermsPopupProps, "tooltip">;

/** The popup, while it is open. With no children it holds the Terms. */
export const Content = /* @__PURE__ */ forwardRef<HTMLDivElement, ContentProps>(
  function TermsTooltipContent(props, ref) {
    const tooltip = useEnclosing(TooltipContext, "TermsTooltip.Root");
    const [loaded] = useChunk(popup, tooltip.open);
    // A trigger that renders nothing has no tooltip.
    if (!tooltip.open || !tooltip.trigger || !loaded) return null;
    return <loaded.TermsPopup {...props} tooltip={tooltip} ref={ref} />;
  },
);
