import { type ForwardedRef, type ReactNode, type RefCallback, useMemo } from "react";
import type { RefundSubject } from "../hooks/context.js";
import { type Feed, type RefundOrigin, type RefundView, useOrigin, useViewThrough, viewOf } from "../hooks/use-view.js";

import { type AsChildProps, rootProps } from "./part.js";

/** What a badge or a countdown shows. */
export interface Look {
  /** The element's whole content. Left out where it is more than a text, or there is no element. */
  text?: string;
  attributes: Record<string, string | undefined>;
  /** Stands for whatever is rendered beside the element. */
  beside?: string;
}

export interface LeafKind<F extends Feed, L extends Look> {
  name: string;
  feedOf(watcher: RefundOrigin["watcher"]): F;
  lookOf(view: RefundView): L;
}

/** Marks an element that is no longer as React last rendered it. */
const REWRITTEN = Symbol();

type LeafElement = Element & { [REWRITTEN]?: boolean };

/**
 * A grid has thousands of badges and countdowns, and rendering each again as its data arrives would double their
 * time and memory. So where only the text and attributes change, this writes them itself, and otherwise asks React.
 */
class Leaf<F extends Feed, L extends Look> implements Feed {
  readonly feed: F;
  readonly getSnapshot: Feed["getSnapshot"];
  readonly #kind: LeafKind<F, L>;
  // As of the last commit. With no node, every change goes through React.
  #node: LeafElement | null = null;
  #origin?: RefundOrigin;
  #look?: Look;

  constructor(kind: LeafKind<F, L>, watcher: RefundOrigin["watcher"]) {
    this.#kind = kind;
    this.feed = kind.feedOf(watcher);
    this.getSnapshot = this.feed.getSnapshot;
  }

  subscribe = (render: () => void): (() => void) => this.feed.subscribe(() => this.#rewrite() || render());

  /** New on each render, so that React calls it on each commit. */
  refFor(origin: RefundOrigin, look: Look): RefCallback<LeafElement> {
    return (node) => {
      this.#node = look.text === undefined ? null : node;
      this.#origin = origin;
      this.#look = look;
      // React has changed only what differs from its own last render.
      if (!node?.[REWRITTEN]) return;
      write(node, look);
      node[REWRITTEN] = false;
    };
  }

  #rewrite(): boolean {
    if (!this.#node) return false;
    const look = this.#kind.lookOf(viewOf(this.#origin!, this.getSnapshot()));
    if (look.text === undefined || look.beside !== this.#look!.beside) return false;
    write(this.#node, look, this.#look);
    this.#look = look;
    this.#node[REWRITTEN] = true;
    return true;
  }
}

function write(node: Element, { text, attributes }: Look, old?: Look): void {
  if (text !== undefined && text !== old?.text) {
    if (node.firstChild) node.firstChild.nodeValue = text;
    else node.textContent = text;
  }
  for (const name in attributes) {
    const value = attributes[name];
    if (old && value === old.attributes[name]) continue;
    if (value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
}

/** The look, and the root's props with it applied. */
export function useLeaf<F extends Feed, L extends Look>(
  kind: LeafKind<F, L>,
  props: RefundSubject & AsChildProps & { className?: string; children?: ReactNode; role?: string },
  ref: ForwardedRef<HTMLElement>,
  variant: string,
): { look: L; feed: F; root: Record<string, unknown> } {
  const origin = useOrigin(props);
  const { watcher } = origin;
  const leaf = useMemo(() => new Leaf(kind, watcher), [kind, watcher]);
  const view = useViewThrough(origin, leaf);
  const look = kind.lookOf(view);

  const root: Record<string, unknown> = rootProps(kind.name, view, props, variant);
  for (const name in look.attributes) if (look.attributes[name] !== undefined) root[name] ??= look.attributes[name];
  // A server's ICU and a browser's can space one date differently.
  root.suppressHydrationWarning = true;
  // An element that the caller has a hand in is left to React. The key keeps it from inheriting a rewritten one.
  const isShared = !!(ref || props.asChild || props.children || props.role);
  root.ref = isShared ? ref : leaf.refFor(origin, look);
  if (isShared) root.key = "shared";
  return { look, feed: leaf.feed, root };
}
