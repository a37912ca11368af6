import { type ForwardedRef, type RefCallback, useMemo } from "react";
import { keepChecked } from "../../hooks/use-check.js";
import type { RefundView } from "../../hooks/use-view.js";

/** Runs while its element is on or near the screen. */
interface Effect {
  start: () => () => void;
  stop?: () => void;
}

interface Target {
  isInView: boolean;
  /** With `asChild`, one element can be several parts. */
  effects: Effect[];
}

const targets = new Map<Element, Target>();
let observer: IntersectionObserver | undefined;

export function assignRef<T>(ref: ForwardedRef<T>, value: T | null): void {
  if (typeof ref === "function") ref(value);
  else if (ref) ref.current = value;
}

/** A ref that runs `start` as its element comes into view, and what that returns as it leaves. It renders nothing. */
export function inViewRef<T extends Element>(forwarded: ForwardedRef<T>, start: Effect["start"]): RefCallback<T> {
  const effect: Effect = { start };
  let observed: T | null = null;
  return (node) => {
    assignRef(forwarded, node);
    if (observed) unobserve(observed, effect);
    if ((observed = node)) observe(node, effect);
  };
}

/** A ref that has the item's terms checked by a dry run while its element is in view, once they have been shown. */
export function useCheckInView<T extends Element>(
  view: RefundView | undefined,
  forwarded: ForwardedRef<T>,
): ForwardedRef<T> {
  const watcher = view?.state === "loading" ? undefined : view?.watcher;
  return useMemo(() => (watcher ? inViewRef(forwarded, () => keepChecked(watcher)) : forwarded), [watcher, forwarded]);
}

function run(effect: Effect, isInView: boolean): void {
  if (isInView) return void (effect.stop ??= effect.start());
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

function observe(node: Element, effect: Effect): void {
  if (typeof IntersectionObserver === "undefined") return run(effect, true);
  const known = targets.get(node);
  if (known) {
    known.effects.push(effect);
    return run(effect, known.isInView);
  }
  targets.set(node, { isInView: false, effects: [effect] });
  (observer ??= new IntersectionObserver(report, { rootMargin: "200px" })).observe(node);
}

function unobserve(node: Element, effect: Effect): void {
  run(effect, false);
  const target = targets.get(node);
  if (!target) return;
  target.effects = target.effects.filter((other) => other !== effect);
  queueMicrotask(() => {
    if (!target.effects.length && targets.delete(node)) observer!.unobserve(node);
  });
}
