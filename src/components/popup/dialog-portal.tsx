import { createContext, type ReactElement, type ReactNode, useContext, useEffect, useState } from "react";
import { focusedElement, isWithin, listenFirst, targetOf } from "./dom.js";
import { DIALOGS, findContainer, isInOtherPopup, layerOf } from "./layers.js";
import { PopupPortal, PortalContext, type PortalProps } from "./portal.js";
import { useLatest } from "./use-latest.js";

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
  // A dialog that is rendered beside a host's modal, and opened from it, has to be inside it all the same.
  const [borrowed, setBorrowed] = useState(() => {
    const focused = focusedElement();
    return focused?.closest(DIALOGS) && !layerOf(marker)?.closest(DIALOGS) ? findContainer(focused, OURS) : undefined;
  });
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
    const isShowing = (): boolean => !!popup.querySelector(DIALOGS)?.checkVisibility?.({ visibilityProperty: true });
    const otherModal = (): Element | undefined => {
      const stack = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
      return stack.find(
        (each) =>
          isInOtherPopup(each.shadowRoot?.elementFromPoint(innerWidth / 2, innerHeight / 2) ?? each, popup) &&
          !before.includes(each),
      );
    };
    let wasShowing = isShowing();
    const before = wasShowing ? document.elementsFromPoint(innerWidth / 2, innerHeight / 2) : [];
    const timer = setInterval(() => {
      if (isShowing()) latest.current.onCovering(!!otherModal());
      else if (wasShowing) latest.current.onHidden();
      wasShowing = isShowing();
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
