import { scaleQuote } from "../../state/plan.js";
import type { RefundCall, RefundReason } from "../../state/types.js";
import { refusalByFacts } from "../refusals.js";
import { type Chain, invoke } from "./chain.js";
import { reasonOf } from "./faults.js";
import { measure, type Measurement, transferOf, type TrialOrder } from "./measure.js";
import { scriptOf } from "./order.js";
import { movementsOf, type Payment, paymentOf } from "./payout.js";
import type { Finding } from "./read.js";
import { attempt, pushBytes, view } from "./script.js";
import { asHash, asList, isTrue } from "./stack.js";
import { amountOf, learnUnits } from "./units.js";

export interface Pass {
  order: TrialOrder;
  payment: Payment;
  /** The quantity that the contract's quote is for. */
  whole: bigint;
  /** No notification names the NEP-11 id that left. */
  isIdUnseen?: boolean;
}

export interface Refusal {
  reason: RefundReason;
  cause?: unknown;
}

/** The holder's return of `quantity`, or else of all that is held. */
export function orderOf(chain: Chain, { contract, id, abi, holder, facts }: Finding, quantity?: bigint): TrialOrder {
  const amount = `${quantity ?? facts.returnable?.value}`;
  const subject = abi.isNft ? { id } : { quantity: amount, namesBuyer: abi.namesBuyer };
  return { chainId: chain.id, account: holder!, contract, ...subject };
}

/** A return counts if it pays, takes the item in the quantity named, and takes nothing else. */
export function outcomeOf({ abi, facts }: Finding, order: TrialOrder, measurement: Measurement): Pass | Refusal {
  const movements = movementsOf(measurement, order.account);
  const payment = paymentOf(movements, order.contract, abi.paymentToken);
  if (!payment) return { reason: "seller-cannot-pay" };
  const losses = movements.filter(({ value }) => value < 0n);
  const takesOther = losses.some(({ contract, id }) => contract !== order.contract || id !== order.id);
  if (takesOther || measurement.taken !== BigInt(order.quantity ?? 1)) return { reason: "takes-other", cause: losses };
  const whole = facts.returnable?.value ?? 1n;
  return { order: { ...order, paymentToken: payment.token }, payment, whole, isIdUnseen: abi.isNft && !losses.length };
}

/** Dry-runs the holder's return on its own. With no quantity, of as much as the contract takes. */
export async function dryRunAsHolder(
  chain: Chain,
  finding: Finding,
  { quantity, height }: { quantity?: bigint; height?: number },
): Promise<Pass | Refusal> {
  const reason = refusalByFacts({ ...finding.facts, isHolder: !!finding.holder }, quantity);
  if (reason) return { reason };
  const order = orderOf(chain, finding, quantity);
  const outcome = (await dryRunAlone(chain, finding, order, height))!;
  if (quantity || !order.quantity || !("reason" in outcome) || outcome.reason !== "too-many") return outcome;

  // Part of the balance was not bought. Returning each power of two in turn, largest first, adds up to the rest.
  const powers = Array.from(BigInt(order.quantity).toString(2), (_, bit) => 1n << BigInt(bit)).reverse();
  const script = powers.map((power) => attempt(scriptOf(orderOf(chain, finding, power)))).join("");
  const { halted, stack } = await invoke(chain, script, order.account);
  const whole = halted && powers.reduce((sum, power, index) => (asList(stack[index]) ? sum : sum + power), 0n);
  if (!whole) return outcome;
  const part = (await dryRunAlone(chain, finding, orderOf(chain, finding, whole), height))!;
  return "reason" in part ? part : { ...part, whole };
}

/** Nothing if the order's transfer fails, which proves nothing about the return. */
export async function dryRunAlone(
  chain: Chain,
  finding: Finding,
  order: TrialOrder,
  height: number | undefined,
): Promise<Pass | Refusal | undefined> {
  const { contract, id, account, seller } = order;
  const run = (script: string): ReturnType<typeof invoke> =>
    seller ? invoke(chain, transferOf(order) + script, account, seller) : invoke(chain, script, account);

  const measured = await measure(chain, [order], height);
  if (typeof measured === "string") {
    const transfer = seller && (await run(""));
    if (transfer && !(transfer.halted && isTrue(transfer.stack[0]))) return undefined;
    const reason = reasonOf(measured);
    // The account does hold it, so the contract wants someone else, such as the first buyer.
    return { reason: reason === "not-owner" ? "not-eligible" : reason, cause: measured };
  }
  const outcome = measured[0] && outcomeOf(finding, order, measured[0]);
  if (!outcome || "reason" in outcome || !outcome.isIdUnseen) return outcome;
  // Apart, because older token libraries fail past catching on an id that is gone.
  const { halted, stack } = await run(scriptOf(order) + attempt(view(contract, "ownerOf", pushBytes(id!))));
  return halted && asHash(stack.at(-1)) === account ? { reason: "takes-other" } : outcome;
}

export async function amountsOf(
  chain: Chain,
  { abi, quote }: Finding,
  { order, payment, whole }: Pass,
): Promise<Pick<RefundCall, "payout" | "quoted">> {
  await learnUnits(chain, [payment.token]);
  // A contract that names no currency has just shown it.
  const listed = amountOf(chain, abi.paymentToken ?? payment.token, quote);
  return {
    payout: amountOf(chain, payment.token, payment.value) ?? null,
    quoted: listed && scaleQuote(listed, BigInt(order.quantity ?? 1), whole),
  };
}
