import { type ForwardedRef, type RefCallback, useMemo } from "react";
import { assignRef } from "../../hooks/react-utils.js";
import { keepChecked, type RefundView } from "../../hooks/use-view.js";

type Watcher = RefundView["watcher"];

/** Runs for an item while its element is on or near the screen. Returns the way to stop. */
type Start = (watcher: Watcher) => () => void;

interface Effect {
  watcher: Watcher;
  start: Start;
  stop: (() => void) | undefined;
  node: Element | null;
  target: Target | undefined;
}

/** An observed element. It stands for every part that it is, and for the same item's part right after it. */
interface Target {
  node: Element;
  isInView: boolean;
  effects: Effect[];
}

const targets = new Map<Element | null, Target>();
let observer: IntersectionObserver | undefined;

/** A ref that runs `start` while its element is in view, and renders nothing for that. With no watcher it does not. */
export function useInView<T extends Element>(
  forwarded: ForwardedRef<T>,
  watcher: Watcher | undefined,
  start: Start,
): ForwardedRef<T> {
  // eslint-disable-next-line react-hooks/exhaustive-deps -- `start` does the same on every render
  return useMemo(() => (watcher ? inViewRef(forwarded, watcher, start) : forwarded), [forwarded, watcher]);
}

/** A ref that has the item's terms checked by a dry run while its element is in view, once they have been shown. */
export function useCheckInView<T extends Element>(
  view: RefundView | undefined,
  forwarded: ForwardedRef<T>,
): ForwardedRef<T> {
  return useInView(forwarded, view?.state === "loading" ? undefined : view?.watcher, keepChecked);
}

function inViewRef<T extends Element>(forwarded: ForwardedRef<T>, watcher: Watcher, start: Start): RefCallback<T> {
  const effect: Effect = { watcher, start, stop: undefined, node: null, target: undefined };
  return (node) => {
    assignRef(forwarded, node);
    if (effect.node) unobserve(effect);
    if ((effect.node = node)) observe(effect, node);
  };
}

function run(effect: Effect, isInView: boolean): void {
  if (isInView) return void (effect.stop ??= effect.start(effect.watcher));
  effect.stop?.();
  effect.stop = undefined;
}

function report(entries: IntersectionObserverEntry[]): void {
  for (const entry of entries) {
    const target = targets.get(entry.target);
    if (!target) continue;
    target.isInView = entry.isIntersecting;
    for (const effect of target.effects) run(effect, target.isInView);
  }
}

function observe(effect: Effect, node: Element): void {
  if (typeof IntersectionObserver === "undefined") return run(effect, true);
  // The browser measures every target in every frame, so a card's countdown goes by its badge.
  const before = targets.get(node.previousElementSibling);
  const known = targets.get(node) ?? (before?.effects[0]?.watcher === effect.watcher ? before : undefined);
  const target = (effect.target = known ?? { node, isInView: false, effects: [] });
  target.effects = target.effects.concat(effect);
  if (known) return run(effect, known.isInView);
  targets.set(node, target);
  (observer ??= new IntersectionObserver(report, { rootMargin: "200px" })).observe(node);
}

function unobserve(effect: Effect): void {
  run(effect, false);
  const { target } = effect;
  if (!target) return;
  target.effects = target.effects.filter((other) => other !== effect);
  // A ref written inline is attached again within this commit.
  queueMicrotask(() => {
    const { node, effects } = target;
    if (targets.get(node) !== target || effects.some((other) => other.node === node)) return;
    targets.delete(node);
    observer!.unobserve(node);
    for (const other of effects) observe(other, other.node!);
  });
}
