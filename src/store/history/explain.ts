import { describeReason } from "../../copy/reason.js";
import { describeTerms } from "../../copy/terms.js";
import { deriveRefundState } from "../../state/derive.js";
import { RefundError, toRefundError } from "../../state/error.js";
import type { RefundItemDetails } from "../../state/history.js";
import { defined } from "../../state/plain-data.js";
import type { RefundSource } from "../../state/source.js";
import { outlookOf } from "../../state/trials.js";
import type { RefundItem, RefundPlan, RefundReason, RefundState } from "../../state/types.js";
import { fromChain } from "./merge.js";
import type { RefundExplanation } from "./types.js";

/** Reads the item and tries its return as the customer, or with none as its holder. Nothing is cached or sent. */
export async function explain(
  source: RefundSource,
  item: RefundItem,
  customer: string | null,
): Promise<RefundExplanation> {
  const details: RefundItemDetails = (await source.explain?.(item, { account: customer })) ?? { detected: {} };
  const account = customer ?? (details.holder === undefined ? null : source.accountKey(details.holder));
  const returned = details.returned && fromChain(details.returned);
  const known = { ...details, returned, account: account ?? undefined, warnings: [], resale: "unknown" as const };

  const {
    now,
    facts: [facts],
  } = await source.read([item], { account });
  if (facts instanceof RefundError) {
    if (facts.code === "unreachable") throw facts;
    return defined({ ...known, ...unavailable(facts) });
  }

  let error: RefundError | undefined;
  const keepError = (cause: unknown): undefined => void (error ??= toRefundError(cause));
  // What a return would pay is worth knowing even if the customer is not the one who can make it.
  const payee = facts!.isHolder ? account : details.holder;
  const [plan, [trials] = []] = await Promise.all([
    payee ? source.prepare([{ item }], { account: source.accountKey(payee) }).catch(keepError) : undefined,
    source.dryRun?.([{ item, sale: "resale" }], { account }).catch(keepError),
  ]);
  const refusal = facts!.isHolder ? plan?.refused[0]?.reason : undefined;
  const state = deriveRefundState({
    now,
    // A burned token reads like one that was never minted, until its return is found.
    facts: returned && !returned.waiting && !details.holder ? { ...facts!, used: true } : facts,
    terms: item.terms,
    trials,
    connected: !!account,
    verdict: refusal ? { blocked: refusal } : plan ? "eligible" : "unavailable",
  });
  if (typeof state === "string") {
    const noPurchase = new RefundError("no-purchase", "The chain has no purchase to read for this item.");
    return defined({ ...known, ...unavailable(error ?? noPurchase) });
  }

  const reason = reasonOf(state, refusal);
  const sentences = describeTerms(state, { now });
  if (reason === "not-owner") sentences.unshift(describeReason(reason, {}));
  if (error && facts!.isHolder && !plan) sentences.unshift(describeReason("unreadable", {}));
  return defined({
    ...known,
    ...outcomeOf(plan),
    status: state.status,
    state,
    reason,
    text: [...new Set(sentences)].join(" "),
    resale: outlookOf(trials ?? {}).resale,
    error,
  });
}

function unavailable(error: RefundError): Pick<RefundExplanation, "status" | "text" | "error"> {
  return { status: "unavailable", text: describeTerms("unavailable", {}).join(" "), error };
}

function reasonOf(state: RefundState, refusal: RefundReason | undefined): RefundReason | undefined {
  if (state.status === "expired") return "expired";
  if (state.status === "open" && state.eligibility === "not-holder") return "not-owner";
  return ("reason" in state ? state.reason : undefined) ?? refusal;
}

function outcomeOf(plan: RefundPlan | undefined): Pick<RefundExplanation, "payout" | "warnings"> {
  return { payout: plan?.calls[0]?.payout, warnings: plan?.warnings ?? [] };
}
