import { Children, cloneElement, type ComponentPropsWithoutRef, type ElementType, isValidElement } from "react";
import { type ReactElement, type ReactNode, useContext } from "react";
import { type RefundSubject, UnstyledContext } from "../../hooks/context.js";

/** What every styled component takes: its subject, and the props of its root element. */
export type StyledProps<Tag extends ElementType> = RefundSubject & ComponentPropsWithoutRef<Tag>;

/** The same, for a component that is always about what the account holds. */
export type OwnedProps<Tag extends ElementType> = Omit<StyledProps<Tag>, "sale">;

export interface AsChildProps {
  /** Renders the child element in place of ours. Our words follow the child's own content. Default: false. */
  asChild?: boolean;
}

export const SIZES = { sm: "refund-small", md: "", lg: "refund-large" };

type Parent = ReactElement<{ children?: ReactNode }>;

/** Our classes and then the caller's, or where it is unstyled, the caller's alone. */
export function useClassName(
  classes: string,
  { unstyled, className }: { unstyled?: boolean; className?: string },
): string | undefined {
  const isUnstyled = useContext(UnstyledContext);
  if (unstyled ?? isUnstyled) return className;
  return className ? `${classes} ${className}` : classes;
}

/** The props for a part that stands for a styled component: it has our classes, and our words follow its children. */
export function usePartProps<Props extends { unstyled?: boolean; className?: string; children?: ReactNode }>(
  classes: string,
  props: Props & AsChildProps,
): Omit<Props, "unstyled" | "children" | "size" | "variant"> {
  const { unstyled, size, variant, children, ...own } = props as Record<string, unknown>;
  own.className = useClassName(classes, props);
  if (children) own.children = (part: { defaultChildren: ReactNode }) => afterContent(props, part.defaultChildren);
  return own as never;
}

/** Through `Children`, which also resolves an element that is still on its way from a server component. */
export function elementIn(children: ReactNode): Parent | undefined {
  const [first, second] = Children.toArray(children);
  return isValidElement(first) && second === undefined ? (first as Parent) : undefined;
}

/** The caller's own content: the children, or with `asChild`, the child's. */
export function contentOf({ asChild, children }: AsChildProps & { children?: ReactNode }): ReactNode {
  return asChild ? elementIn(children)?.props.children : children;
}

/** Children for a part, in which this is all the content. */
export function withContent(
  { asChild, children }: AsChildProps & { children?: ReactNode },
  content: ReactNode,
): ReactNode {
  const child = asChild && elementIn(children);
  return child ? cloneElement(child, undefined, content) : content;
}

/** Children for a part, in which our words follow the caller's own content. */
export function afterContent(props: AsChildProps & { children?: ReactNode }, words: ReactNode): ReactNode {
  const own = contentOf(props);
  if (!own) return withContent(props, words);
  // No bare text beside an element: a page translator replaces it, and React could then not change it.
  const ours = typeof words === "string" ? <span suppressHydrationWarning>{words}</span> : words;
  return withContent(
    props,
    <>
      {own}
      {ours}
    </>,
  );
}

/** Text alone, which JSX gives in pieces if a value is written into it. */
export function isText(children: ReactNode): boolean {
  const pieces = Children.toArray(children);
  return pieces.length > 0 && pieces.every((piece) => typeof piece !== "object");
}
