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
import { coinsPaidBy, type Simulation, tryCalls } from "./scanner.js";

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
  isFinalized: viewsOf("", "finalized", "isFinalized"),
};
const table = createTable(Object.values(VIEWS).flat(), [], []);
const AT_ONCE = 3;

/** For sales with no token: whether the account has paid in, and whether it would be paid back now. */
export async function trySales(simulation: Simulation, sales: readonly ItemResults[]): Promise<SaleTrial[]> {
  const { chain, account, block, time } = simulation;
  const subjects = sales.map(({ contract }) => ({
    address: contract.address,
    mask: table.maskOf(table.viewCalls),
    id: 0n,
  }));
  const [{ head, replies }, calls, later] = await Promise.all([
    callViews({ ...chain, table }, subjects, account ?? NOBODY, block),
    mapAtMost(AT_ONCE, sales, (sale) => tryAsAccount(simulation, sale)),
    mapAtMost(AT_ONCE, sales, (sale) => wouldPayLater(simulation, sale)),
  ]);

  return sales.map((sale, place): SaleTrial => {
    const reply = replies[place]!;
    if (reply instanceof RefundError) throw reply;
    const value = (role: keyof typeof VIEWS): bigint | undefined =>
      VIEWS[role].map((view) => reply.results.rows[0]!.get(view)).find((answer) => typeof answer === "bigint");
    const [end, goal, raised] = [value("end"), value("goal"), value("raised")];
    const isOver = !!end && (inferUnit(Number(end), head) === "blocks" ? head.number : time) > end;
    const isReached = value("isReached") ?? (goal && raised !== undefined ? BigInt(raised >= goal) : undefined);
    const isSettled = !!(value("isFinalized") ?? isOver);
    const paidIn = account ? (sale.value("paidIn") ?? value("paidIn")) : 0n;

    const tried = calls[place]!;
    if (tried === "pays" || (tried === "may-pay" && paidIn !== 0n)) return { status: "open", isHolder: true };
    const isHolder = paidIn === undefined ? later[place]! : paidIn > 0n;
    if (isSettled && isReached) return { status: "funded", isHolder };
    // A backer who is refused all the same gets the reason from a dry run.
    if (isSettled && isReached === 0n) return { status: "open", isHolder };
    // After its end, a stranger's refusal says nothing of what a backer would get.
    return { status: isSettled && !isHolder ? "unknown" : "shut", isHolder };
  });
}

async function tryAsAccount(simulation: Simulation, itemResults: ItemResults): Promise<"pays" | "may-pay" | "nothing"> {
  const { chain, account, block } = simulation;
  const { refund, claim, isBuiltIn } = itemResults.contract.dialect!;
  for (const signature of account ? refund : []) {
    const message = refundMessage(signature, [{ itemResults }], account!)!;
    const [untouched, [outcome]] = await Promise.all([
      call(chain.client, message, block),
      tryCalls(simulation, [message]),
    ]);
    if (!untouched.ok) continue;
    const coins = outcome?.gain || (await coinsPaidBy(simulation, [message]))[0];
    if (coins) return "pays";
    const paysLater = claim.length > 0 && (!isBuiltIn || isRequest(signature));
    if (coins === undefined || !outcome?.passed || paysLater) return "may-pay";
  }
  return "nothing";
}

/** Where no view says who has paid in, the backers are those whom a missed goal would pay. */
async function wouldPayLater(simulation: Simulation, itemResults: ItemResults): Promise<boolean> {
  const { account, time } = simulation;
  if (!account) return false;
  const ahead = { ...simulation, time: time + YEAR, isAhead: true };
  const message = refundMessage(itemResults.contract.dialect!.refund[0]!, [{ itemResults }], account)!;
  const [outcome] = await tryCalls(ahead, [message]);
  return !!outcome?.passed && !!(outcome.gain || (await coinsPaidBy(ahead, [message]))[0]);
}
