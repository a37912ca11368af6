import { type ForwardedRef, useInsertionEffect, useRef, useState } from "react";

/** The value of the last render, for a listener that is added once. */
export function useLatest<T>(value: T): { readonly current: T } {
  const latest = useRef(value);
  useInsertionEffect(() => void (latest.current = value));
  return latest;
}

export interface OpenProps {
  /** Whether it is open, where you control that. Default: it opens and closes by itself. */
  open?: boolean;
  /** Whether it starts open, where you do not control it. Default: false. */
  defaultOpen?: boolean;
  /** Called as it asks to open or close. Default: none. */
  onOpenChange?: (open: boolean) => void;
}

/** Whether a popup is open: by its `open` prop, or else by itself. */
export function useOpen({ open, defaultOpen = false, onOpenChange }: OpenProps): [boolean, (open: boolean) => void] {
  const [own, setOwn] = useState(defaultOpen);
  return [
    open ?? own,
    (next) => {
      setOwn(next);
      onOpenChange?.(next);
    },
  ];
}

export function assignRef<T>(ref: ForwardedRef<T>, value: T | null): void {
  if (typeof ref === "function") ref(value);
  else if (ref) ref.current = value;
}

export const subscribeToNothing = () => (): void => {};

/** A dependency that stays the same for a value that is written inline. */
export function byValue(value: unknown): string {
  return JSON.stringify(value, (_, each) => (typeof each === "bigint" ? `${each}` : each));
}
