import { type RpcLog, type RpcTransactionReceipt, toHex } from "viem";
import { NATIVE } from "../rpc/address.js";
import type { Chain } from "../chain.js";
import { nativeCurrency } from "../read/currency.js";
import { wentBack } from "../dry-run/payload.js";
import { readMoment } from "../time/clock.js";
import { frozenAt } from "./past-blocks.js";
import { movementsIn, showsReturn, skippedIn } from "./movements.js";
import { operationOf } from "./operations.js";
import { paidInNative } from "./paid-in-native.js";
import { paidInToken } from "./paid-in-token.js";
import { reasonOf, replay } from "./reason.js";
import type { Mined, Ticket, Verdict } from "./ticket.js";

export interface OutcomeInput {
  chain: Chain;
  ticket: Ticket;
  mined: Mined;
  receipt: RpcTransactionReceipt;
  /** Turns a failed read that is not worth waiting for into `undefined`. */
  ifShown<Result>(answer: Promise<Result>): Promise<Result | undefined>;
}

/** A mined transaction is not yet a refund. */
export async function resolveOutcome(input: OutcomeInput): Promise<Verdict & { cause?: unknown }> {
  const { outcome } = input.mined;
  const [height, finding] = await Promise.all([
    heightOf(input),
    outcome === "ran"
      ? judgePayment(input)
      : outcome === "failed"
        ? judgeFailure(input)
        : { reason: "cancelled" as const },
  ]);
  const skipped = finding.reason ? [] : skippedIn(input.ticket, logsOf(input));
  return { height, ...finding, ...(skipped.length > 0 && { skipped }) };
}

/** A smart account's call shares its transaction with others. */
function logsOf({ ticket, mined, receipt }: OutcomeInput): RpcLog[] {
  return (mined.isDirect ? receipt : operationOf(ticket, receipt.logs)).logs;
}

/** A reading's height is the EVM's block number, which on Arbitrum is far below a receipt's. */
async function heightOf({ chain: { client }, mined: { block }, ifShown }: OutcomeInput): Promise<number> {
  const moment = (await ifShown(readMoment(client, toHex(block)))) ?? (await readMoment(client, "latest"));
  return Math.min(block, moment.number);
}

async function judgeFailure({
  chain,
  ticket,
  mined,
  ifShown,
}: OutcomeInput): Promise<Pick<Verdict, "reason"> & { cause?: unknown }> {
  const result = await ifShown(replay(chain.client, ticket, mined.block));
  // The contract would have taken it, so it ran out of gas, and whatever stands in its way today is not the reason.
  if (result?.ok) return { reason: "unknown" };
  const then = result ? { ...chain, client: frozenAt(chain.client, mined.block) } : chain;
  return { reason: (await ifShown(reasonOf(then, ticket, result))) ?? "unknown", cause: result?.cause };
}

async function judgePayment(input: OutcomeInput): Promise<Omit<Verdict, "height">> {
  const { chain, ticket, mined, receipt, ifShown } = input;
  const { client } = chain;
  const { account, payout, currency } = ticket;
  const logs = logsOf(input);

  // Where the dry run measured nothing, the currency was only a guess.
  const native = { ...nativeCurrency(chain), token: NATIVE };
  const currencies = currency && currency.token !== NATIVE ? [currency, ...(payout ? [] : [native])] : [native];
  let isNothing = payout !== "0";
  for (const { token, ...money } of currencies) {
    const value = await ifShown(
      token === NATIVE ? paidInNative(client, ticket, mined, receipt) : paidInToken(client, ticket, mined, token, logs),
    );
    if (value) return { paid: { ...money, value: String(value) } };
    isNothing &&= value === 0n;
  }
  if (movementsIn(logs).some(({ to, amount }) => to === account && amount)) return {};
  if (isNothing) return { reason: "not-paid" };

  // The payment cannot be seen, so it all rests on whether the item went back.
  if (showsReturn(ticket, logs) || (!payout && logs.length)) return {};
  const hasGone =
    (await ifShown(wentBack(client, ticket, receipt.blockNumber))) ?? (await wentBack(client, ticket, "latest"));
  return hasGone === false ? { reason: "not-paid" } : {};
}
