import type { Address, Hex } from "viem";
import { type Movement, movementsIn } from "../rpc/logs.js";
import { NATIVE } from "../rpc/values.js";
import { type ApprovalView, approvalViewOf } from "./approval.js";
import {
  type Attempt,
  callsOf,
  type Candidate,
  holdingViewOf,
  isToken,
  knownRouteOf,
  LOOK_AHEAD,
  payerOf,
  roleViews,
} from "./attempt.js";
import type { DryRunContext } from "./context.js";
import { balanceView, callOfView, type Readings, type Scenario, type Trace, type View } from "./probe.js";
import type { Revert } from "./reverts.js";

/** More to look at than the item and its expected currency. */
export interface ExtraViews {
  tokens?: readonly Address[];
  approvals?: readonly ApprovalView[];
  views?: readonly View[];
}

/** Scenarios to run, by whatever means, and how to read their traces. */
export interface MeasurementPlan {
  scenarios: Scenario[];
  read(traces: readonly (Trace | undefined)[]): Measurement | undefined;
}

/** What is read around each call of an attempt. */
interface Watched {
  /** The currencies, the expected one first. */
  tokens: Address[];
  /** For each line: its owner, or the account's balance of it. */
  holdings: (View | undefined)[];
  /** How many tokens of an ERC-721 collection the account has. */
  count?: View;
  /** What changes when an item that stays in the wallet is spent. */
  spent: View[];
  approvals: ApprovalView[];
}

