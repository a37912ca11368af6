import { type Hex, hexToString } from "viem";
import { RefundError } from "../../../state/error.js";
import { mapAtMost } from "../../pool.js";
import { call, selectorOf } from "../rpc/call.js";
import type { Moment } from "../time/clock.js";
import { inferUnit } from "../time/timeline.js";
import { type Sample, sampleHolders } from "./holders.js";
import { identifyByCode, settingToPaste } from "./identify-by-code.js";
import { isPaidLater, type ItemResults, type Trial } from "./item-results.js";
import { encodeApproval, groupByContract, refundMessage } from "./refund-call.js";
import { coinsPaidBy, type HolderCall, type Outcome, paymentsOf, type Simulation, tryCalls } from "./scanner.js";

interface HolderRefund extends HolderCall {
  signature: string;
  sample: Sample;
}

const SAMPLES = 24;
const LATE_SAMPLES = 3;
const CLOSED_FOR = 60_000;
const AT_ONCE = 3;
const ERC20_INSUFFICIENT_BALANCE = selectorOf("ERC20InsufficientBalance(address,uint256,uint256)");

/** For contracts with no view of a window: whether the refund call works now, for any holder of these items. */
export async function tryRefunds(simulation: Simulation, groups: readonly ItemResults[][]): Promise<Trial[]> {
  const attempts = groups.map((items) => sampleHolders(items, SAMPLES).flatMap(attemptsOf));
  const all = attempts.flat();
  const outcomes = await tryCalls(simulation, all);
  const outcomeOf = new Map(all.map((attempt, place) => [attempt, outcomes[place]]));

  return mapAtMost(AT_ONCE, attempts, (own) =>
    trialOf(
      simulation,
      own.map((attempt) => ({ ...attempt, ...outcomeOf.get(attempt) })),
    ),
  );
}

/** A cancelled event may be refunded after its deadline. Such items are then read as if no view showed a window. */
export async function reopenIfPaid(simulation: Simulation, items: readonly ItemResults[], head: Moment): Promise<void> {
  const { memory } = simulation.chain;
  const keyOf = ({ contract, account }: ItemResults): string => `closed ${contract.address} ${account}`;
  // A block from before the deadline would pay for that reason alone.
  const late = items.filter((item) => isPastAt(item, head) && !memory.get(keyOf(item), CLOSED_FOR));
  // The call may have a name that only the code shows.
  const identified = await identifyByCode(simulation, late);
  for (const item of late) {
    const contract = identified.get(item.contract)!;
    if (!(contract instanceof RefundError)) item.contract = contract;
  }
  const groups = groupByContract(late);
  const attempts = groups.map((group) => sampleHolders(group, LATE_SAMPLES).flatMap(attemptsOf));
  const payments = await paymentsOf(simulation, attempts.flat());
  groups.forEach((group, place) => {
    const pays = payments.splice(0, attempts[place]!.length).some(({ value }) => value);
    if (!pays) return memory.set(keyOf(group[0]!), true);
    for (const item of group) {
      const { deadline: _deadline, active: _active, eligible: _eligible, ...views } = item.contract.views;
      item.contract = { ...item.contract, views };
      item.trial = "open";
    }
  });
}

function isPastAt(item: ItemResults, head: Moment): boolean {
  const { dialect } = item.contract;
  const deadline = Number(item.value("deadline") ?? 0n);
  const present = { blocks: head.number, seconds: head.timestamp, milliseconds: head.timestamp * 1000 };
  const unit = inferUnit(deadline, head);
  return !!dialect!.isBuiltIn && !dialect!.item && !!deadline && !!unit && present[unit] > deadline;
}

async function trialOf(simulation: Simulation, attempts: (HolderRefund & Partial<Outcome>)[]): Promise<Trial> {
  if (!attempts.length) return "untried";
  const passed = attempts.filter((attempt) => attempt.passed);
  if (!passed.length) {
    const lacksCoins = attempts.some(({ reply }) => cannotPay(reply));
    return lacksCoins || (await passesUntouched(simulation, attempts)) ? "open" : "shut";
  }

  const takers = passed.filter(({ took }) => took);
  const best = takers.length ? takers : passed;
  // The scanner sees only the chain's own currency, so two are tried again for an ERC-20.
  const sums = best.some(({ gain }) => gain)
    ? [1n]
    : await coinsPaidBy(simulation, [...new Set([best[0]!, best.at(-1)!])]);
  const pays = sums.some((sum) => sum) || (sums.includes(undefined) ? undefined : false);
  const { signature, to, sample } = best.find(({ gain }) => gain) ?? best[0]!;
  const { contract } = sample.itemResults;
  const { item, claim } = contract.dialect!;

  if (!pays && (item || isPaidLater(contract)) && claim.length) return "open-paid-later";
  // It may have given a credit. After an approval, a payment in an ERC-20 does not show.
  const mayYetPay = takers.length > 0 && (claim.length > 0 || !!contract.settings.refundContract);
  if (pays === false && !mayYetPay) return "shut";
  if (takers.length || item) return "open";
  return new RefundError(
    "needs-setting",
    `${signature} of ${to}, selector ${selectorOf(signature)}, pays and takes no token, ` +
      "so it may be a refund or a rebate. " +
      settingToPaste(contract, `refund: "${signature}", item: "kept"`),
  );
}

function attemptsOf(sample: Sample): HolderRefund[] {
  const { itemResults, account, holding, id, quantity } = sample;
  const { contract } = itemResults;
  const { refundContract } = contract.settings;
  const approval =
    refundContract && encodeApproval(contract.kind, refundContract, contract.kind === "erc1155" ? 1n : id);
  const token = { address: contract.address, id, holding, approval };
  // Part of a balance may have been a gift.
  const quantities = contract.kind === "erc20" ? [quantity, quantity! / 100n + 1n] : [quantity];
  return contract.dialect!.refund.flatMap((signature) =>
    quantities.flatMap((each) => {
      const message = refundMessage(signature, [{ itemResults: { contract, id }, quantity: each }], account);
      return message ? { ...message, signature, sample, token, isFunded: true } : [];
    }),
  );
}

/** Some contracts refuse an account that has code, as a holder has while the scanner acts for it. */
async function passesUntouched({ chain, block }: Simulation, attempts: HolderRefund[]): Promise<boolean> {
  const { sample } = attempts[0]!;
  if (sample.itemResults.isLocked()) return true;
  const results = await Promise.all(
    attempts.flatMap(({ from, to, data, sample: each }) =>
      each === sample ? call(chain.client, { from, to, data }, block) : [],
    ),
  );
  return results.some((result) => result.ok || cannotPay(result.data));
}

/** The call got as far as paying. That is for a dry run to explain, and no sign that returns are shut. */
function cannotPay(revert: Hex = "0x"): boolean {
  return (
    revert.startsWith(ERC20_INSUFFICIENT_BALANCE) ||
    /insufficient|exceeds balance|transfer failed/i.test(hexToString(revert))
  );
}
