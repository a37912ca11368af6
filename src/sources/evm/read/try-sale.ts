import { RefundError } from "../../../state/error.js";
import { mapAtMost } from "../../pool.js";
import { isRequest } from "../dialects/detect.js";
import { callViews } from "../lens/call-views.js";
import { createTable } from "../lens/codec.js";
import { viewCall } from "../lens/view-call.js";
import { call } from "../rpc/call.js";
import { NOBODY } from "../rpc/values.js";
import { inferUnit, YEAR } from "../time/timeline.js";
import type { ItemResults, SaleTrial } from "./item-results.js";
import { refundMessage } from "./refund-call.js";
import { coinsPaidBy, type HolderCall, paymentsOf, type Simulation, tryCalls } from "./scanner.js";

interface SaleRefund extends HolderCall {
  sale: ItemResults;
  signature: string;
}

const viewsOf = (parameter: string, ...names: string[]) => names.map((name) => viewCall(`${name}(${parameter})`));

/** What crowdfunds show of themselves. Only the refund call is believed where the two disagree. */
// prettier-ignore
const VIEWS = {
  paidIn: viewsOf(
    "address", "contributions", "contributionOf", "contributed", "contributors", "backers", "pledges", "pledgeOf",
    "deposits", "depositsOf", "investments", "balanceOf", "balances",
  ),
  isReached: viewsOf("", "goalReached", "isGoalReached", "softCapReached"),
  goal: viewsOf("", "goal", "fundingGoal", "softCap", "target"),
  raised: viewsOf("", "raised", "raisedAmount", "totalRaised", "amountRaised", "weiRaised", "totalContributed"),
  end: viewsOf("", "closingTime", "deadline", "endTime"),
  isCancelled: viewsOf("", "cancelled", "isCancelled", "canceled", "isCanceled"),
  isFinalized: viewsOf("", "finalized", "isFinalized"),
};
const table = createTable(Object.values(VIEWS).flat(), [], []);
const AT_ONCE = 3;

/** For sales with no token: whether the account has paid in, and whether it would be paid back now. */
export async function trySales(simulation: Simulation, sales: readonly ItemResults[]): Promise<SaleTrial[]> {
  const { chain, account, block, time } = simulation;
  const targets = sales.map(({ contract }) => ({
    address: contract.address,
    mask: table.maskOf(table.viewCalls),
    id: 0n,
  }));
  const refunds = (account ? sales : []).flatMap((sale) =>
    sale.contract.dialect!.refund.map((signature) => ({
      ...refundMessage(signature, [{ itemResults: sale }], account!)!,
      sale,
      signature,
    })),
  );
  const [{ head, replies }, calls, later] = await Promise.all([
    callViews({ ...chain, table }, targets, account ?? NOBODY, block),
    tryAsAccount(simulation, refunds),
    // Where no view says who has paid in, the backers are those whom a missed goal would pay.
    paymentsOf({ ...simulation, time: time + YEAR, isAhead: true }, refunds),
  ]);
  const salesWhere = (test: (place: number) => unknown): Set<ItemResults> =>
    new Set(refunds.flatMap(({ sale }, place) => (test(place) ? sale : [])));
  const pays = salesWhere((place) => calls[place] === "pays");
  const mayPay = salesWhere((place) => calls[place] === "may-pay");
  const paysLater = salesWhere((place) => later[place]!.value);

  return sales.map((sale, place): SaleTrial => {
    const reply = replies[place]!;
    if (reply instanceof RefundError) throw reply;
    const value = (role: keyof typeof VIEWS): bigint | undefined =>
      VIEWS[role].map((view) => reply.results.rows[0]!.get(view)).find((answer) => typeof answer === "bigint");
    const [end, goal, raised] = [value("end"), value("goal"), value("raised")];
    const isOver = !!end && (inferUnit(Number(end), head) === "blocks" ? head.number : time) > end;
    // A flag may not have been set yet, and a sum of 0 may have been paid out to the seller.
    const isReached = !!value("isReached") || (!!goal && !!raised && raised >= goal);
    const isMissed = !isReached && raised !== 0n && (value("isReached") === 0n || (!!goal && !!raised));
    const isSettled = !!(value("isFinalized") ?? isOver);
    const paidIn = account ? (sale.value("paidIn") ?? value("paidIn")) : 0n;

    if (pays.has(sale) || (mayPay.has(sale) && paidIn !== 0n)) return { status: "open", isHolder: true };
    const isHolder = paidIn === undefined ? paysLater.has(sale) : paidIn > 0n;
    // A backer who is refused all the same gets the reason from a dry run.
    if (value("isCancelled") || (isSettled && isMissed)) return { status: "open", isHolder };
    const mayYetPay = paysLater.has(sale) || (value("isCancelled") === 0n && !value("isFinalized"));
    if (isSettled && isReached) return { status: mayYetPay ? "shut" : "funded", isHolder };
    // After its end, a stranger's refusal says nothing of what a backer would get.
    return { status: isSettled && !isHolder ? "unknown" : "shut", isHolder };
  });
}

/** The scanner gives the account code, which some contracts refuse. So what it does not see paid is tried without. */
async function tryAsAccount(
  simulation: Simulation,
  refunds: readonly SaleRefund[],
): Promise<("pays" | "may-pay" | "nothing")[]> {
  const { chain, block } = simulation;
  const outcomes = await tryCalls(simulation, refunds);
  const unpaid = refunds.filter((_, place) => !outcomes[place]?.gain);
  const sums = await coinsPaidBy(simulation, unpaid);
  const coinsOf = new Map(unpaid.map((refund, place) => [refund, sums[place]]));

  return mapAtMost(AT_ONCE, refunds, async (refund, place) => {
    const { from, to, data, sale, signature } = refund;
    const { passed, gain } = outcomes[place] ?? {};
    const coins = gain || coinsOf.get(refund);
    const isSimulated = chain.memory.canSimulate && passed !== undefined && coins !== undefined;
    const passes = passed || (isSimulated ? coins : (await call(chain.client, { from, to, data }, block)).ok);
    if (!passes) return "nothing";
    if (coins) return "pays";
    const { claim, isBuiltIn } = sale.contract.dialect!;
    const paysLater = claim.length > 0 && (!isBuiltIn || isRequest(signature));
    return coins === undefined || !passed || paysLater ? "may-pay" : "nothing";
  });
}
