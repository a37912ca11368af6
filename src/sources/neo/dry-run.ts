import type { RefundReason } from "../../state/types.js";
import { type Chain, invoke } from "./chain.js";
import { reasonOf } from "./faults.js";
import type { Hash } from "./identity.js";
import { type Order, scriptOf } from "./order.js";
import { type Payment, paymentOf } from "./payout.js";
import type { Finding } from "./read.js";
import { attempt } from "./script.js";
import { asList } from "./stack.js";

export interface Pass {
  order: Order;
  payment: Payment;
  systemFee: bigint;
  /** The quantity that the contract's quote is for. */
  whole: bigint;
}

export interface Refusal {
  reason: RefundReason;
  cause?: unknown;
}

/** Dry-runs the return of one item, signed by the account. With no quantity, of as much as the contract takes. */
export async function dryRun(
  chain: Chain,
  finding: Finding,
  account: Hash,
  quantity?: bigint,
): Promise<Pass | Refusal> {
  const { contract, id, abi, holder, facts } = finding;
  const held = facts.returnable?.value ?? 1n;
  if (facts.used) return { reason: "already-used" };
  if (holder !== account) return { reason: "not-owner" };
  if (facts.window?.status !== "open") return { reason: facts.window?.deadline ? "expired" : "not-eligible" };
  if (quantity && quantity > held) return { reason: "too-many" };

  const orderFor = (amount: bigint): Order => ({
    chainId: chain.id,
    account,
    contract,
    ...(abi.isNft ? { id } : { quantity: `${amount}`, namesBuyer: abi.namesBuyer }),
  });
  const run = async (whole: bigint): Promise<Pass | Refusal> => {
    const order = orderFor(quantity ?? whole);
    const execution = await invoke(chain, scriptOf(order), account);
    if (!execution.halted) {
      const reason = reasonOf(execution.exception);
      // The account does hold it, so the contract wants someone else, such as the first buyer.
      return { reason: reason === "not-owner" ? "not-eligible" : reason, cause: execution.exception };
    }
    const payment = paymentOf(execution, account, contract, abi.paymentToken);
    if (!payment) return { reason: "seller-cannot-pay" };
    return {
      order: { ...order, paymentToken: payment.token },
      payment,
      systemFee: BigInt(execution.gasconsumed),
      whole,
    };
  };

  const outcome = await run(held);
  if (quantity || !("reason" in outcome) || outcome.reason !== "too-many") return outcome;
  // Part of the balance was not bought. Returning each power of two in turn, largest first, adds up to the rest.
  const powers = Array.from(held.toString(2), (_, bit) => 1n << BigInt(bit)).reverse();
  const script = powers.map((power) => attempt(scriptOf(orderFor(power)))).join("");
  const { halted, stack } = await invoke(chain, script, account);
  const most = halted && powers.reduce((sum, power, index) => (asList(stack[index]) ? sum : sum + power), 0n);
  return most ? run(most) : outcome;
}
