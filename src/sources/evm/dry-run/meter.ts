import type { Address } from "viem";
import { NATIVE } from "../rpc/address.js";
import { type ApprovalView, approvalViewOf } from "./approval.js";
import { type Attempt, callsOf, LOOK_AHEAD } from "./attempt.js";
import { holdingViewOf, payerOf, roleViews } from "./candidate.js";
import type { DryRunContext } from "./context.js";
import { measure, type Measurement, type Watched } from "./measure.js";
import { memoryOf } from "./memory.js";
import { balanceView, type Scenario, type Trace, type View } from "./scenario.js";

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

/** Watches an attempt: the account's and the payer's balance in each currency, the item, its quote, and approvals. */
export function meterFor(run: DryRunContext, attempt: Attempt, leads: Leads = {}, looksAhead = true): Meter {
  const { candidates, steps } = attempt;
  const first = candidates[0]!;
  const { account, seller, itemResults } = first;
  const { falling } = itemResults.contract.dialect!;
  const payer = payerOf(itemResults.contract);

  const watched = watchedFor(run, attempt, leads);
  const { tokens, holdings, count, spent, approvals } = watched;
  const all = [
    ...tokens.flatMap((token) => [balanceView(token, account), balanceView(token, payer)]),
    ...holdings,
    count,
    ...spent,
    ...approvals.map(({ view }) => view),
    ...candidates.flatMap((each) => (falling || each.quantity ? roleViews(each, "quote") : [])),
    ...roleViews(first, "claimAt"),
    ...(leads.views ?? []),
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

function watchedFor({ chain }: DryRunContext, { candidates, undo }: Attempt, leads: Leads): Watched {
  const first = candidates[0]!;
  const { account, quote } = first;
  const { contract } = first.itemResults;
  const { address, kind, settings, dialect } = contract;

  const learnt = memoryOf(chain).contracts.get(settings.contract)?.token;
  const tokens = new Set([quote.currency ?? NATIVE, NATIVE, learnt ?? NATIVE, ...(leads.tokens ?? [])]);
  const staysInWallet = !!dialect!.item || kind === "sale";
  const spent = staysInWallet ? candidates.flatMap((each) => SPENT_ROLES.flatMap((role) => roleViews(each, role))) : [];
  return {
    // The token that is being returned moves too, and is no payment.
    tokens: [...tokens].filter((token) => token === quote.currency || ![address, settings.contract].includes(token)),
    holdings: candidates.map((candidate) => holdingViewOf(candidate)?.view),
    count: kind === "erc721" ? balanceView(address, account) : undefined,
    spent: [...new Set(spent)],
    approvals: [...(leads.approvals ?? []), ...(undo ? [approvalViewOf(first, payerOf(contract))] : [])],
  };
}
