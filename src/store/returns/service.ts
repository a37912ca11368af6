import type { RefundPlan, RefundState } from "../../state/types.js";
import type { Cache } from "../cache.js";
import { dryRunsOf } from "../dry-runs.js";
import type { RefundStore } from "../types.js";
import type { ReturnRecords } from "./records.js";
import { preview } from "./preview.js";
import { hasFallen } from "./prompt.js";
import { isInFlight, linesOf } from "./record.js";
import { Recorder } from "./recorder.js";
import { requestReturn } from "./request.js";
import { Tracker } from "./tracker.js";

/** Makes returns and follows them. A visitor who only looks at badges never loads it. */
export interface ReturnService extends Pick<RefundStore, "preview" | "requestReturn" | "retry"> {
  /** Checks now on all that the present account has unsettled. */
  resume(): void;
  stop(): void;
}

export function createReturnService(cache: Cache, records: ReturnRecords): ReturnService {
  const { session } = cache;
  const recorder = new Recorder(session, records, cache);
  const tracker = new Tracker(session, records, recorder);
  // A plan is good for one return: on a fast chain, the second click of two can come after the first has completed.
  const fulfilled = new WeakMap<RefundPlan, RefundState[]>();
  const waiting = new Set<() => void>();

  // For a watcher that is asked to `check` with no hook of ours.
  dryRunsOf(cache);
  records.subscribe((record, before) => {
    if (record.account === session.account && before?.ticket === undefined) tracker.follow(record.id);
    for (const look of waiting) look();
  });

  const settled = (id: string): Promise<void> =>
    new Promise((resolve) => {
      const look = (): void => {
        if (session.running && isInFlight(records.get(id))) return;
        waiting.delete(look);
        resolve();
      };
      waiting.add(look);
      look();
    });

  const returnService: ReturnService = {
    preview: (lines) => preview(cache, lines),
    async requestReturn(plan, options = {}) {
      const parts = { session, cache, records, recorder, tracker, settled };
      const endings = fulfilled.get(plan) ?? (await requestReturn(parts, plan, options));
      const completed = endings.filter((state) => state.status === "pending" && state.step === "completed");
      if (completed.length && completed.length >= endings.length - plan.refused.length) fulfilled.set(plan, endings);
      return endings;
    },
    async retry(item) {
      const record = records.latest(cache.keyOf(item));
      if (record?.step !== "rejected" || record.lines.length > 1) return null;
      const plan = await returnService.preview(linesOf(record));
      if (!plan.calls.length || plan.warnings.length || hasFallen(record, plan)) return null;
      return (await returnService.requestReturn(plan))[0]!;
    },
    resume: () => tracker.resume(),
    stop() {
      tracker.stop();
      for (const look of waiting) look();
    },
  };
  return returnService;
}
