import { useEffect, useState } from "react";
import { type RefundError, toRefundError } from "../state/error.js";
import type { RefundPlan } from "../state/types.js";
import { isHidden, onWake, schedule } from "../store/scheduler.js";
import { useLatest } from "./react-utils.js";

// A fee or a payout can move with no change in the item's facts.
const RENEW_EVERY = 30_000;
const STALE_AFTER = 2 * RENEW_EVERY;

export interface PreviewRequest {
  /** Names all that the plan rests on: an answer to another question is never shown. Left out: nothing is asked. */
  question: string | undefined;
  /** The contracts' quotes. A change withdraws the plan, unless it allows for a falling refund. */
  quotes: string;
  /** Milliseconds to wait before asking, as while the buyer types. */
  delay: number;
  ask(): Promise<RefundPlan>;
  onPlan(plan: RefundPlan): void;
}

export interface Preview {
  plan?: RefundPlan;
  error?: RefundError;
  /** The plan has outlived its renewal, as on a device that slept. */
  isStale(): boolean;
}

interface Answer extends Pick<Preview, "plan" | "error">, Pick<PreviewRequest, "question" | "quotes"> {
  /** By the device's date, which unlike its timers runs on during sleep. */
  at: number;
}

/** Keeps a plan current for as long as it is asked for. */
export function usePreview(request: PreviewRequest): Preview {
  const { question, quotes } = request;
  const [answer, setAnswer] = useState<Answer>();
  if (answer && answer.question !== question) setAnswer(undefined);
  const latest = useLatest(request);

  useEffect(() => {
    if (question === undefined) return;
    let turn = 0;
    let cancel: (() => void) | undefined;
    let cancelExpiry: (() => void) | undefined;
    const dropIfStale = (): void => setAnswer((old) => (old && isStale(old) ? undefined : old));

    async function ask(): Promise<void> {
      cancel?.();
      dropIfStale();
      const own = ++turn;
      const outcome: Pick<Preview, "plan" | "error"> = await latest.current.ask().then(
        (plan) => ({ plan }),
        (cause: unknown) => ({ error: toRefundError(cause) }),
      );
      if (own !== turn) return;
      if (outcome.plan) latest.current.onPlan(outcome.plan);
      setAnswer({ ...outcome, question, quotes, at: Date.now() });
      if (outcome.error && outcome.error.code !== "unreachable") return;
      cancel = schedule(RENEW_EVERY, () => isHidden() || ask());
      cancelExpiry?.();
      cancelExpiry = schedule(STALE_AFTER, dropIfStale);
    }

    const { delay } = latest.current;
    if (delay) cancel = schedule(delay, ask);
    else void ask();
    const stopWaking = onWake(ask);
    return () => {
      turn++;
      cancel?.();
      cancelExpiry?.();
      stopWaking();
    };
  }, [question, quotes, latest]);

  const holds = answer?.quotes === quotes || answer?.plan?.calls.some(({ atLeast }) => atLeast);
  const current = holds && answer?.question === question ? answer : undefined;
  return { plan: current?.plan, error: current?.error, isStale: () => !!current && isStale(current) };
}

function isStale({ at }: Answer): boolean {
  return Date.now() - at >= STALE_AFTER;
}
