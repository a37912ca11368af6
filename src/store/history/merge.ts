import { deriveOutcome } from "../../state/attempt.js";
import type { RefundChainReturn } from "../../state/history.js";
import { defined } from "../../state/plain-data.js";
import type { RefundSource } from "../../state/source.js";
import { NO_WINDOW } from "../../state/window.js";
import type { RefundReturn } from "../returns/types.js";
import type { RefundVerifiedReturn } from "./types.js";

// A device's clock and a chain's may differ by this much.
const CLOCK_SLACK = 3_600_000;

export function fromChain(found: RefundChainReturn): RefundVerifiedReturn {
  const { paid, explorerUrl, waiting, endedAt } = found;
  const step = waiting ? "waiting" : paid?.value === 0n ? "rejected" : "completed";
  const state = deriveOutcome({ step, reason: "not-paid", window: NO_WINDOW, paid, explorerUrl });
  return { ...found, startedAt: endedAt, state };
}

/** Each return once, newest first. The device knows names, the note and the sum agreed; the chain knows the rest. */
export function mergeReturns(
  source: RefundSource,
  onDevice: readonly RefundReturn[],
  onChain: readonly RefundChainReturn[],
): RefundReturn[] {
  const unmatched = new Set(new Map(onChain.map((found) => [found.id, found])).values());
  const keysOf = ({ lines }: Pick<RefundReturn, "lines">): string[] => lines.map(({ item }) => source.key(item));
  const byItem = new Map<string, RefundChainReturn[]>();
  for (const found of onDevice.length ? unmatched : []) {
    for (const key of keysOf(found)) if (!byItem.get(key)?.push(found)) byItem.set(key, [found]);
  }

  const take = (own: RefundReturn, isSame: (found: RefundChainReturn) => boolean): RefundChainReturn | undefined =>
    keysOf(own)
      .flatMap((key) => byItem.get(key) ?? [])
      .find((found) => isSame(found) && unmatched.delete(found));
  const named = onDevice.map((own) => {
    const hashes = [own.transaction, ...(own.transactions ?? [])].map((hash) => hash?.toLowerCase());
    return take(own, ({ transaction }) => hashes.includes(transaction.toLowerCase()));
  });

  const merged = onDevice.map((own, place): RefundReturn => {
    // The device may know it by a Safe's own hash, or by none yet.
    const twin = named[place] ?? (own.state.status === "rejected" ? undefined : take(own, (found) => fits(own, found)));
    if (!twin) return own;
    const known = fromChain(twin);
    const hasEnded = own.state.status !== "pending" || own.state.step === "completed";
    const learntPayment = hasEnded && !own.paid && !!twin.paid?.value;
    const learntFee = twin.fee && (!own.fee || (own.feeEstimated && !own.transactions));
    return defined({
      ...known,
      ...defined(own),
      ...(learntPayment && { state: known.state }),
      ...(learntFee && { fee: twin.fee, feeEstimated: undefined }),
      final: own.final || twin.final,
    });
  });
  const timeOf = ({ endedAt, startedAt }: RefundReturn): number => endedAt ?? startedAt;
  return [...merged, ...[...unmatched].map(fromChain)].sort((a, b) => timeOf(b) - timeOf(a));
}

function fits(own: RefundReturn, { lines, endedAt }: RefundChainReturn): boolean {
  const isTimely = endedAt >= own.startedAt - CLOCK_SLACK && endedAt <= (own.endedAt ?? Infinity) + CLOCK_SLACK;
  return isTimely && lines.length === own.lines.length && lines[0]!.quantity === own.lines[0]!.quantity;
}
