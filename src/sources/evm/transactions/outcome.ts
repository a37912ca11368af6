// A mined transaction is not yet a refund.

import { type Address, type RpcLog, type RpcTransactionReceipt, toHex } from "viem";
import { sharedReasonOf } from "../../../state/plan.js";
import type { RefundReason } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import type { Step } from "../dry-run/attempt.js";
import { stepsOf } from "../dry-run/payload.js";
import { prepare } from "../dry-run/prepare.js";
import { isSilent, meaningOf, type Revert } from "../dry-run/reverts.js";
import { Memory } from "../memory.js";
import { nativeCurrency } from "../read/currency.js";
import { readCurrency } from "../read/read-currency.js";
import { call, type CallResult, lower } from "../rpc/call.js";
import { movementsIn } from "../rpc/logs.js";
import type { EvmClient } from "../rpc/request.js";
import { NATIVE } from "../rpc/values.js";
import { readMoment } from "../time/clock.js";
import { frozenAt, hasWorked } from "./blocks.js";
import { feeOf, measurePayment } from "./payment.js";
import { operationOf, showsStep, skippedIn, tookOthers } from "./receipt-logs.js";
import { mainStepOf, type Mined, type Ticket, type Verdict } from "./ticket.js";

export interface OutcomeInput {
  chain: Chain;
  ticket: Ticket;
  mined: Mined;
  receipt: RpcTransactionReceipt;
  /** Turns a failed read that is not worth waiting for into `undefined`. */
  ifShown<Result>(answer: Promise<Result>): Promise<Result | undefined>;
}

type Finding = Omit<Verdict, "height"> & { cause?: unknown };

export async function resolveOutcome(input: OutcomeInput): Promise<Verdict & Finding> {
  const resolve = { ran: resolveSuccess, failed: resolveFailure, replaced: () => ({ reason: "cancelled" as const }) };
  const [when, finding] = await Promise.all([whenMined(input), resolve[input.mined.outcome](input)]);
  return { ...when, fee: accountsFeeOf(input)?.toString(), ...finding };
}

/** A reading's height is the EVM's block number, which on Arbitrum is far below a receipt's. */
async function whenMined({
  chain: { client },
  mined: { block },
  ifShown,
}: OutcomeInput): Promise<Pick<Verdict, "height" | "at">> {
  const then = await ifShown(readMoment(client, toHex(block)));
  const moment = then ?? (await readMoment(client, "latest"));
  return { height: Math.min(block, moment.number), at: then && then.timestamp * 1000 };
}

function accountsFeeOf({ ticket, mined, receipt }: OutcomeInput): bigint | undefined {
  if (lower(receipt.from) === ticket.account) return feeOf(receipt);
  return operationOf(ticket, mainStepOf(ticket, mined.steps), receipt.logs).fee;
}

async function resolveSuccess(input: OutcomeInput): Promise<Finding> {
  const { chain, ticket, mined, receipt, ifShown } = input;
  const steps = stepsOf(ticket);
  const step = mainStepOf(ticket, mined.steps);
  // A smart account's call shares its transaction with others.
  const { logs } = mined.isDirect ? receipt : operationOf(ticket, step, receipt.logs);
  if (step.action === "return" && mined.isDirect && tookOthers(ticket, logs)) return { reason: "takes-other" };

  const isClaimToCome = steps.some(({ action }) => action === "claim");
  const pays = step.action === (isClaimToCome ? "claim" : "return");
  const finding = (pays && (await resolvePayment(input, step, logs))) || (await resolveUnseen(input, step, logs));
  if (finding.reason) return finding;

  // A revoke that went out with the others has its own proof.
  let made = steps.findIndex(({ action, data }) => action === step.action && data === step.data) + 1;
  while (made < (mined.steps ?? 1)) {
    const hasWorkedToo = await ifShown(hasWorked(chain.client, ticket, steps[made]!, receipt.blockNumber));
    if (!(hasWorkedToo ?? !mined.isDirect)) break;
    made++;
  }
  const skipped = skippedIn(ticket, logs);
  return { ...finding, made, ...(skipped.length > 0 && { skipped }) };
}

