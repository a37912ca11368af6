import { type ForwardedRef, type RefCallback, useCallback, useRef, useState } from "react";

const watching = new Map<Element, (isVisible: boolean) => void>();
let observer: IntersectionObserver | undefined;

export function assignRef<T>(ref: ForwardedRef<T> | undefined, value: T | null): void {
  if (typeof ref === "function") ref(value);
  else if (ref) ref.current = value;
}

/** Whether an element is on or near the screen, by one observer for the page. `undefined` until it has said. */
export function useVisible<T extends Element>(
  forwarded: ForwardedRef<T>,
  isWanted = true,
): [ref: RefCallback<T>, isVisible: boolean | undefined] {
  const canTell = typeof IntersectionObserver !== "undefined";
  const [isVisible, setVisible] = useState(canTell ? undefined : true);
  const observed = useRef<T | null>(null);
  const ref = useCallback(
    (node: T | null) => {
      assignRef(forwarded, node);
      if (!canTell || !isWanted) return;
      observer ??= new IntersectionObserver(
        (entries) => entries.forEach(({ target, isIntersecting }) => watching.get(target)?.(isIntersecting)),
        { rootMargin: "200px" },
      );
      if (observed.current) {
        watching.delete(observed.current);
        observer.unobserve(observed.current);
      }
      observed.current = node;
      if (!node) return;
      watching.set(node, setVisible);
      observer.observe(node);
    },
    [forwarded, canTell, isWanted],
  );
  return [ref, isVisible];
}
