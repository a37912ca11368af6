import { createContext, useContext } from "react";
import type { RefundWording } from "../copy/types.js";
import { RefundError } from "../state/error.js";
import type { RefundDisplayState, RefundItem } from "../state/types.js";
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

/** What a component is about: live with `item`, or controlled with `state`. */
export interface RefundSubject {
  /** Read from the provider's source, unless `state` is given: then it is for display only. */
  item?: RefundItem;
  /** Shows this, and needs no provider. */
  state?: RefundDisplayState;
  /** With `state`: freezes the time, in milliseconds since 1970. */
  now?: number;
  /** Leaves out refundkit's classes. */
  unstyled?: boolean;
}

export const SettingsContext = createContext<RefundSettings>({ wording: {}, serverWording: { timeZone: "UTC" } });
export const SubjectContext = createContext<RefundSubject>({});

export function useSettings(): RefundSettings {
  return useContext(SettingsContext);
}

export function requireStore({ store }: RefundSettings): RefundStore {
  if (store) return store;
  throw new RefundError(
    "no-provider",
    "A live `item` needs a <RefundProvider source={…}> above it. Add one, or pass `state` for the controlled form.",
  );
}

export function useRefundStore(): RefundStore {
  return requireStore(useSettings());
}

/** A part's own subject, or else that of the RefundRoot around it. */
export function useSubject({ item, state, now, unstyled }: RefundSubject): RefundSubject {
  const root = useContext(SubjectContext);
  const isOwn = item !== undefined || state !== undefined;
  if (!isOwn && now === undefined && unstyled === undefined) return root;
  return {
    item: item === undefined ? root.item : item,
    state: isOwn ? state : root.state,
    now: now ?? root.now,
    unstyled: unstyled ?? root.unstyled,
  };
}
