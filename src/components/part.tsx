import { Slot, Slottable } from "@radix-ui/react-slot";
import { cx } from "class-variance-authority";
import {
  type ComponentPropsWithoutRef,
  createElement,
  type ElementType,
  type ReactElement,
  type ReactNode,
} from "react";
import type { RefundSubject } from "../hooks/context.js";
import type { RefundView } from "../hooks/use-view.js";

/** What every component takes: its subject, and the props of its root element. */
export type PartProps<Tag extends ElementType> = RefundSubject & ComponentPropsWithoutRef<Tag>;

export interface AsChildProps {
  /** Renders the child element in place of the default one. The words follow the child's own content. */
  asChild?: boolean;
}

export type RootAttributes = { className?: string; dir?: string; lang?: string } & Record<`data-${string}`, unknown>;

/** The caller's DOM props, with the attributes that every root carries. */
export function rootProps<Props extends RefundSubject & { className?: string }>(
  name: string,
  { state, settings, unstyled }: Pick<RefundView, "state" | "settings" | "unstyled">,
  props: Props,
  variant = `refund-${name}`,
): Omit<Props, keyof RefundSubject> & RootAttributes {
  const { item: _item, state: _state, now: _now, unstyled: _unstyled, ...dom } = props;
  const { copy } = settings.wording;
  return {
    dir: copy?.dir,
    lang: copy?.language,
    ...dom,
    "data-refund": name,
    "data-status": typeof state === "string" ? state : state.status,
    "data-step": typeof state === "object" && state.status === "pending" ? state.step : undefined,
    "data-refund-theme": settings.theme,
    className: unstyled ? props.className : cx("refund-part", variant, props.className),
  };
}

/** One element: the default tag or, with `asChild`, the caller's. */
export function element(
  tag: string,
  { asChild, children, ...props }: AsChildProps & { children?: ReactNode } & Record<string, unknown>,
  ...content: ReactNode[]
): ReactElement {
  if (asChild) return createElement(Slot, props, <Slottable>{children}</Slottable>, ...content);
  return createElement(tag, props, children, ...content);
}
