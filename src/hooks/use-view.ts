import { createContext, useContext, useSyncExternalStore } from "react";
import type { RefundWording } from "../copy/types.js";
import { RefundError } from "../state/error.js";
import type { RefundDisplayState, RefundState } from "../state/types.js";
import type { RefundResult, RefundStore, RefundWatcher } from "../store/types.js";
import { type PartSubject, type RefundSettings, requireStore, useSettings } from "./context.js";
import { fixedWatcher } from "./fixed-watcher.js";

export interface ViewSubject extends PartSubject {
  /** Applies an outlook that the host gave. A function, so that a page of badges does not bundle that code. */
  amend?: (state: RefundState, sale: PartSubject["sale"]) => RefundState;
}

/** All that a part needs to show its subject, live or controlled. */
export interface RefundView {
  subject: ViewSubject;
  /** Only for a live item. */
  store?: RefundStore;
  watcher: RefundWatcher;
  settings: RefundSettings;
  state: RefundDisplayState;
  result: RefundResult;
  wording: RefundWording;
}

/** The view of the nearest RefundRoot. */
export const ViewContext = createContext<RefundView | undefined>(undefined);

/** The given subject, with what it leaves out taken from the RefundRoot around it. */
export function useSubject(own: ViewSubject): ViewSubject {
  const outer = useContext(ViewContext)?.subject;
  if (!outer) return own;
  const { item = outer.item, now = outer.now } = own;
  const { state, sale, amend } = own.item !== undefined || own.state !== undefined ? own : outer;
  return { item, state, now, sale: own.sale === undefined ? sale : own.sale, amend: own.amend ?? amend };
}

/** Subscribes to a subject. One that is incomplete stays `loading`, since a part inside may yet complete it. */
export function useSubscribedView(own: ViewSubject): RefundView {
  const settings = useSettings();
  const subject = useSubject(own);
  const { item, state, now, sale, amend } = subject;
  const store = state || item === undefined ? undefined : settings.store;
  const watcher = store ? store.watch(item!, { sale: sale ?? undefined }) : fixedWatcher(state ?? "loading", now);
  const result = useSyncExternalStore(watcher.subscribe, watcher.getSnapshot, watcher.getServerSnapshot);
  const isServer = result.state && result === watcher.getServerSnapshot();
  const wording = { now: result.now, ...(isServer ? settings.serverWording : settings.wording) };
  const shown = result.state && amend ? amend(result.state, sale) : result.state;
  return {
    subject,
    store,
    watcher,
    settings,
    state: shown ?? (result.status as "loading" | "unavailable"),
    result,
    wording,
  };
}

/** Throws for a view that has nothing to show. */
export function requireSubject(view: RefundView): RefundView {
  if (view.store || view.subject.state) return view;
  if (view.subject.item !== undefined) requireStore(view.settings);
  throw new RefundError("invalid-item", "Give this component an `item` or a `state`, or put it inside a RefundRoot.");
}

/** For a hook: it takes the RefundRoot's item or state, and never its `sale`. */
export function useView({ item, sale = null }: PartSubject): RefundView {
  return requireSubject(useSubscribedView({ item, sale }));
}

/**
 * As `watcher.check`, but it lets go a moment late. A ref or terms that are written inline start the check anew on every
 * render, and a gap would change the state and so cause the next render.
 */
export function keepChecked(watcher: RefundWatcher, options?: Parameters<RefundWatcher["check"]>[0]): () => void {
  const release = watcher.check({ button: false, ...options });
  return () => queueMicrotask(release);
}
