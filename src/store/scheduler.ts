/** One timer for every store and countdown on the page. It runs only while a task is set. */

interface Task {
  due: number;
  run: () => void;
}

// Also keeps a far deadline from overflowing setTimeout.
const LONGEST_WAIT = 60_000;
// Tasks this close together run in one go, so React renders them in one pass.
const SLACK = 16;

const tasks = new Set<Task>();
let timer: ReturnType<typeof setTimeout> | undefined;
let timerDue = Infinity;

/** Runs once, no sooner than `delay` from now. Returns the way to cancel. */
export function schedule(delay: number, run: () => void): () => void {
  const task = { due: performance.now() + delay, run };
  tasks.add(task);
  if (task.due < timerDue) setTimer(task.due);
  return () => {
    tasks.delete(task);
    if (!tasks.size) setTimer(Infinity);
  };
}

function setTimer(due: number): void {
  clearTimeout(timer);
  timerDue = due;
  if (due < Infinity) timer = setTimeout(runDue, Math.min(due - performance.now() + SLACK, LONGEST_WAIT));
}

function runDue(): void {
  const now = performance.now();
  const due: Task[] = [];
  let next = Infinity;
  for (const task of tasks) {
    if (task.due <= now) due.push(task);
    else next = Math.min(next, task.due);
  }
  setTimer(next);
  for (const task of due) if (tasks.delete(task)) task.run();
}

export function isHidden(): boolean {
  return typeof document !== "undefined" && document.visibilityState === "hidden";
}

/** Calls back when the page is shown again or the network returns: timers may have slept in between. */
export function onWake(wake: () => void): () => void {
  if (typeof document === "undefined") return () => {};
  const listener = (): void => void (isHidden() || wake());
  document.addEventListener("visibilitychange", listener);
  window.addEventListener("online", listener);
  return () => {
    document.removeEventListener("visibilitychange", listener);
    window.removeEventListener("online", listener);
  };
}
