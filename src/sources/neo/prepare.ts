import { payoutWarnings, scaleQuote } from "../../state/payout.js";
import type { RefundLine, RefundPlan } from "../../state/types.js";
import { mapAtMost } from "../pool.js";
import { askOne, orThrow } from "./ask.js";
import { AT_ONCE, type Chain } from "./chain.js";
import type { Hash } from "./identity.js";
import { scriptOf } from "./order.js";
import { examine, type Finding } from "./read.js";
import { dryRun } from "./dry-run.js";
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
export async function prepare(chain: Chain, lines: readonly RefundLine[], account: Hash): Promise<RefundPlan> {
  const [{ findings }, [, perByte, feeFactor]] = await Promise.all([
    examine(
      chain,
      lines.map(({ item }) => item),
      account,
    ),
    askOne(chain, view(POLICY, "getFeePerByte"), view(POLICY, "getExecFeeFactor")),
  ]);

  const outcomes = await mapAtMost(AT_ONCE, lines, (line, index) =>
    dryRun(chain, orThrow(findings[index]!), account, line.quantity),
  );

  const calls: RefundPlan["calls"] = [];
  const refused: RefundPlan["refused"] = [];
  const warnings: RefundPlan["warnings"] = [];
  // By escrow, what the lines so far leave in it. Below zero, the contract pays from elsewhere.
  const spare: Record<Script, bigint> = {};
  for (const [index, line] of lines.entries()) {
    const finding = findings[index] as Finding;
    const outcome = outcomes[index]!;
    if ("reason" in outcome) {
      refused.push({ line, ...outcome });
      continue;
    }

    const { order, payment, systemFee, whole } = outcome;
    // Each line passed against a full escrow, which may not cover them all.
    const escrow = balanceOf(payment.token, finding.contract);
    const left = spare[escrow];
    if (left !== undefined && left >= 0n && left < payment.value) {
      refused.push({ line, reason: "seller-cannot-pay" });
      continue;
    }
    if (lines[index + 1]) spare[escrow] = (left ?? asInteger((await askOne(chain, escrow))[1]) ?? 0n) - payment.value;

    await learnUnits(chain, [GAS, payment.token]);
    const quantity = line.quantity ?? whole;
    const size = BigInt(ENVELOPE_BYTES + scriptOf(order).length / 2);
    // A contract that names no currency has just shown it.
    const quotedIn = finding.abi.paymentToken ?? payment.token;
    const quote = amountOf(chain, quotedIn, finding.quote);
    const call = {
      lines: [order.quantity ? { ...line, quantity } : line],
      payout: amountOf(chain, payment.token, payment.value) ?? null,
      quoted: quote && scaleQuote(quote, quantity, whole),
      fee: amountOf(chain, GAS, systemFee + size * asInteger(perByte)! + SIGNATURE_PRICE * asInteger(feeFactor)!),
      payload: order,
    };
    calls.push(call);
    warnings.push(...payoutWarnings(call));
    if (quote && call.payout && quotedIn !== payment.token) warnings.push("pays-less");
  }
  return { calls, refused, warnings: [...new Set(warnings)] };
}
