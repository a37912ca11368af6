// One tab's write takes a moment to reach another's copy of localStorage, so the lock outlasts the write.
const PROPAGATION = 100;

/** Runs `action` while no other tab does. Without Web Locks, being synchronous is all the guard there is. */
export function exclusively<T>(name: string, action: () => T): Promise<T> {
  return new Promise((resolve, reject) => {
    const locks = typeof window === "undefined" ? undefined : navigator.locks;
    if (!locks) return resolve(action());
    let hasRun = false;
    locks
      .request(`refundkit:${name}`, () => {
        hasRun = true;
        resolve(action());
        return new Promise((release) => setTimeout(release, PROPAGATION));
      })
      // A sandboxed frame is refused locks, and has no shared storage to guard either.
      .catch((error: unknown) => (hasRun ? reject(error) : resolve(action())))
      .catch(reject);
  });
}
