import { payoutWarnings, scaleQuote } from "../../state/payout.js";
import type { RefundLine, RefundPlan } from "../../state/types.js";
import { mapAtMost } from "../pool.js";
import { askOne, orThrow } from "./ask.js";
import { AT_ONCE, type Chain } from "./chain.js";
import type { Hash } from "./identity.js";
import { scriptOf } from "./order.js";
import { examine } from "./read.js";
import { rehearse } from "./rehearse.js";
import { GAS, POLICY, view } from "./script.js";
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
  const items = lines.map(({ item }) => item);
  const [{ findings }, [, ...prices]] = await Promise.all([
    examine(chain, items, account),
    askOne(chain, view(POLICY, "getFeePerByte"), view(POLICY, "getExecFeeFactor")),
  ]);
  const [perByte, feeFactor] = prices.map(asInteger) as [bigint, bigint];

  const plans = await mapAtMost(AT_ONCE, [...lines.entries()], async ([index, line]): Promise<RefundPlan> => {
    const finding = orThrow(findings[index]!);
    const outcome = await rehearse(chain, finding, account, line.quantity);
    if ("reason" in outcome) return { calls: [], refused: [{ line, ...outcome }], warnings: [] };

    const { order, payment, systemFee, whole } = outcome;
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
      fee: amountOf(chain, GAS, systemFee + size * perByte + SIGNATURE_PRICE * feeFactor),
      payload: order,
    };
    const warnings = payoutWarnings(call);
    if (quote && call.payout && quotedIn !== payment.token) warnings.push("pays-less");
    return { calls: [call], refused: [], warnings };
  });
  return {
    calls: plans.flatMap(({ calls }) => calls),
    refused: plans.flatMap(({ refused }) => refused),
    warnings: [...new Set(plans.flatMap(({ warnings }) => warnings))],
  };
}
