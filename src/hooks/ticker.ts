import { nextTick } from "../copy/countdown.js";
import { setAlarm } from "../store/alarm.js";
import { isHidden } from "../store/page.js";
import type { RefundResult, RefundWatcher } from "../store/types.js";

/** One countdown's view of a watcher: the same result, given anew with the time whenever its label would change. */
export class Ticker {
  readonly #watcher: RefundWatcher;
  #source?: RefundResult;
  #result?: RefundResult;
  #onChange?: () => void;
  #cancel?: () => void;
  #isPaused = false;

  constructor(watcher: RefundWatcher) {
    this.#watcher = watcher;
  }

  subscribe = (onChange: () => void): (() => void) => {
    this.#onChange = onChange;
    const stop = this.#watcher.subscribe(this.#tell);
    this.#wait();
    return () => {
      this.#onChange = undefined;
      this.#cancel?.();
      stop();
    };
  };

  getSnapshot = (): RefundResult => {
    const source = this.#watcher.getSnapshot();
    if (source !== this.#source) {
      this.#source = source;
      // Read from the clock, never counted down, so that a late timer cannot make it drift.
      this.#result = source.state ? { ...source, now: this.#watcher.now() } : source;
    }
    return this.#result!;
  };

  setPaused(isPaused: boolean): void {
    if (isPaused === this.#isPaused) return;
    this.#isPaused = isPaused;
    if (isPaused) this.#cancel?.();
    else this.#tell();
  }

  #tell = (): void => {
    this.#source = undefined;
    this.#wait();
    this.#onChange?.();
  };

  #wait(): void {
    this.#cancel?.();
    const { state, now = 0 } = this.getSnapshot();
    // A page that is shown again gets a new result from the watcher.
    if (!state || !this.#onChange || this.#isPaused || this.#watcher.isFrozen || isHidden()) return;
    const due = nextTick(state, now);
    if (due < Infinity) this.#cancel = setAlarm(due - this.#watcher.now(), this.#tell);
  }
}
