import { PRICE } from "../support/evm-shop";

export const NO_FAULTS = { falseSuccesses: [], falseFailures: [], duplicates: [], unsettled: [], approvalsLeft: [] };

/** The records that this round added, as one tab lists them. */
export const recordsOf = ({ known }, tab) => tab.returns().filter(({ id }) => !known.has(id));

/** Whether every tab tells what the chain does. */
export function agrees(scene, refunds) {
  const { shopper, fate } = scene;
  const expected = refunds.length ? "completed" : fate.unpaid;
  return shopper.tabs.every((tab) => {
    const [record] = recordsOf(scene, tab);
    const told = !record
      ? "none"
      : (record.state.reason ?? (record.state.step === "completed" ? "completed" : "pending"));
    const isAnnounced = told !== "completed" || shopper.announced.includes(record.id);
    return tab.account() === shopper.address.toLowerCase() && told === expected && isAnnounced;
  });
}

/** Holds all that the store said during the round, not just its last word, against the chain. */
export function faultsOf(scene, refunds) {
  const { shopper, fate, known } = scene;
  const records = recordsOf(scene, shopper.tabs[0]);
  const completed = records.filter(({ state }) => state.step === "completed");
  const announced = shopper.announced.filter((id) => !known.has(id));
  const [refund] = refunds;
  const isUntrue = ({ step, phase, id }, ending) =>
    step === ending && !known.has(id) && (phase === "unmined" || !refund === (ending === "completed"));

  return {
    falseSuccesses:
      shopper.steps.some((step) => isUntrue(step, "completed")) ||
      completed.some(({ paid, explorerUrl }) => (paid && paid.value !== PRICE) || !explorerUrl?.endsWith(refund?.hash)),
    // A try that never reached the wallet is rightly refused, and tried again.
    falseFailures: shopper.steps.some((step) => isUntrue(step, "rejected") && step.reason !== "no-connection"),
    duplicates:
      shopper.wallet.prompts.length > (fate.startsAgain ? 2 : 1) ||
      [refunds, completed, announced].some(({ length }) => length > 1) ||
      new Set(shopper.announced).size < shopper.announced.length,
    unsettled: !agrees(scene, refunds) || hasMovedOlder(scene),
  };
}

export const hasMovedOlder = ({ shopper, known }) =>
  shopper.tabs[0].returns().some(({ id, state }) => known.has(id) && known.get(id) !== summaryOf(state));

/** What must not change once a round is over. */
export const summaryOf = ({ reason, step }) => reason ?? step;
