import { useEffect, useState, useSyncExternalStore } from "react";
import { subscribeToNothing } from "./react-utils.js";

// A request that hangs must not hold a buyer up any more than one that fails.
const TIMEOUT = 4_000;

/** Code that loads on first need. */
export interface Chunk<Module> {
  loaded?: Module;
  /** Never rejects. After a failure, the next call tries again. */
  load(): Promise<Module | undefined>;
}

export function chunk<Module>(importer: () => Promise<Module>): Chunk<Module> {
  // Every card of a grid may ask, and a bundler's `import()` searches the page each time.
  let loading: Promise<Module | undefined> | undefined;
  const self: Chunk<Module> = {
    load: () =>
      (loading ??= importer().then(
        (module) => (self.loaded = module),
        () => (loading = undefined),
      )),
  };
  return self;
}

/** Loads a chunk, and tries again for as long as it is wanted. Unlike `lazy`, a failure is an answer and not an error. */
export function useChunk<Module>(source: Chunk<Module>, isWanted: boolean): [Module | undefined, hasFailed: boolean] {
  const [tries, setTries] = useState(0);
  // Hydration must repeat the server, which has not loaded it.
  const loaded = useSyncExternalStore(
    subscribeToNothing,
    () => source.loaded,
    () => undefined,
  );
  useEffect(() => {
    if (loaded || !isWanted) return;
    const endTry = (): void => setTries(tries + 1);
    const timer = setTimeout(endTry, TIMEOUT);
    // The first failure is news. After that, the timer sets the pace.
    void source.load().then((module) => (module || !tries) && endTry());
    return () => clearTimeout(timer);
  }, [source, loaded, isWanted, tries]);
  if (tries && !isWanted) setTries(0);
  return [loaded, !loaded && tries > 0];
}
