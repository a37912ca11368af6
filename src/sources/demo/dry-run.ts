import { payoutWarnings } from "../../state/plan.js";
import type { RefundPrepareContext, RefundTrial, RefundTrials } from "../../state/source.js";
import type {
  RefundAction,
  RefundCall,
  RefundItem,
  RefundLine,
  RefundPlan,
  RefundReason,
  RefundSale,
} from "../../state/types.js";
import { type DemoChain, FEE, type Payload } from "./chain.js";
import { claimRefusalOf, type DemoToken, holderOf, key, moneyOf, refusalOf } from "./rules.js";

// How far ahead a refund that falls is measured.
const TIME_TO_SIGN = 600_000;

export function prepare(chain: DemoChain, lines: readonly RefundLine[], context: RefundPrepareContext): RefundPlan {
  const plan: RefundPlan = { calls: [], refused: [], warnings: [] };
  for (const line of lines) {
    const outcome = prepareLine(chain, line, context);
    if (typeof outcome === "string") plan.refused.push({ line, reason: outcome });
    else if (outcome) plan.calls.push(outcome);
  }
  return { ...plan, warnings: [...new Set(plan.calls.flatMap(payoutWarnings))] };
}

/** Nothing, where an approval is to be taken back and none stands. */
function prepareLine(
  chain: DemoChain,
  line: RefundLine,
  { account, after, revoke }: RefundPrepareContext,
): RefundCall | RefundReason | undefined {
  const now = chain.now();
  const token = chain.tokens.get(key(line.item));
  if (!token) return "not-owner";
  const earlier = after === undefined ? undefined : chain.transactions.get(after);
  const pause = earlier?.ending?.step === "paused" ? earlier.ending : undefined;
  if (revoke && !token.approved) return undefined;
  const actions = revoke ? ["revoke" as const] : (pause?.next ?? actionsOf(token, account));

  const isReturn = actions.includes("return");
  const reason = isReturn
    ? refusalOf(token, line.quantity, account, now)
    : actions[0] === "claim" && claimRefusalOf(token, account, now);
  if (reason) return reason;

  const quantity = line.quantity ?? (isReturn ? token.quantity?.value : undefined);
  const payload: Payload = {
    key: key(line.item),
    account,
    quantity,
    actions,
    done: pause?.done ?? [],
    paid: pause?.paid,
  };
  const fee = { ...FEE, value: FEE.value * BigInt(actions.length) };
  const call: RefundCall = { lines: [{ ...line, quantity }], payout: token.claim?.amount ?? null, fee, payload };
  if (token.sponsored) call.sponsored = true;
  if (token.afterReturn) call.item = token.afterReturn;
  if (actions.join() !== "return") call.actions = actions;
  if (!isReturn) return call;

  if (token.claimAfter) call.claimableAt = { at: now + token.claimAfter, estimated: true };
  const money = moneyOf(token, quantity, now);
  if (token.fallsFrom === undefined) return { ...call, ...money };
  return { ...call, ...moneyOf(token, quantity, now + TIME_TO_SIGN), atLeast: true, current: money.payout };
}

function actionsOf({ approval, approved, claim, claimAfter }: DemoToken, account: string): RefundAction[] {
  if (claim?.account === account) return ["claim"];
  const actions: RefundAction[] = approval && !approved ? ["approve", "return"] : ["return"];
  if (approval === "collection" && !approved) actions.push("revoke");
  if (claimAfter !== undefined) actions.push("claim");
  return actions;
}

export function trialsOf(chain: DemoChain, { item, sale }: { item: RefundItem; sale?: RefundSale }): RefundTrials {
  const now = chain.now();
  const token = chain.tokens.get(key(item)) ?? lastSold(chain, item);
  const account = token && holderOf(token);
  if (!token || !account) return {};
  const reason = refusalOf(token, undefined, account, now);
  const { payout, quoted } = moneyOf(token, undefined, now);
  const { quantity } = token;
  const holder: RefundTrial = reason
    ? { reason }
    : { payout: { ...payout, ...(quantity && { quantity }) }, quoted: { ...quoted, ...(quantity && { quantity }) } };
  if ((sale !== "resale" && !reason) || token.resale === "unknown") return { holder };
  return { holder, nextOwner: token.resale === "ends" && sale === "resale" ? { reason: "not-eligible" } : holder };
}

/** Stands in for a token of the same contract that is not minted yet. */
function lastSold({ tokens, now }: DemoChain, item: RefundItem): DemoToken | undefined {
  const collection = key({ ...item, tokenId: undefined });
  const isOpen = (token: DemoToken): boolean => !token.returned && (token.deadline ?? 0) >= now();
  return [...tokens].reverse().find(([other, token]) => other.startsWith(collection) && isOpen(token))?.[1];
}
