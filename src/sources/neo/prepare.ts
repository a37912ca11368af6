import { RefundError } from "../../state/error.js";
import { payoutWarnings } from "../../state/plan.js";
import type { RefundLine, RefundPlan } from "../../state/types.js";
import { mapAtMost } from "../pool.js";
import { assertSomeReadable, EscrowBudget, refusalByFacts } from "../refusals.js";
import { readViews } from "./call-views.js";
import { AT_ONCE, type Chain, invoke } from "./chain.js";
import { amountOf, readUnits } from "./contracts.js";
import { amountsOf, dryRunAsHolder, type Pass, type Refusal } from "./dry-run.js";
import { asInteger } from "./encoding.js";
import type { Hash } from "./identifiers.js";
import { scriptOf } from "./invocation.js";
import { type ItemReading, readItems } from "./read.js";
import { balanceOf, GAS, POLICY, type Script, view } from "./script.js";

// For an account with one key: a transaction's bytes apart from its script, and the price of checking its signature.
const ENVELOPE_BYTES = 158;
const SIGNATURE_PRICE = 32_784n;

/**
 * One signature for each line. In a shared transaction, an escrow that ran dry halfway could take the later tokens
 * and pay nothing; apart, each return is dry-run again just before it is signed.
 */
export async function prepare(
  chain: Chain,
  lines: readonly RefundLine[],
  { account, height }: { account: Hash; height?: number },
): Promise<RefundPlan> {
  const items = lines.map(({ item }) => item);
  const [{ readings }, [, perByte, feeFactor]] = await Promise.all([
    readItems(chain, items, account, height),
    readViews(chain, view(POLICY, "getFeePerByte"), view(POLICY, "getExecFeeFactor")),
    readUnits(chain, [GAS]),
  ]);
  assertSomeReadable(readings);

  const outcomes = await mapAtMost(
    AT_ONCE,
    lines,
    async ({ quantity }, index): Promise<(Pass & { fee: bigint }) | Refusal> => {
      const reading = readings[index]!;
      if (reading instanceof RefundError) return { reason: "unreadable", cause: reading };
      const reason = refusalByFacts(reading.facts, quantity);
      const outcome = reason ? { reason } : await dryRunAsHolder(chain, reading, { quantity, height });
      if ("reason" in outcome) return outcome;
      // The measuring script costs more than the one that will be signed.
      const script = scriptOf(outcome.invocation);
      const { gasconsumed } = await invoke(chain, script, account);
      const networkFee =
        BigInt(ENVELOPE_BYTES + script.length / 2) * asInteger(perByte)! + SIGNATURE_PRICE * asInteger(feeFactor)!;
      return { ...outcome, fee: BigInt(gasconsumed) + networkFee };
    },
  );

  const plan: RefundPlan = { calls: [], refused: [], warnings: [] };
  const budget = new EscrowBudget();
  const balances = new Map<Script, bigint>();
  for (const [index, line] of lines.entries()) {
    const outcome = outcomes[index]!;
    if ("reason" in outcome) {
      plan.refused.push({ line, ...outcome });
      continue;
    }

    const { invocation, payment, fee } = outcome;
    const escrow = balanceOf(payment.token, invocation.contract);
    if (lines.length > 1 && !balances.has(escrow))
      balances.set(escrow, asInteger((await readViews(chain, escrow))[1]) ?? 0n);
    if (!budget.spend(escrow, balances.get(escrow) ?? 0n, payment.value)) {
      plan.refused.push({ line, reason: "seller-cannot-pay" });
      continue;
    }

    const call = {
      lines: [invocation.quantity ? { ...line, quantity: BigInt(invocation.quantity) } : line],
      ...(await amountsOf(chain, readings[index] as ItemReading, outcome)),
      fee: amountOf(chain, GAS, fee),
      payload: invocation,
    };
    plan.calls.push(call);
    plan.warnings.push(...payoutWarnings(call));
    if (call.payout && call.quoted && call.quoted.currency !== call.payout.currency)
      plan.warnings.push("pays-other-currency");
  }
  return { ...plan, warnings: [...new Set(plan.warnings)] };
}
