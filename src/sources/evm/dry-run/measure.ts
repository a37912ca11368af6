import type { Address } from "viem";
import { NATIVE } from "../rpc/address.js";
import { type ApprovalView, approvalViewOf } from "./approval.js";
import { type Attempt, callsOf, LOOK_AHEAD } from "./attempt.js";
import { type Candidate, holdingViewOf, isToken, payerOf, roleViews } from "./candidate.js";
import type { DryRunContext } from "./context.js";
import { memoryOf } from "./memory.js";
import { type Movement, movementsIn } from "./movements.js";
import { type HoldingCheck, isGivenUp } from "./payload.js";
import type { Revert } from "./reverts.js";
import { balanceView, callOfView, type Readings, type Scenario, type Trace, type View } from "./scenario.js";

/** What one currency did during an attempt. */
export interface Flow {
  token: Address;
  /** What the account gains by this return, and what its claim would have brought without it. */
  received: bigint;
  credited: bigint;
  /** What the payer held beforehand, and how much of it left. */
  escrowed: bigint;
  released: bigint;
}

export interface Measurement {
  /** Why a step failed. Nothing else but `flows[].escrowed` then means anything. */
  revert?: Revert;
  /** The trial transfer did not bring the item, so nothing was shown. */
  isUntransferred: boolean;
  /** The expected currency first, then the chain's own. */
  flows: Flow[];
  /** The first that reached the account. */
  paid?: Flow;
  /** A currency that was sent to some other address. */
  diverted?: Address;
  /** How many of the lines left the account in full. */
  taken: number;
  /** Something else left it, or an approval stayed behind. */
  takesOther: boolean;
  /** The views that show the `return` step to have happened. */
  stakes: HoldingCheck[];
  /** Before the account's first step, and after its last. */
  start: Readings;
  end: Readings;
  receipts?: Trace["receipts"];
}

/** More to look at than the item and its expected currency. */
export interface Leads {
  tokens?: readonly Address[];
  approvals?: readonly ApprovalView[];
  views?: readonly View[];
}

/** Scenarios to run, by whatever means, and how to read their traces. */
export interface Meter {
  scenarios: Scenario[];
  read(traces: readonly (Trace | undefined)[]): Measurement | undefined;
}

// Where the item stays in the wallet, these show that it is spent.
const SPENT_ROLES = ["used", "deadline", "paidIn"] as const;

