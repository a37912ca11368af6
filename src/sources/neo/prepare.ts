import { RefundError } from "../../state/error.js";
import { payoutWarnings } from "../../state/plan.js";
import type { RefundLine, RefundPlan } from "../../state/types.js";
import { mapAtMost } from "../pool.js";
import { assertSomeReadable, EscrowBudget, refusalByFacts } from "../refusals.js";
import { askOne } from "./ask.js";
import { AT_ONCE, type Chain, invoke } from "./chain.js";
import { amountsOf, dryRunAsHolder, type Pass, type Refusal } from "./dry-run.js";
import type { Hash } from "./identity.js";
import { scriptOf } from "./order.js";
import { type Finding, readItems } from "./read.js";
import { balanceOf, GAS, POLICY, type Script, view } from "./script.js";
import { asInteger } from "./stack.js";
import { amountOf, learnUnits } from "./units.js";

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
  const [{ findings }, [, perByte, feeFactor]] = await Promise.all([
    readItems(chain, items, account, height),
    askOne(chain, view(POLICY, "getFeePerByte"), view(POLICY, "getExecFeeFactor")),
    learnUnits(chain, [GAS]),
  ]);
  assertSomeReadable(findings);

  const outcomes = await mapAtMost(
    AT_ONCE,
    lines,
    async ({ quantity }, index): Promise<(Pass & { fee: bigint }) | Refusal> => {
      const finding = findings[index]!;
      if (finding instanceof RefundError) return { reason: "unreadable", cause: finding };
      const reason = refusalByFacts(finding.facts, quantity);
      const outcome = reason ? { reason } : await dryRunAsHolder(chain, finding, { quantity, height });
      if ("reason" in outcome) return outcome;
      // The measuring script costs more than the one that will be signed.
      const script = scriptOf(outcome.order);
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

    const { order, payment, fee } = outcome;
    const escrow = balanceOf(payment.token, order.contract);
    if (lines.length > 1 && !balances.has(escrow))
      balances.set(escrow, asInteger((await askOne(chain, escrow))[1]) ?? 0n);
    if (!budget.spend(escrow, balances.get(escrow) ?? 0n, payment.value)) {
      plan.refused.push({ line, reason: "seller-cannot-pay" });
      continue;
    }

    const call = {
      lines: [order.quantity ? { ...line, quantity: BigInt(order.quantity) } : line],
      ...(await amountsOf(chain, findings[index] as Finding, outcome)),
      fee: amountOf(chain, GAS, fee),
      payload: order,
    };
    plan.calls.push(call);
    plan.warnings.push(...payoutWarnings(call));
    if (call.payout && call.quoted && call.quoted.currency !== call.payout.currency)
      plan.warnings.push("pays-other-currency");
  }
  return { ...plan, warnings: [...new Set(plan.warnings)] };
}