/** Nothing, if the node shows neither a payment nor that there was none. */
async function resolvePayment(input: OutcomeInput, step: Step, logs: RpcLog[]): Promise<Finding | undefined> {
  const { chain, ticket, mined, receipt, ifShown } = input;
  const { account, payout, currency } = ticket;
  const credited = BigInt(ticket.credited ?? 0);
  const paying = { ...step, account, payout: payout && String(BigInt(payout) + credited) };

  // Where the dry run measured nothing, the currency was only a guess.
  const native = { ...nativeCurrency(chain), token: NATIVE };
  const currencies = currency && currency.token !== NATIVE ? [currency, ...(payout ? [] : [native])] : [native];
  const measure = (token: Address): Promise<bigint | undefined> =>
    ifShown(measurePayment(chain.client, paying, mined, receipt, token, logs));
  let isNothing = payout !== "0";
  for (const { token, ...money } of currencies) {
    const value = await measure(token);
    // A credit from before is no part of this refund, unless it has been collected since.
    const own = value && String(value) !== payout ? value - credited : value;
    if (value) return own! > 0n ? { paid: { ...money, value: String(own) } } : {};
    isNothing &&= value === 0n;
  }

  // It may have paid in another coin than was agreed. A token with an id, such as a voucher, is no money.
  const other = movementsIn(logs).find(({ to, amount, id }) => to === account && amount && id === undefined)?.token;
  if (!other) return isNothing ? { reason: "not-paid" } : undefined;
  if (!isNothing) return {};
  const [money, value] = await Promise.all([ifShown(readCurrency(chain, other)), measure(other)]);
  return money && value ? { paid: { ...money, value: String(value) } } : {};
}

/** With no payment to go by, it all rests on whether the step did its work: above all, whether the item went back. */
async function resolveUnseen(
  { chain, ticket, receipt, ifShown }: OutcomeInput,
  step: Step,
  logs: RpcLog[],
): Promise<Finding> {
  const isReturn = step.action === "return";
  // A revoke must leave just what was there before, which only its view shows.
  if (step.action !== "revoke" && showsStep(ticket, step, logs)) return {};
  if (isReturn && !ticket.payout && logs.length) return {};
  const { client } = chain;
  const isMade =
    (await ifShown(hasWorked(client, ticket, step, receipt.blockNumber))) ??
    (await hasWorked(client, ticket, step, "latest"));
  return isMade === false ? { reason: isReturn ? "not-paid" : "unknown" } : {};
}

async function resolveFailure({ chain, ticket, mined, ifShown }: OutcomeInput): Promise<Finding> {
  const result = await ifShown(replay(chain.client, ticket, mined.block));
  // The contract would have taken it, so it ran out of gas, and whatever stands in its way today is not the reason.
  if (result?.ok && (mined.steps ?? 1) === 1) return { reason: "unknown" };
  const revert = result?.ok ? undefined : result;
  const then = result ? { ...chain, client: frozenAt(chain.client, mined.block), memory: new Memory() } : chain;
  return { reason: (await ifShown(explainFailure(then, ticket, revert))) ?? "unknown", cause: revert?.cause };
}

/** The first step again, on the state that its block left. */
export function replay(client: EvmClient, ticket: Ticket, block: number): Promise<CallResult> {
  const { to, data } = stepsOf(ticket)[0]!;
  return call(client, { from: ticket.account, to, data }, toHex(block));
}

/** Why a call failed. A receipt does not say, and a revert's text can mislead, so the lines are dry-run again. */
export async function explainFailure(chain: Chain, ticket: Ticket, revert?: Revert): Promise<RefundReason> {
  const { action, to } = mainStepOf(ticket);
  if (action === "revoke") return "unknown";
  const lines = ticket.lines.map(({ quantity, ...item }) => ({
    item: { ...item, chainId: chain.id },
    quantity: quantity === undefined ? undefined : BigInt(quantity),
  }));
  const context = { account: ticket.account, after: ticket.done?.length ? JSON.stringify(ticket) : undefined };
  const plan = await prepare(() => chain, lines, context);
  if (plan.refused.length) return sharedReasonOf(plan) ?? "unknown";

  // The obstacle has gone since, or the node has not yet seen it.
  if (!revert || isSilent(revert) || lines.length > 1) return "unknown";
  const meaning = meaningOf(revert, to, chain.settings.get(ticket.lines[0]!.contract)?.errors);
  return meaning === "payment-failed" ? "seller-cannot-pay" : meaning;
}
