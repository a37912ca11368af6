import { createElement, type ForwardedRef, type ReactElement, type ReactNode, useState } from "react";
import type { RefundSubject } from "../hooks/context.js";
import { type RefundOrigin, type RefundView, useOrigin, viewOf } from "../hooks/use-view.js";
import type { Leaf } from "./leaf.js";
import type { Markup } from "./markup.js";
import { type AsChildProps, rootProps } from "./part.js";

type LeafProps = RefundSubject & AsChildProps & { className?: string; children?: ReactNode; role?: string };

export interface LeafKind {
  name: string;
  Leaf: new (origin: RefundOrigin) => Leaf;
  markupOf(view: RefundView): Markup | undefined;
}

/** What a part passes on when React renders it. */
export interface RenderedProps {
  props: LeafProps;
  forwarded: ForwardedRef<HTMLElement>;
  variant: string;
}

const LOADING = { status: "loading" } as const;

/**
 * The placeholder, which a leaf then keeps up to date: to React it never changes. Nothing where React must do that
 * itself, because the state was known from the start (a server may have rendered it) or the caller has a hand in it.
 */
export function useLeaf(
  kind: LeafKind,
  props: LeafProps,
  ref: ForwardedRef<HTMLElement>,
  variant: string,
): ReactElement | undefined {
  const origin = useOrigin(props);
  const { watcher, settings } = origin;
  const [leaf, setLeaf] = useState(() => (isBlank(watcher) ? new kind.Leaf(origin) : undefined));
  if (!leaf || ref || props.asChild || props.children || props.role) return undefined;
  if (leaf.watcher !== watcher || leaf.settings !== settings) setLeaf(new kind.Leaf(origin));
  leaf.onLeave(setLeaf);

  const view = viewOf(origin, LOADING);
  const markup = kind.markupOf(view)!;
  const root = markedRoot(kind.name, view, props, variant, markup);
  root.ref = leaf.ref;
  return createElement("span", root, markup.content as string);
}

/** The root's props with the markup's attributes, where the caller gave none of the name. */
export function markedRoot(
  name: string,
  view: RefundView,
  props: LeafProps,
  variant: string,
  { attributes }: Markup,
): Record<string, unknown> {
  const root: Record<string, unknown> = rootProps(name, view, props, variant);
  for (const key in attributes) if (attributes[key] !== undefined) root[key] ??= attributes[key];
  // A server's ICU and a browser's can space one date differently.
  root.suppressHydrationWarning = true;
  return root;
}

function isBlank(watcher: RefundOrigin["watcher"]): boolean {
  return watcher.getSnapshot().status === "loading" && watcher.getServerSnapshot().status === "loading";
}
