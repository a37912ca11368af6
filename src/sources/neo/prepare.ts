import { payoutWarnings, scaleQuote } from "../../state/payout.js";
import type { RefundCall, RefundLine, RefundPlan, RefundWarning } from "../../state/types.js";
import { mapAtMost } from "../pool.js";
import { askOne, orThrow } from "./ask.js";
import { AT_ONCE, type Chain } from "./chain.js";
import type { Hash } from "./identity.js";
import { scriptOf } from "./order.js";
import { examine } from "./read.js";
import { rehearse } from "./rehearse.js";
import { balanceOf, GAS, POLICY, type Script, view } from "./script.js";
import { asInteger } from "./stack.js";
import { amountOf, learnUnits } from "./units.js";

type Outcome = RefundCall | RefundPlan["refused"][number];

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

  const owed: Record<Script, bigint> = {};
  const warnings: RefundWarning[] = [];
  const outcomes = await mapAtMost(AT_ONCE, lines, async (line, index): Promise<Outcome> => {
    const finding = orThrow(findings[index]!);
    const outcome = await rehearse(chain, finding, account, line.quantity);
    if ("reason" in outcome) return { line, ...outcome };

    const { order, payment, systemFee, whole } = outcome;
    // Each line passed against a full escrow, which may not cover them all. One that holds too little pays from elsewhere.
    const escrow = balanceOf(payment.token, finding.contract);
    const held = (lines[1] && asInteger((await askOne(chain, escrow))[1])) || 0n;
    const total = (owed[escrow] ?? 0n) + payment.value;
    if (held < total && held >= payment.value) return { line, reason: "seller-cannot-pay" };
    owed[escrow] = total;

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
    warnings.push(...payoutWarnings(call));
    if (quote && call.payout && quotedIn !== payment.token) warnings.push("pays-less");
    return call;
  });
  return {
    calls: outcomes.filter((outcome) => "payload" in outcome),
    refused: outcomes.filter((outcome) => "reason" in outcome),
    warnings: [...new Set(warnings)],
  };
}