/** What one currency did during an attempt. */
interface Flow {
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
  /** Something had reached it by the end of the `return` step. */
  paysAtOnce: boolean;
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

/** A view whose answer a return changes: a token's owner, or the account's balance. */
export interface HoldingCheck {
  to: Address;
  data: Hex;
  /** In decimal. */
  before: string;
  /** How far a balance falls, in decimal. Left out for an owner. */
  quantity?: string;
}

// Where the item stays in the wallet, these show that it is spent.
const SPENT_ROLES = ["used", "deadline", "paidIn"] as const;

/** Watches an attempt: the account's and the payer's balance in each currency, the item, its quote, and approvals. */
export function planMeasurement(
  run: DryRunContext,
  attempt: Attempt,
  extra: ExtraViews = {},
  looksAhead = true,
): MeasurementPlan {
  const { candidates, steps } = attempt;
  const first = candidates[0]!;
  const { account, seller, itemResults } = first;
  const { falling } = itemResults.contract.dialect!;
  const payer = payerOf(itemResults.contract);

  const watched = watchedFor(attempt, extra);
  const { tokens, holdings, count, spent, approvals } = watched;
  const all = [
    ...tokens.flatMap((token) => [balanceView(token, account), balanceView(token, payer)]),
    ...holdings,
    count,
    ...spent,
    ...approvals.map(({ view }) => view),
    ...candidates.flatMap((each) => (falling || each.quantity ? roleViews(each, "quote") : [])),
    ...roleViews(first, "claimAt"),
    ...(extra.views ?? []),
  ];
  const views = [...new Set(all)].filter((view) => !!view);
  const calls = callsOf(attempt, run.nextTimestamp, falling && looksAhead ? LOOK_AHEAD : 0);

  const actions = steps.map(({ action }) => action);
  const scenarios = [{ calls, views }];
  // The claim by itself shows what the account was owed already.
  if (actions.includes("return") && actions.includes("claim")) {
    scenarios.push({ calls: [calls[actions.indexOf("claim") + (seller ? 1 : 0)]!], views });
  }
  return {
    scenarios,
    read: (traces) => (traces.includes(undefined) ? undefined : measure(attempt, watched, traces[0]!, traces[1])),
  };
}

function watchedFor({ candidates, undo }: Attempt, extra: ExtraViews): Watched {
  const first = candidates[0]!;
  const { account, quote } = first;
  const { contract } = first.itemResults;
  const { address, kind, settings, dialect } = contract;

  const learnt = knownRouteOf(contract)?.token;
  const tokens = new Set([quote.currency ?? NATIVE, NATIVE, learnt ?? NATIVE, ...(extra.tokens ?? [])]);
  const staysInWallet = !!dialect!.item || kind === "sale";
  const spent = staysInWallet ? candidates.flatMap((each) => SPENT_ROLES.flatMap((role) => roleViews(each, role))) : [];
  return {
    // The token that is being returned moves too, and is no payment.
    tokens: [...tokens].filter((token) => token === quote.currency || ![address, settings.contract].includes(token)),
    holdings: candidates.map((candidate) => holdingViewOf(candidate)?.view),
    count: kind === "erc721" ? balanceView(address, account) : undefined,
    spent: [...new Set(spent)],
    approvals: [...(extra.approvals ?? []), ...(undo ? [approvalViewOf(first, payerOf(contract))] : [])],
  };
}

/** `claimAlone` is the trace of the attempt's claim without its return. */
function measure(attempt: Attempt, watched: Watched, trace: Trace, claimAlone?: Trace): Measurement {
  const { candidates, steps } = attempt;
  const { account, seller, quantity, itemResults } = candidates[0]!;
  const { holdings } = watched;
  const skipped = seller ? 1 : 0;
  const readings = trace.readings.slice(skipped);
  const end = trace.readings.at(-1)!;
  const start = readings[0] ?? end;
  const receipts = trace.receipts?.slice(skipped);
  const movements = movementsIn(receipts?.flatMap(({ logs }) => logs) ?? []);

  const flows = watched.tokens.map((token): Flow => {
    const [own, payers] = [balanceView(token, account), balanceView(token, payerOf(itemResults.contract))];
    const credited = claimAlone ? gainOf(own, claimAlone.readings[0]!, claimAlone.readings.at(-1)!) : 0n;
    const received = gainOf(own, start, end) - credited;
    return { token, received, credited, escrowed: start.get(payers)!, released: -gainOf(payers, start, end) };
  });
  // A token with ids, such as a receipt for the return, is no payment.
  const money = flows.filter(({ token }) => !movements.some((each) => each.token === token && each.id !== undefined));
  const goesElsewhere = ({ token, released, credited }: Flow): boolean =>
    receipts
      ? movements.some((each) => each.token === token && each.to !== account && each.amount)
      : released > credited;

  const givenUpBy = (then: Readings): HoldingCheck[] =>
    holdings.flatMap((view, index) => {
      const check = view && holdingCheckOf(view, start.get(view)!, candidates[index]!.quantity);
      return check && isGivenUp(check, then.get(view)!) ? check : [];
    });
  const taken = givenUpBy(end).length;
  const returned = readings[steps.findIndex(({ action }) => action === "return") + 1] ?? end;
  const spent = taken ? [] : watched.spent.filter((view) => gainOf(view, start, returned));
  const held = start.get(holdings[0]!) ?? 0n;

  return {
    revert: trace.revert,
    isUntransferred: !!seller && !(readings.length && (quantity ? held >= quantity : held === BigInt(account))),
    flows,
    paid: money.find(({ received }) => received > 0n),
    paysAtOnce: money.some(({ token }) => gainOf(balanceView(token, account), start, returned) > 0n),
    diverted: money.find(goesElsewhere)?.token,
    taken,
    takesOther: readsOtherLoss(candidates, watched, start, end, taken) || logsOtherLoss(candidates, movements),
    stakes: [...givenUpBy(returned), ...spent.map((view) => holdingCheckOf(view, start.get(view)!))],
    start,
    end,
    receipts,
  };
}

export function isGivenUp({ before, quantity }: HoldingCheck, value: bigint): boolean {
  return quantity === undefined ? value !== BigInt(before) : value <= BigInt(before) - BigInt(quantity);
}

export function holdingCheckOf(view: View, before: bigint, quantity?: bigint): HoldingCheck {
  return { ...callOfView(view), before: String(before), ...(quantity !== undefined && { quantity: String(quantity) }) };
}

function gainOf(view: View, start: Readings, end: Readings): bigint {
  return end.get(view)! - start.get(view)!;
}

/** Whether the views show the account left with less than the lines account for, or with a new approval. */
function readsOtherLoss(
  candidates: readonly Candidate[],
  { tokens, holdings, count, approvals }: Watched,
  start: Readings,
  end: Readings,
  taken: number,
): boolean {
  const { account, itemResults } = candidates[0]!;
  const { contract } = itemResults;
  const gain = (view: View): bigint => gainOf(view, start, end);
  // A membership's count may leave out a key that is voided.
  const takesMoreTokens = !!count && -gain(count) > (contract.dialect!.item ? candidates.length : taken);
  const takesOtherQuantity =
    isToken(contract) &&
    candidates.some(({ quantity }, index) => quantity && ![0n, -quantity].includes(gain(holdings[index]!)));
  const takesCoin = tokens.some((token) => token !== NATIVE && gain(balanceView(token, account)) < 0n);
  const leavesApproval = approvals.some(({ view, isAmount }) =>
    isAmount ? gain(view) > 0n : gain(view) && end.get(view),
  );
  return takesMoreTokens || takesOtherQuantity || takesCoin || leavesApproval;
}

/** Whether the logs show the account left with less of anything that is not one of the lines. */
function logsOtherLoss(candidates: readonly Candidate[], movements: readonly Movement[]): boolean {
  const { account } = candidates[0]!;
  const gains = new Map<string, bigint>();
  for (const { token, id, from, to, amount } of movements) {
    const key = `${token} ${id}`;
    gains.set(key, (gains.get(key) ?? 0n) + (to === account ? amount : 0n) - (from === account ? amount : 0n));
  }
  for (const { itemResults } of candidates) gains.delete(`${itemResults.contract.settings.contract} ${itemResults.id}`);
  return [...gains.values()].some((gain) => gain < 0n);
}
