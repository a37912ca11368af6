import { scaleQuote } from "../../state/plan.js";
import type { RefundCall, RefundReason } from "../../state/types.js";
import { refusalByFacts } from "../refusals.js";
import { type Chain, type Execution, invoke, retryUntilHeight } from "./chain.js";
import { amountOf, readUnits } from "./contracts.js";
import { asHash, asInteger, asList, isTrue } from "./encoding.js";
import { movementsOf, type Payment, paymentOf, reasonOf } from "./execution.js";
import type { Hash } from "./identifiers.js";
import { type Invocation, scriptOf } from "./invocation.js";
import type { ItemReading } from "./read.js";
import {
  balanceOf,
  call,
  COUNT_NOTIFICATIONS,
  LEDGER,
  pushBytes,
  pushHash,
  pushInteger,
  PUSHNULL,
  type Script,
  tryCatch,
  view,
} from "./script.js";

/** A return to try. With `seller`, the item is first transferred from there to the invocation's account. */
export interface DryRunInvocation extends Invocation {
  seller?: Hash;
}

/** What one return did. */
interface Measurement extends Pick<Execution, "notifications"> {
  /** How far the account's balance of the item's token fell. */
  taken: bigint;
}

export interface Pass {
  invocation: DryRunInvocation;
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

const VALUES_PER_RETURN = 6;

/** The holder's return of `quantity`, or else of all that is held. */
export function invocationOf(
  chain: Chain,
  { contract, id, manifest, holder, facts }: ItemReading,
  quantity?: bigint,
): DryRunInvocation {
  const amount = `${quantity ?? facts.returnable?.value}`;
  const token = manifest.isNft ? { id } : { quantity: amount, namesBuyer: manifest.namesBuyer };
  return { chainId: chain.id, account: holder!, contract, ...token };
}

/** A return counts if it pays, takes the item in the quantity named, and takes nothing else. */
export function outcomeOf(
  { manifest, facts }: ItemReading,
  invocation: DryRunInvocation,
  measurement: Measurement,
): Pass | Refusal {
  const movements = movementsOf(measurement, invocation.account);
  const payment = paymentOf(movements, invocation.contract, manifest.paymentToken);
  if (!payment) return { reason: "seller-cannot-pay" };
  const losses = movements.filter(({ value }) => value < 0n);
  const takesOther = losses.some(({ contract, id }) => contract !== invocation.contract || id !== invocation.id);
  if (takesOther || measurement.taken !== BigInt(invocation.quantity ?? 1))
    return { reason: "takes-other", cause: losses };
  const whole = facts.returnable?.value ?? 1n;
  return {
    invocation: { ...invocation, paymentToken: payment.token },
    payment,
    whole,
    isIdUnseen: manifest.isNft && !losses.length,
  };
}

/** Dry-runs the holder's return on its own. With no quantity, of as much as the contract takes. */
export async function dryRunAsHolder(
  chain: Chain,
  reading: ItemReading,
  { quantity, height }: { quantity?: bigint; height?: number },
): Promise<Pass | Refusal> {
  const reason = refusalByFacts({ ...reading.facts, isHolder: !!reading.holder }, quantity);
  if (reason) return { reason };
  const invocation = invocationOf(chain, reading, quantity);
  const outcome = (await dryRunAlone(chain, reading, invocation, height))!;
  if (quantity || !invocation.quantity || !("reason" in outcome) || outcome.reason !== "too-many") return outcome;

  // Part of the balance was not bought. Returning each power of two in turn, largest first, adds up to the rest.
  const powers = Array.from(BigInt(invocation.quantity).toString(2), (_, bit) => 1n << BigInt(bit)).reverse();
  const script = powers.map((power) => tryCatch(scriptOf(invocationOf(chain, reading, power)))).join("");
  const { halted, stack } = await invoke(chain, script, invocation.account);
  const whole = halted && powers.reduce((sum, power, index) => (asList(stack[index]) ? sum : sum + power), 0n);
  if (!whole) return outcome;
  const part = (await dryRunAlone(chain, reading, invocationOf(chain, reading, whole), height))!;
  return "reason" in part ? part : { ...part, whole };
}

/** Nothing if the invocation's transfer fails, which proves nothing about the return. */
export async function dryRunAlone(
  chain: Chain,
  reading: ItemReading,
  invocation: DryRunInvocation,
  height: number | undefined,
): Promise<Pass | Refusal | undefined> {
  const { contract, id, account, seller } = invocation;
  const run = (script: string): ReturnType<typeof invoke> =>
    seller ? invoke(chain, transferOf(invocation) + script, account, seller) : invoke(chain, script, account);

  const measured = await measure(chain, [invocation], height);
  if (typeof measured === "string") {
    const transfer = seller && (await run(""));
    if (transfer && !(transfer.halted && isTrue(transfer.stack[0]))) return undefined;
    const reason = reasonOf(measured);
    // The account does hold it, so the contract wants someone else, such as the first buyer.
    return { reason: reason === "not-owner" ? "not-eligible" : reason, cause: measured };
  }
  const outcome = measured[0] && outcomeOf(reading, invocation, measured[0]);
  if (!outcome || "reason" in outcome || !outcome.isIdUnseen) return outcome;
  // Apart, because older token libraries fail past catching on an id that is gone.
  const { halted, stack } = await run(scriptOf(invocation) + tryCatch(view(contract, "ownerOf", pushBytes(id!))));
  return halted && asHash(stack.at(-1)) === account ? { reason: "takes-other" } : outcome;
}

export async function amountsOf(
  chain: Chain,
  { manifest, quote }: ItemReading,
  { invocation, payment, whole }: Pass,
): Promise<Pick<RefundCall, "payout" | "quoted">> {
  await readUnits(chain, [payment.token]);
  // A contract that names no currency has just shown it.
  const listed = amountOf(chain, manifest.paymentToken ?? payment.token, quote);
  return {
    payout: amountOf(chain, payment.token, payment.value) ?? null,
    quoted: listed && scaleQuote(listed, BigInt(invocation.quantity ?? 1), whole),
  };
}

/**
 * Runs the returns one after another in one script, at a block no older than `height`. Gives the fault's text if the
 * script fails. Of several, one that throws is left out; one alone is not caught, so that its text is heard.
 */
export async function measure(
  chain: Chain,
  invocations: readonly DryRunInvocation[],
  height: number | undefined,
  signers = invocations.flatMap(({ account, seller }) => (seller ? [account, seller] : account)),
): Promise<(Measurement | undefined)[] | string> {
  const guard = invocations.length > 1 ? tryCatch : (script: Script): Script => script;
  const script = invocations.map((invocation) => {
    const balance = tryCatch(balanceOf(invocation.contract, invocation.account));
    const transfer = invocation.seller ? guard(transferOf(invocation)) : PUSHNULL;
    return transfer + COUNT_NOTIFICATIONS + balance + guard(scriptOf(invocation)) + balance + COUNT_NOTIFICATIONS;
  });

  const { halted, exception, stack, notifications } = await retryUntilHeight(
    height,
    () => invoke(chain, view(LEDGER, "currentIndex") + script.join(""), ...new Set(signers)),
    (execution) => (execution.halted ? Number(asInteger(execution.stack[0])) : Infinity),
  );
  if (!halted) return exception ?? "";
  return invocations.map(({ seller }, index) => {
    const [moved, first, before, result, after, last] = stack.slice(1 + index * VALUES_PER_RETURN);
    if ((seller && !isTrue(moved)) || (invocations.length > 1 && asList(result))) return undefined;
    return {
      taken: (asInteger(before) ?? 0n) - (asInteger(after) ?? 0n),
      notifications: notifications.slice(Number(asInteger(first)), Number(asInteger(last))),
    };
  });
}

/** The seller's transfer of the item to the invocation's account. */
function transferOf({ contract, id, quantity, account, seller }: DryRunInvocation): Script {
  const to = pushHash(account);
  const moved = id === undefined ? [pushHash(seller!), to, pushInteger(BigInt(quantity!))] : [to, pushBytes(id)];
  return call(contract, "transfer", [...moved, PUSHNULL]);
}
