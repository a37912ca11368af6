import { useInsertionEffect, useRef } from "react";

/** The value of the last render, for a listener that is added once. */
export function useLatest<T>(value: T): { readonly current: T } {
  const latest = useRef(value);
  useInsertionEffect(() => void (latest.current = value));
  return latest;
}
