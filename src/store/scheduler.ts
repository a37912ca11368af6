/** One timer for every store and countdown on the page. It runs only while an alarm is set. */

interface Alarm {
  due: number;
  ring: () => void;
}

// Also keeps a far deadline from overflowing setTimeout.
const LONGEST_WAIT = 60_000;
// Alarms this close together ring in one task, so React renders them in one pass.
const SLACK = 16;

const alarms = new Set<Alarm>();
let timer: ReturnType<typeof setTimeout> | undefined;
let timerDue = Infinity;

/** Rings once, no sooner than `delay` from now. Returns the way to cancel. */
export function schedule(delay: number, ring: () => void): () => void {
  const alarm = { due: performance.now() + delay, ring };
  alarms.add(alarm);
  if (alarm.due < timerDue) arm(alarm.due);
  return () => {
    alarms.delete(alarm);
    if (!alarms.size) arm(Infinity);
  };
}

function arm(due: number): void {
  clearTimeout(timer);
  timerDue = due;
  if (due < Infinity) timer = setTimeout(ringDue, Math.min(due - performance.now() + SLACK, LONGEST_WAIT));
}

function ringDue(): void {
  const now = performance.now();
  const due: Alarm[] = [];
  let next = Infinity;
  for (const alarm of alarms) {
    if (alarm.due <= now) due.push(alarm);
    else next = Math.min(next, alarm.due);
  }
  arm(next);
  for (const alarm of due) if (alarms.delete(alarm)) alarm.ring();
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
