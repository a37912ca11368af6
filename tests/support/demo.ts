import { createRefundStore } from "refundkit/core";
import { demoSource } from "refundkit/testing";
import { onTestFinished, vi } from "vitest";
import { memoryStorage } from "./storage";

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** A demo chain that must be polled, as a real one is, with a spy on each thing that a store asks of it. */
export function spiedDemo(options?) {
  const demo = demoSource(options);
  const spies = Object.fromEntries(
    ["read", "prepare", "dryRun", "send", "check"].map((name) => [name, vi.fn(demo[name])]),
  );
  return {
    demo,
    source: { ...demo, ...spies, subscribe: undefined },
    wallet: demo.wallet(),
    ...demo.items,
    ...demo.shapes,
  };
}

export function demoStore(options?) {
  const chain = spiedDemo(options);
  const storage = memoryStorage();
  const events = [];
  const returned = [];
  const open = (more?) => {
    const handlers = { onEvent: (event) => events.push(event), onReturned: (done) => returned.push(done) };
    const store = createRefundStore({ source: chain.source, wallet: chain.wallet, storage, ...handlers, ...more });
    onTestFinished(store.destroy);
    return store;
  };
  return { ...chain, storage, events, returned, open, store: open() };
}

/** Subscribes as a mounted button would. */
export function mount(store, item) {
  const watcher = store.watch(item);
  const onChange = vi.fn();
  const stops = [watcher.subscribe(onChange), watcher.check()];
  const unmount = () => stops.forEach((stop) => stop());
  return { watcher, onChange, unmount, state: () => watcher.getSnapshot().state };
}

export function prints(demo, count, more?) {
  const items = Array.from({ length: count }, (_, index) => ({ ...demo.items.listed, tokenId: 100 + index, ...more }));
  items.forEach(demo.set);
  return items;
}
