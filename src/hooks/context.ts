import { createContext, useContext } from "react";
import type { RefundWording } from "../copy/types.js";
import { RefundError } from "../state/error.js";
import type { RefundOutlook } from "../state/source.js";
import type { RefundDisplayState, RefundItem, RefundSale } from "../state/types.js";
import type { RefundStore } from "../store/types.js";

export type RefundTheme = "light" | "dark" | "system";

export interface RefundSettings {
  store?: RefundStore;
  hasWallet?: boolean;
  theme?: RefundTheme;
  wording: RefundWording;
  /** What a server and the render that hydrates it can agree on. */
  serverWording: RefundWording;
  onConnect?: () => void;
}

/** What a part is about: live with `item`, or controlled with `state`. */
export interface PartSubject {
  /** Read from the provider's source. With `state` it is for display only. Default: the RefundRoot's. */
  item?: RefundItem;
  /** Shows this state, and needs no provider. Default: the RefundRoot's, unless `item` is given. */
  state?: RefundDisplayState;
  /** With `state`: freezes the time, in milliseconds since 1970. Default: the device's clock. */
  now?: number;
  /** Shows the terms that a buyer would get, or with `null` the account's own. Default: the RefundRoot's, else `null`. */
  sale?: RefundSale | null;
}

export interface OutlookProps {
  /** Stands in for the dry run of a resale or a checkout. Default: a live item finds out for itself. */
  outlook?: RefundOutlook;
}

/** What a styled component is about, and whether it has our classes. */
export interface RefundSubject extends PartSubject {
  /** Leaves out refundkit's classes, at every depth. Default: the RefundRoot's, else false. */
  unstyled?: boolean;
}

export const SettingsContext = createContext<RefundSettings>({ wording: {}, serverWording: { timeZone: "UTC" } });

/** Apart from the item's state, so that a change of state does not render the styled layer again. */
export const UnstyledContext = createContext(false);

export function useSettings(): RefundSettings {
  return useContext(SettingsContext);
}

/** What the outermost element of each part carries. One that is about no single item has no `state`. */
export function rootAttributes(
  name: string,
  { state, settings: { theme, wording } }: { state?: RefundDisplayState; settings: RefundSettings },
): Record<string, unknown> {
  const attributes: Record<string, unknown> = {
    "data-refund": name,
    "data-status": typeof state === "object" ? state.status : state,
  };
  if (typeof state === "object" && state.status === "pending") attributes["data-step"] = state.step;
  if (theme) attributes["data-refund-theme"] = theme;
  if (wording.copy) Object.assign(attributes, { dir: wording.copy.dir, lang: wording.copy.language });
  return attributes;
}

export function requireStore({ store }: RefundSettings): RefundStore {
  if (store) return store;
  throw new RefundError(
    "no-provider",
    "A live `item` needs a <RefundProvider source={…}> above it. Add one, or pass `state` for the controlled form.",
  );
}

/**
 * The store of the RefundProvider above.
 *
 * @example
 * const store = useRefundStore();
 * await store.refresh(item);
 */
export function useRefundStore(): RefundStore {
  return requireStore(useSettings());
}
