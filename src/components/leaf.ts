import type { RefundSettings } from "../hooks/context.js";
import { type RefundOrigin, type RefundView, viewOf } from "../hooks/use-view.js";

/**
 * Keeps a placeholder up to date by writing to it. A grid has thousands of badges and countdowns, and rendering each
 * again as its data arrives would double their time and memory.
 */
export abstract class Leaf {
  readonly watcher: RefundOrigin["watcher"];
  readonly settings: RefundSettings;
  /** Hands the element to React for good. */
  protected leave?: (none: undefined) => void;
  #node: Element | null = null;
  #unsubscribe?: () => void;

  constructor({ watcher, settings }: RefundOrigin) {
    this.watcher = watcher;
    this.settings = settings;
  }

  onLeave(leave: (none: undefined) => void): void {
    this.leave = leave;
  }

  protected abstract show(node: Element, view: RefundView): void;

  protected detach(): void {
    this.#unsubscribe?.();
  }

  readonly ref = (node: Element | null): void => {
    this.#node = node;
    if (!node) return this.detach();
    this.#unsubscribe = this.watcher.subscribe(this.update);
    // The data may have come since the render, or another item's leaf may have written here.
    if (this.watcher.getSnapshot().status !== "loading" || node.getAttribute("data-status") !== "loading")
      this.update();
  };

  protected readonly update = (): void => {
    if (this.#node) this.show(this.#node, viewOf(this, this.watcher.getSnapshot()));
  };
}
