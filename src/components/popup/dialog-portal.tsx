import { createContext, type ReactElement, type ReactNode, useContext, useEffect, useState } from "react";
import { useLatest } from "../../hooks/react-utils.js";
import { focusedElement, isWithin, listenFirst, targetOf } from "./dom.js";
import { DIALOGS, findContainer, isInOtherPopup, otherLayersOf } from "./layers.js";
import { PopupPortal, PortalContext, type PortalProps } from "./portal.js";

const OURS = "[data-refund]";
const WATCH_INTERVAL = 100;

/** The element that a portalled dialog was rendered in. */
export const PlaceContext = createContext<HTMLElement | null>(null);

/** An open dialog's portal. A hidden element marks its place in the page. */
export function DialogPortal(props: PortalProps & { onClose: () => void }): ReactElement {
  const [marker, setMarker] = useState<HTMLElement | null>(null);
  return (
    <>
      <span hidden ref={setMarker} />
      {marker && <PlacedPortal {...props} marker={marker} />}
    </>
  );
}

function PlacedPortal(props: PortalProps & { marker: HTMLElement; onClose: () => void }): ReactNode {
  const { marker, container, onClose, children } = props;
  const [own] = useState(() => findContainer(marker, OURS));
  const [borrowed, setBorrowed] = useState(() => containerBesideFocus(marker));
  const [isCovering, setCovering] = useState(false);
  const found = borrowed ?? own;
  const isNested = !container && found !== marker.ownerDocument.body;
  return (
    <PlaceContext.Provider value={marker.parentElement}>
      <PopupPortal key={+!borrowed} anchor={marker} container={container ?? found} isRaised={isNested && !isCovering}>
        {children}
        {isNested && (
          <HostWatcher onHidden={borrowed ? () => setBorrowed(undefined) : onClose} onCovering={setCovering} />
        )}
      </PopupPortal>
    </PlaceContext.Provider>
  );
}

/** A dialog that is rendered beside a host's modal, and opened from it, has to be inside it all the same. */
function containerBesideFocus(marker: Element): Element | DocumentFragment | undefined {
  const focused = focusedElement();
  // A menu is about to close.
  if (!focused || focused.closest("[role=menu]") || !otherLayersOf(focused, marker).length) return undefined;
  return findContainer(focused, OURS);
}

interface HostWatcherProps {
  /** The host's layer has closed, though it may still be mounted. */
  onHidden: () => void;
  /** Whether a modal has opened since, such as a wallet's. No z-index can put that above the top layer. */
  onCovering: (isCovering: boolean) => void;
}

/** Looks on a timer, because no event says that some library has shown or hidden something. */
function HostWatcher(props: HostWatcherProps): null {
  const popup = useContext(PortalContext).element!;
  const latest = useLatest(props);
  useEffect(() => {
    let wasShowing = isShowing(popup);
    const before = wasShowing ? stackAtCentre() : [];
    const isNewModal = (element: Element): boolean => !before.includes(element) && isInOtherPopup(element, popup);
    const timer = setInterval(() => {
      if (isShowing(popup)) latest.current.onCovering(stackAtCentre().some(isNewModal));
      else if (wasShowing) latest.current.onHidden();
      wasShowing = isShowing(popup);
    }, WATCH_INTERVAL);
    const stop = listenFirst({
      close: (event) => isWithin(targetOf(event), popup) && latest.current.onHidden(),
    });
    return () => {
      clearInterval(timer);
      stop();
    };
  }, [popup, latest]);
  return null;
}

function isShowing(popup: Element): boolean {
  const content = popup.querySelector(DIALOGS);
  return !!content?.getClientRects().length && getComputedStyle(content).visibility === "visible";
}

/** All that lies at the centre of the window, top first. A wallet's modal is often in a shadow root. */
function stackAtCentre(): Element[] {
  const centre = [innerWidth / 2, innerHeight / 2] as const;
  return document.elementsFromPoint(...centre).map((each) => each.shadowRoot?.elementFromPoint(...centre) ?? each);
}
