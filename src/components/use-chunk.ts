import { useEffect, useState } from "react";

export interface Chunk<T> {
  loaded?: T;
  /** Never rejects. After a failure, the next call tries again. */
  load(): Promise<T | undefined>;
}

export function chunk<T>(importer: () => Promise<T>): Chunk<T> {
  const self: Chunk<T> = {
    load: () =>
      importer().then(
        (loaded) => (self.loaded = loaded),
        () => undefined,
      ),
  };
  return self;
}

// A request that hangs must not hold a buyer up any more than one that fails.
const PATIENCE = 4_000;

/** Loads a chunk on mount. Unlike `lazy`, a failure is an answer and not an error, so the caller can do without. */
export function useChunk<T>(source: Chunk<T>): T | "loading" | "failed" {
  const [result, setResult] = useState<T | "loading" | "failed">(source.loaded ?? "loading");
  useEffect(() => {
    if (result !== "loading") return;
    let isCurrent = true;
    const timer = setTimeout(() => setResult("failed"), PATIENCE);
    void source.load().then((loaded) => isCurrent && setResult(loaded ?? "failed"));
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [source, result]);
  return result;
}
