import { schedule } from "../store/scheduler.js";
import { isHidden } from "../store/page.js";

const TURN_EVERY = 120_000;

/** The one that has waited longest first. */
const chores = new Set<() => void>();
let cancel: (() => void) | undefined;

/** Repeats a chore in turn with all the others, so that a page costs the same however many it has. Returns the way out. */
export function joinRefreshQueue(chore: () => void): () => void {
  if (chores.add(chore).size === 1) cancel = schedule(TURN_EVERY, takeTurn);
  return () => {
    chores.delete(chore);
    if (!chores.size) cancel?.();
  };
}

function takeTurn(): void {
  cancel = schedule(TURN_EVERY, takeTurn);
  if (isHidden()) return;
  const [chore] = chores;
  chores.delete(chore!);
  chores.add(chore!);
  chore!();
}
