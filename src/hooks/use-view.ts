import { useSyncExternalStore } from "react";
import type { RefundWording } from "../copy/types.js";
import { RefundError } from "../state/error.js";
import type { RefundDisplayState, RefundItem } from "../state/types.js";
import type { RefundResult, RefundStore, RefundWatcher } from "../store/types.js";
import { type RefundSettings, type RefundSubject, requireStore, useSettings, useSubject } from "./context.js";
import { fixedWatcher } from "./fixed-watcher.js";

/** Where a component's state comes from. */
export interface RefundOrigin {
  item?: RefundItem;
  /** Only for a live subject. */
  store?: RefundStore;
  watcher: RefundWatcher;
  settings: RefundSettings;
  unstyled?: boolean;
}

/** All that a component needs to show its subject. */
export interface RefundView extends RefundOrigin {
  state: RefundDisplayState;
  result: RefundResult;
  wording: RefundWording;
}

/** Resolves the live and the controlled form alike. */
export function useOrigin(props: RefundSubject): RefundOrigin {
  const settings = useSettings();
  const { item, state, now, unstyled } = useSubject(props);
  if (state) return { item, store: undefined, watcher: fixedWatcher(state, now), settings, unstyled };
  if (item === undefined) {
    throw new RefundError("invalid-item", "Give this component an `item` or a `state`, or put it inside a RefundRoot.");
  }
  const store = requireStore(settings);
  return { item, store, watcher: store.watch(item), settings, unstyled };
}

export function useView(props: RefundSubject): RefundView {
  return useWatched(useOrigin(props));
}

export function useWatched(origin: RefundOrigin): RefundView {
  const { subscribe, getSnapshot, getServerSnapshot } = origin.watcher;
  return viewOf(origin, useSyncExternalStore(subscribe, getSnapshot, getServerSnapshot));
}

export function viewOf({ item, store, watcher, settings, unstyled }: RefundOrigin, result: RefundResult): RefundView {
  const isServer = result.state && result === watcher.getServerSnapshot();
  const { copy, locale, timeZone } = isServer ? settings.serverWording : settings.wording;
  const wording = { copy, locale, timeZone, now: result.now };
  return { item, store, watcher, settings, unstyled, state: result.state ?? result.status, result, wording };
}
