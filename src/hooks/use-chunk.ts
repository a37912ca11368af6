import { useEffect, useState, useSyncExternalStore } from "react";

const RETRY_AFTER = 3_000;

/** Code that loads on first need. */
export interface Chunk<Module> {
  loaded?: Module;
  /** Never rejects. After a failure, the next call tries again. */
  load(): Promise<Module | undefined>;
}

export function chunk<Module>(importer: () => Promise<Module>): Chunk<Module> {
  const self: Chunk<Module> = { load: async () => (self.loaded ??= await importer().catch(() => undefined)) };
  return self;
}

export const subscribeToNothing = () => (): void => {};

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
    const load = (): void => void source.load().then(() => setTries(tries + 1));
    if (!tries) return load();
    const timer = setTimeout(load, RETRY_AFTER);
    return () => clearTimeout(timer);
  }, [source, loaded, isWanted, tries]);
  if (tries && !isWanted) setTries(0);
  return [loaded, !loaded && tries > 0];
}