/** Watches an attempt: the account's and the payer's balance in each currency, the item, and approvals. */
export function meterFor(run: DryRunContext, attempt: Attempt, leads: Leads = {}, looksAhead = true): Meter {
  const { candidates, steps } = attempt;
  const first = candidates[0]!;
  const { account, seller, quote } = first;
  const { contract } = first.itemResults;
  const { settings, dialect } = contract;
  const payer = payerOf(contract);

  const learnt = memoryOf(run.chain).contracts.get(settings.contract)?.token;
  const tokens = [...new Set([quote.currency ?? NATIVE, NATIVE, learnt ?? NATIVE, ...(leads.tokens ?? [])])].filter(
    (token) => token === quote.currency || !isItem(first, token),
  );
  const holdings = candidates.map((candidate) => holdingViewOf(candidate)?.view);
  const count = contract.kind === "erc721" ? balanceView(contract.address, account) : undefined;
  const staysInWallet = !!dialect!.item || contract.kind === "sale";
  const spent = staysInWallet ? candidates.flatMap((each) => SPENT_ROLES.flatMap((role) => roleViews(each, role))) : [];
  const approvals = [...(leads.approvals ?? [])];
  if (attempt.undo) approvals.push(approvalViewOf(first, payer));

  const watched = [
    ...tokens.flatMap((token) => [balanceView(token, account), balanceView(token, payer)]),
    ...[...holdings, count, ...spent, ...approvals.map(({ view }) => view), ...(leads.views ?? [])],
    ...candidates.flatMap((each) => (dialect!.falling || each.quantity ? roleViews(each, "quote") : [])),
    ...roleViews(first, "claimAt"),
  ];
  const views = [...new Set(watched)].filter((view) => !!view);
  const calls = callsOf(attempt, run.nextTimestamp, dialect!.falling && looksAhead ? LOOK_AHEAD : 0);
  const offset = seller ? 1 : 0;
  const [returnAt, claimAt] = ["return", "claim"].map((action) => steps.findIndex((step) => step.action === action));
  // The claim by itself shows what the account was owed already.
  const control = returnAt! >= 0 && claimAt! >= 0 ? [{ calls: [calls[offset + claimAt!]!], views }] : [];

  function read([trace, alone]: readonly (Trace | undefined)[]): Measurement | undefined {
    if (!trace || (control.length && !alone)) return undefined;
    const { readings, revert } = trace;
    const end = readings.at(-1)!;
    const start = readings[offset] ?? end;
    const gain = (view: View, from = start, to = end): bigint => to.get(view)! - from.get(view)!;
    const receipts = trace.receipts?.slice(offset);
    const movements = movementsIn(receipts?.flatMap(({ logs }) => logs) ?? []);

    const flows = tokens.map((token): Flow => {
      const [own, payers] = [balanceView(token, account), balanceView(token, payer)];
      const credited = alone ? gain(own, alone.readings[0], alone.readings.at(-1)) : 0n;
      return { token, received: gain(own) - credited, credited, escrowed: start.get(payers)!, released: -gain(payers) };
    });
    // A token with ids, such as a receipt for the return, is no payment.
    const money = flows.filter(({ token }) => !movements.some((each) => each.token === token && each.id !== undefined));
    const sentElsewhere = ({ token, released, credited }: Flow): boolean =>
      receipts
        ? movements.some((each) => each.token === token && each.to !== account && each.amount)
        : released > credited;

    const stakeOf = (view: View, quantity?: bigint): HoldingCheck => holdingCheckOf(view, start.get(view)!, quantity);
    const hasLeft = (index: number, at: Readings): boolean =>
      !!holdings[index] && isGivenUp(stakeOf(holdings[index], candidates[index]!.quantity), at.get(holdings[index])!);
    const taken = candidates.filter((_, index) => hasLeft(index, end)).length;
    const returned = readings[offset + returnAt! + 1] ?? end;
    const stakes = [
      ...candidates.flatMap(({ quantity }, index) =>
        hasLeft(index, returned) ? stakeOf(holdings[index]!, quantity) : [],
      ),
      ...[...new Set(spent)].filter((view) => !taken && gain(view, start, returned)).map((view) => stakeOf(view)),
    ];

    const takesOther =
      // A lock counts only the keys that are still valid.
      (!!count && -gain(count) > (dialect!.item ? candidates.length : taken)) ||
      (isToken(contract) &&
        candidates.some(({ quantity }, index) => quantity && ![0n, -quantity].includes(gain(holdings[index]!)))) ||
      tokens.some((token) => gain(balanceView(token, account)) < 0n) ||
      losesUnnamed(candidates, movements) ||
      approvals.some(({ view, isAmount }) => (isAmount ? gain(view) > 0n : gain(view) && end.get(view)));
    const holds = ({ quantity }: Candidate, held = 0n): boolean =>
      quantity ? held >= quantity : held === BigInt(account);

    return {
      revert,
      isUntransferred: !!seller && (readings.length === 1 || !holds(first, start.get(holdings[0]!))),
      flows,
      paid: money.find(({ received }) => received > 0n),
      diverted: money.find(sentElsewhere)?.token,
      ...{ taken, takesOther, stakes, start, end, receipts },
    };
  }

  return { scenarios: [{ calls, views }, ...control], read };
}

export function holdingCheckOf(view: View, before: bigint, quantity?: bigint): HoldingCheck {
  return { ...callOfView(view), before: String(before), ...(quantity !== undefined && { quantity: String(quantity) }) };
}

/** The token that is being returned moves too, and is no payment. */
function isItem({ itemResults: { contract } }: Candidate, token: Address): boolean {
  return token === contract.address || token === contract.settings.contract;
}

/** Whether the logs show the account left with less of anything that is not one of the lines. */
function losesUnnamed(candidates: readonly Candidate[], movements: readonly Movement[]): boolean {
  const { account } = candidates[0]!;
  const gains = new Map<string, bigint>();
  for (const { token, id, from, to, amount } of movements) {
    const key = `${token} ${id}`;
    gains.set(key, (gains.get(key) ?? 0n) + (to === account ? amount : 0n) - (from === account ? amount : 0n));
  }
  for (const { itemResults } of candidates) gains.delete(`${itemResults.contract.settings.contract} ${itemResults.id}`);
  return [...gains.values()].some((gain) => gain < 0n);
}
