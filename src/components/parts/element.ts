import { Slot } from "@radix-ui/react-slot";
import { Children, cloneElement, createElement } from "react";
import type {
  ComponentPropsWithoutRef,
  ElementType,
  MouseEvent,
  MouseEventHandler,
  ReactElement,
  ReactNode,
} from "react";

/** Content that replaces a part's own, or a function that makes it from the part's words and state. */
export type PartChildren<State> = ReactNode | ((state: State & { defaultChildren: ReactNode }) => ReactNode);

export interface RenderProps<State> {
  /** Renders the child element in place of ours. One with no content of its own gets our words. Default: false. */
  asChild?: boolean;
  /** Replaces our words. A function gets the words, the state and `defaultChildren`. Default: our words. */
  children?: PartChildren<State>;
}

/** What every part that draws an element takes: that element's props, `asChild` and `children`. */
export type PartProps<Tag extends ElementType, State = object> = Omit<ComponentPropsWithoutRef<Tag>, "children"> &
  RenderProps<State>;

export type Attributes = Record<string, unknown>;

/** Draws a part: our attributes under the caller's props, on our tag or the caller's element. It uses up `attributes`. */
export function element<State>(
  tag: ElementType,
  attributes: Attributes,
  props: RenderProps<State>,
  defaultChildren: ReactNode,
  state: State,
): ReactElement {
  for (const name in props) {
    const value = (props as Attributes)[name];
    if (value !== undefined && name !== "asChild") attributes[name] = value;
  }
  const { asChild, children } = props;
  const given = typeof children === "function" ? children({ ...state, defaultChildren }) : children;
  if (!asChild) {
    attributes.children = children === undefined ? defaultChildren : given;
    return createElement(tag, attributes);
  }
  const child = onlyChild(given);
  const isEmpty = child.props.children === undefined;
  attributes.children = isEmpty ? cloneElement(child, undefined, defaultChildren) : child;
  // One of our own primitives slots its child itself.
  return typeof tag === "string" ? createElement(Slot, attributes) : createElement(tag, { ...attributes, asChild });
}

/** Through `Children`, which also resolves an element that is still on its way from a server component. */
export function onlyChild(children: ReactNode): ReactElement<{ children?: ReactNode }> {
  const all = Children.toArray(children);
  return Children.only(all.length > 1 ? all : all[0]) as ReactElement<{ children?: ReactNode }>;
}

/**
 * The attributes of a button that runs the caller's handler and then `action`, unless that prevented it.
 * With no action it runs neither.
 */
export function pressable<T>(
  onClick: MouseEventHandler<T> | undefined,
  action: (() => unknown) | undefined,
): Attributes {
  function press(event: MouseEvent<T>): void {
    if (action) onClick?.(event);
    if (!event.defaultPrevented) action?.();
    // Inside a card that is one big link, or a form, the press is for this button alone.
    event.preventDefault();
    event.stopPropagation();
  }
  return { type: "button", onClick: press };
}
