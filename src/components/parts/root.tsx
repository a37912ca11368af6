import type { ComponentType, Context, ForwardedRef } from "react";
import { type ReactElement, type ReactNode, useContext } from "react";
import { type RefundSubject, UnstyledContext } from "../../hooks/context.js";
import { type RefundView, requireSubject, useSubscribedView, ViewContext } from "../../hooks/use-view.js";
import type { ViewSubject } from "../../hooks/use-view.js";

export interface RefundRootProps extends RefundSubject {
  children?: ReactNode;
}

/**
 * Subscribes to one item, or holds a controlled state, for every part inside. It renders no DOM.
 *
 * @example
 * <RefundRoot item={item}>
 *   <RefundBadge />
 *   <CountdownTimer />
 * </RefundRoot>
 */
export function RefundRoot(props: RefundRootProps): ReactElement {
  const root = <ViewContext.Provider value={useSubscribedView(props)}>{props.children}</ViewContext.Provider>;
  return "unstyled" in props ? <Unstyled unstyled={props.unstyled}>{root}</Unstyled> : root;
}

function Unstyled({ unstyled, children }: Pick<RefundRootProps, "unstyled" | "children">): ReactElement {
  const outer = useContext(UnstyledContext);
  return <UnstyledContext.Provider value={unstyled ?? outer}>{children}</UnstyledContext.Provider>;
}

/** The view of the RefundRoot around, unless the part needs a root of its own: then it renders `inOwnRoot`. */
export function useRootView(props: ViewSubject): RefundView | undefined {
  const view = useContext(ViewContext);
  if (!view || hasSubject(props)) return undefined;
  return props.sale === undefined || props.sale === (view.subject.sale ?? null) ? requireSubject(view) : undefined;
}

export function hasSubject({ item, state, now, amend }: ViewSubject): boolean {
  return item !== undefined || state !== undefined || now !== undefined || amend !== undefined;
}

/** Renders a part again, under a root that holds the subject from its props. */
export function inOwnRoot<Props extends ViewSubject>(
  Part: ComponentType<never>,
  { item, state, now, sale, amend, ...props }: Props,
  ref?: ForwardedRef<HTMLElement>,
): ReactElement {
  const Inner = Part as ComponentType<{ ref?: ForwardedRef<HTMLElement> }>;
  return (
    <RefundRoot {...{ item, state, now, sale, amend }}>
      <Inner {...props} ref={ref} />
    </RefundRoot>
  );
}

/** The state that a compound part's Root gives to the parts inside it. */
export function useEnclosing<State>(context: Context<State | undefined>, root: string): State {
  const state = useContext(context);
  if (!state) throw new Error(`refundkit: this part must be inside <${root}>.`);
  return state;
}
