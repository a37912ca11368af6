import { createContext, type CSSProperties, type ReactNode, useCallback, useMemo, useState } from "react";
import { createPortal } from "react-dom";
import { withEventsKept } from "./events.js";
import { useLook } from "./look.js";

export interface PortalProps {
  /** Where the popup goes. Default: the body, or the dialog, menu or shadow root that it is opened in. */
  container?: Element | DocumentFragment | null;
  children?: ReactNode;
}

interface PopupPortalProps {
  /** The place in the page that the popup belongs to. */
  anchor: Element;
  container: Element | DocumentFragment;
  /** Puts it in the browser's top layer, where nothing around its container can clip, move or cover it. */
  isRaised: boolean;
  children?: ReactNode;
}

export const PortalContext = createContext<{ element?: HTMLElement; dir?: string }>({});

// A host's modal turns off pointer events for the whole body.
const NO_BOX: CSSProperties = { display: "contents", pointerEvents: "auto" };
const BARE_POPOVER: CSSProperties = {
  margin: "auto",
  padding: 0,
  border: 0,
  overflow: "visible",
  background: "none",
  color: "inherit",
  pointerEvents: "auto",
};

/** What both popups stand in: it carries the anchor's look, and lets no event out. */
export function PopupPortal({ anchor, container, isRaised, children }: PopupPortalProps): ReactNode {
  const { style, dir } = useLook(anchor);
  const [element, setElement] = useState<HTMLElement>();
  const isPopover = isRaised && "showPopover" in anchor;
  const ref = useCallback(
    (node: HTMLElement | null) => {
      if (!node) return;
      if (isPopover && node.isConnected) node.togglePopover(true);
      setElement(node);
    },
    [isPopover],
  );
  const context = useMemo(() => ({ element, dir }), [element, dir]);
  return createPortal(
    <div
      {...withEventsKept({})}
      ref={ref}
      dir={dir}
      popover={isPopover ? "manual" : undefined}
      style={{ ...style, ...(isPopover ? BARE_POPOVER : NO_BOX) }}
    >
      {/* Only once it is shown, since what is hidden cannot take focus or be measured. */}
      <PortalContext.Provider value={context}>{element && children}</PortalContext.Provider>
    </div>,
    container,
  );
}
