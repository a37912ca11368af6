import { useEffect, useMemo, useSyncExternalStore } from "react";
import type { RefundWording } from "../copy/types.js";
import { RefundError } from "../state/error.js";
import type { RefundDisplayState, RefundItem } from "../state/types.js";
import type { RefundResult, RefundStore, RefundWatcher } from "../store/types.js";
import { type RefundSettings, type RefundSubject, requireStore, useSettings, useSubject } from "./context.js";
import { fixedWatcher } from "./fixed-watcher.js";

/** All that a component needs to show its subject. */
export interface RefundView {
  state: RefundDisplayState;
  result: RefundResult;
  item: RefundItem | undefined;
  /** Only for a live subject. */
  store: RefundStore | undefined;
  watcher: RefundWatcher;
  wording: RefundWording;
  settings: RefundSettings;
  unstyled: boolean | undefined;
  /** Rendering on a server, or hydrating what one rendered. */
  isServer: boolean;
  isFrozen: boolean;
}

/** Resolves the live and the controlled form alike. */
export function useView(props: RefundSubject): RefundView {
  const settings = useSettings();
  const { item, state, now, unstyled } = useSubject(props);
  const fixed = useMemo(() => state && fixedWatcher(state, now), [state, now]);
  if (!fixed && item === undefined) {
    throw new RefundError("invalid-item", "Give this component an `item` or a `state`, or put it inside a RefundRoot.");
  }
  const store = fixed ? undefined : requireStore(settings);
  const watcher = fixed ?? store!.watch(item!);
  const result = useSyncExternalStore(watcher.subscribe, watcher.getSnapshot, watcher.getServerSnapshot);
  const isServer = !!result.state && result === watcher.getServerSnapshot();
  return {
    state: result.state ?? result.status,
    result,
    item,
    store,
    watcher,
    wording: { ...(isServer ? settings.serverWording : settings.wording), now: result.now },
    settings,
    unstyled,
    isServer,
    isFrozen: !!fixed && now !== undefined,
  };
}

export function useDryRun({ watcher }: RefundView, isWanted: boolean): void {
  useEffect(() => (isWanted ? watcher.check() : undefined), [watcher, isWanted]);
}
