import { RefundError } from "../state/error.js";
import type { RefundFacts } from "../state/source.js";
import type { RefundReason } from "../state/types.js";

/**
 * Why the facts alone rule a return out. Asked before any dry run, because the texts of reverts mislead.
 * `most` is the largest quantity that can go back, or `null` where no view says.
 */
export function refusalByFacts(
  { used, isHolder, window, returnable }: RefundFacts,
  quantity?: bigint,
  most: bigint | null = returnable?.value ?? 1n,
): RefundReason | undefined {
  if (used) return "already-used";
  if (!isHolder) return "not-owner";
  if (window?.status === "none") return "not-eligible";
  if (window?.status === "closed") return "expired";
  if (window?.opens !== undefined) return "not-open-yet";
  return most !== null && (quantity ?? most) > most ? "too-many" : undefined;
}

/** One unreadable item is refused alone. Throws if every item is, or if the node is down, which says nothing of any. */
export function assertSomeReadable(findings: readonly unknown[]): void {
  const errors = findings.filter((finding) => finding instanceof RefundError);
  const fatal = errors.length === findings.length ? errors[0] : errors.find(({ code }) => code === "unreachable");
  if (fatal) throw fatal;
}

/** Each line of a plan is dry-run against a full escrow, which may not cover them all. */
export class EscrowBudget {
  readonly #spent = new Map<string, bigint>();

  /** Sets `cost` aside if what the earlier lines leave of `balance` covers it. `escrow` names a payer and a currency. */
  spend(escrow: string, balance: bigint, cost: bigint): boolean {
    // Its dry run was paid more than the escrow holds, so the money comes from elsewhere.
    if (cost > balance) return true;
    const total = (this.#spent.get(escrow) ?? 0n) + cost;
    if (total <= balance) this.#spent.set(escrow, total);
    return total <= balance;
  }
}
