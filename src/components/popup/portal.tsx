import { createContext, useCallback, useEffect, useMemo, useState } from "react";
import type { CSSProperties, ReactNode, SyntheticEvent } from "react";
import { createPortal } from "react-dom";
import { ancestorsOf } from "./dom.js";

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

/** The design tokens, without their `--refund-` prefix. */
export const TOKENS = [
  ...["font", "radius", "surface", "surface-muted", "text", "text-muted", "border", "shadow", "overlay", "z-index"],
  ...["accent", "on-accent", "focus", "positive", "positive-surface", "warning", "warning-surface"],
  ...["danger", "danger-surface", "info", "info-surface"],
];

interface Look {
  style: CSSProperties;
  dir: string | undefined;
}

function lookOf(anchor: Element): Look {
  const computed = getComputedStyle(anchor);
  const style: Record<string, string> = { "--refund-font": computed.fontFamily };
  for (const token of TOKENS) {
    const value = computed.getPropertyValue(`--refund-${token}`);
    if (value) style[`--refund-${token}`] = value;
  }
  return { style, dir: computed.direction || undefined };
}

/** A portal leaves its ancestors behind, so it takes along its anchor's tokens, font and direction, as they change. */
function useLook(anchor: Element): Look {
  const [look, setLook] = useState(() => lookOf(anchor));
  useEffect(() => {
    const read = (): void => {
      const next = lookOf(anchor);
      if (JSON.stringify(next) !== JSON.stringify(look)) setLook(next);
    };
    const observer = new MutationObserver(read);
    for (const each of ancestorsOf(anchor)) observer.observe(each, { attributes: true });
    read();
    return () => observer.disconnect();
  }, [anchor, look]);
  return look;
}

const STOPPED = "Click DoubleClick AuxClick ContextMenu KeyDown KeyUp Input Change Submit Reset Paste Focus Blur".split(
  " ",
);
// Libraries follow a press or a drag from the document, so these are kept from React's ancestors alone.
const STOPPED_IN_REACT = [
  ..."PointerDown PointerMove PointerUp PointerOver PointerOut MouseDown MouseMove MouseUp MouseOver".split(" "),
  ..."MouseOut TouchStart TouchMove TouchEnd DragStart Wheel".split(" "),
];

/**
 * Adds handlers that keep a popup's events to itself. React bubbles them out of a portal, to a card's link, a menu's
 * type-ahead, a drawer's drag or a form.
 */
export function withEventsKept<Props extends object>(props: Props): Props {
  const kept = { ...props } as Record<string, ((event: SyntheticEvent) => void) | undefined>;
  for (const name of [...STOPPED, ...STOPPED_IN_REACT]) {
    const own = kept[`on${name}`];
    kept[`on${name}`] = (event) => {
      own?.(event);
      if (STOPPED.includes(name)) event.stopPropagation();
      else event.isPropagationStopped = () => true;
    };
  }
  return kept as Props;
}
