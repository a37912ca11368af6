import { type ForwardedRef, type RefCallback, useMemo, useState } from "react";

const watching = new Map<Element, (isVisible: boolean) => void>();
let observer: IntersectionObserver | undefined;

export function assignRef<T>(ref: ForwardedRef<T> | undefined, value: T | null): void {
  if (typeof ref === "function") ref(value);
  else if (ref) ref.current = value;
}

/** A ref that tells whether its element is on or near the screen, by one observer for the page. */
export function visibilityRef<T extends Element>(
  forwarded: ForwardedRef<T>,
  onChange: (isVisible: boolean) => void,
): RefCallback<T> {
  let observed: T | null = null;
  return (node) => {
    assignRef(forwarded, node);
    if (typeof IntersectionObserver === "undefined") return onChange(true);
    observer ??= new IntersectionObserver(
      (entries) => entries.forEach(({ target, isIntersecting }) => watching.get(target)?.(isIntersecting)),
      { rootMargin: "200px" },
    );
    if (observed) {
      watching.delete(observed);
      observer.unobserve(observed);
    }
    observed = node;
    if (!node) return;
    watching.set(node, onChange);
    observer.observe(node);
  };
}

export function useVisible<T extends Element>(forwarded: ForwardedRef<T>): [ref: RefCallback<T>, isVisible: boolean] {
  const [isVisible, setVisible] = useState(false);
  return [useMemo(() => visibilityRef(forwarded, setVisible), [forwarded]), isVisible];
}
