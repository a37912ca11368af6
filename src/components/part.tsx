import { Slot, Slottable } from "@radix-ui/react-slot";
import {
  Children,
  type ComponentPropsWithoutRef,
  createElement,
  type ElementType,
  type ReactElement,
  type ReactNode,
} from "react";
import type { RefundSubject } from "../hooks/context.js";
import type { RefundView } from "../hooks/use-view.js";
import type { RefundDisplayState } from "../state/types.js";

/** What every component takes: its subject, and the props of its root element. */
export type PartProps<Tag extends ElementType> = RefundSubject & ComponentPropsWithoutRef<Tag>;

export interface AsChildProps {
  /** Renders the child element in place of the default one. The words follow the child's own content. */
  asChild?: boolean;
}

export type RootAttributes = { className?: string; dir?: string; lang?: string } & Record<`data-${string}`, unknown>;

export const SIZES = { sm: "refund-small", md: "", lg: "refund-large" };

const NOT_FOR_THE_DOM = new Set(["item", "state", "now", "unstyled", "size", "variant"]);

/** The caller's DOM props, with the attributes that every root carries. A grid calls it thousands of times. */
export function rootProps<Props extends RefundSubject & { className?: string }>(
  name: string,
  { state, settings, unstyled }: Pick<RefundView, "state" | "settings" | "unstyled">,
  props: Props,
  variant = `refund-${name}`,
): Omit<Props, keyof RefundSubject> & RootAttributes & Record<string, unknown> {
  const root: Record<string, unknown> = {};
  const { copy } = settings.wording;
  if (copy) Object.assign(root, { dir: copy.dir, lang: copy.language });
  for (const key in props) if (!NOT_FOR_THE_DOM.has(key)) root[key] = props[key];
  root["data-refund"] = name;
  root["data-status"] = statusOf(state);
  if (stepOf(state)) root["data-step"] = stepOf(state);
  if (settings.theme) root["data-refund-theme"] = settings.theme;
  if (!unstyled) root.className = props.className ? `${classOf(variant)} ${props.className}` : classOf(variant);
  return root as never;
}

export function statusOf(state: RefundDisplayState): string {
  return typeof state === "string" ? state : state.status;
}

export function stepOf(state: RefundDisplayState): string | undefined {
  return typeof state === "object" && state.status === "pending" ? state.step : undefined;
}

/** Text alone, which JSX gives in pieces if a value is written into it. */
export function isText(children: ReactNode): boolean {
  const pieces = Children.toArray(children);
  return pieces.length > 0 && pieces.every((piece) => typeof piece !== "object");
}

const classes = new Map<string, string>();

/** One string for every card, where joining would make one each. */
function classOf(variant: string): string {
  if (!classes.has(variant)) classes.set(variant, `refund-part ${variant}`);
  return classes.get(variant)!;
}

/** One element: the default tag or, with `asChild`, the caller's. */
export function element(
  tag: string,
  props: AsChildProps & { children?: ReactNode } & Record<string, unknown>,
  ...content: ReactNode[]
): ReactElement {
  if (!("asChild" in props) && !props.children) return createElement(tag, props, ...content);
  const { asChild, children, ...rest } = props;
  if (asChild) return createElement(Slot, rest, <Slottable>{children}</Slottable>, ...content);
  return createElement(tag, rest, children, ...content);
}
