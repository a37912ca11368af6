import { describeRefund, formatAmount, type RefundAmount, type RefundWarning } from "../core.js";
import type { CheckArguments } from "./arguments.js";
import type { CheckResult } from "./check.js";

export interface Verdict {
  result: "pass" | "fail" | "unknown";
  summary: string;
}

export const EXIT_CODES = { pass: 0, fail: 1, unknown: 2 };

const FAULTS: Partial<Record<RefundWarning, string>> = {
  "pays-less": "A return pays less than the contract lists.",
  "pays-elsewhere": "A return pays another account than the holder.",
  "pays-other-currency": "A return pays in another currency than the contract lists.",
};
const RESALES = {
  transfers: "The right to return passes to the next owner.",
  ends: "The right to return ends with a resale.",
  unknown: "Could not be told.",
};

export function verdictOf({ sample, explanation }: CheckResult, { account }: CheckArguments): Verdict {
  const { error, reason, payout, warnings, paysSmartAccount, status, holder, returned, detected, state } = explanation;
  const unknown = (summary: string): Verdict => ({ result: "unknown", summary });
  const fail = (summary: string): Verdict => ({ result: "fail", summary });

  if (error && error.code !== "no-purchase" && !payout) return unknown(error.message);
  if (!sample.item) {
    if (account)
      return unknown(
        sample.complete ? "The account holds nothing here." : "No token of the account's was found. Pass --token.",
      );
    if (sample.complete) return unknown("Nothing is minted, or nobody holds a token. Buy one, and run this again.");
    return unknown(
      detected.token === "sale" || detected.token === "escrow"
        ? "There is no token to look for. Pass --account with someone who has paid in."
        : "No token was found. Pass --token, or --account with a holder.",
    );
  }
  if (!holder && (returned || reason === "already-used")) return unknown("This token has been returned. Try another.");
  if (!holder && !state?.isHolder)
    return unknown("Nobody was found who holds this token. Try another, or pass --account.");
  if (reason === "not-owner" && !state?.isHolder)
    return unknown(`The account does not hold this token. ${holder} does.`);
  if (reason === "not-open-yet") return unknown("Returns are not open now, so none could be tried.");
  if (status === "unavailable") return unknown(explanation.text);
  if (reason || payout === undefined) return fail(`A return would not be paid. ${describeRefund(state).terms[0]}`);

  const fault = warnings.map((warning) => FAULTS[warning]).find(Boolean);
  if (fault) return fail(fault);
  if (!payout) return unknown("A return passes, but this node cannot show what it pays.");
  if (paysSmartAccount === false) return fail("A return pays a plain account, but not a smart account such as a Safe.");
  if (warnings.includes("partly-measured"))
    return unknown("This node cannot show that nothing else leaves the wallet.");
  return { result: "pass", summary: `A return pays ${formatAmount(payout)}, as buyers are told.` };
}

/** Labelled lines for a terminal. Dates are in UTC. */
export function textOf({ chainId, chainName, contract, sample, explanation }: CheckResult, verdict: Verdict): string {
  const { state, detected, holder, payout, resale, paysSmartAccount, returned, error } = explanation;
  const shown = describeRefund(state ?? "unavailable", { timeZone: "UTC" });
  const amount = (value: RefundAmount | undefined): string | undefined => value && formatAmount(value);
  const wasTried = payout !== undefined;
  const smartAccount = { true: "Can be paid.", false: "Cannot be paid.", undefined: "Could not be told." };

  const sections = [
    {
      Contract: `${contract} on ${chainName ? `${chainName} (${chainId})` : `chain ${chainId}`}`,
      "Read as": [detected.token, detected.dialect && `dialect ${detected.dialect}`].filter(Boolean).join(", "),
      "Deadline in": detected.deadlineUnit,
      "Refund call": detected.call,
      Token: sample.item?.tokenId === undefined ? undefined : `#${sample.item.tokenId}`,
      Holder: holder,
      Returned: returned && `${new Date(returned.endedAt).toISOString()}, in ${returned.transaction}`,
    },
    {
      Badge: error?.code === "no-purchase" ? undefined : shown.badge.label,
      Terms: error?.code === "no-purchase" ? undefined : shown.terms.join("\n"),
      "Listed refund": amount(state?.quote),
      "Return pays": wasTried ? (amount(payout ?? undefined) ?? "Could not be told.") : undefined,
      "After a resale": wasTried ? RESALES[resale] : undefined,
      "Smart account": wasTried ? smartAccount[`${paysSmartAccount}`] : undefined,
    },
  ];
  const blocks = sections.map((rows) =>
    Object.entries(rows)
      .flatMap(
        ([label, value]) =>
          value
            ?.split("\n")
            .filter(Boolean)
            .map((line, place) => (place ? "" : label).padEnd(16) + line) ?? [],
      )
      .join("\n"),
  );
  return `${[...blocks, `${verdict.result.toUpperCase()}: ${verdict.summary}`].filter(Boolean).join("\n\n")}\n`;
}

export function jsonOf({ chainId, contract, sample, explanation }: CheckResult, verdict: Verdict): object {
  const { state, error, ...rest } = explanation;
  const { badge, terms } = describeRefund(state ?? "unavailable", { timeZone: "UTC" });
  return {
    ...verdict,
    chainId,
    contract,
    tokenId: sample.item?.tokenId,
    ...rest,
    badge: badge.label,
    terms,
    window: state?.window,
    quote: state?.quote,
    error: error && { code: error.code, message: error.message },
  };
}
