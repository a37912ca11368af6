import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { attemptOf } from "../../src/state/attempt";
import { isFinished, isInFlight, type ReturnRecord, stepOf } from "../../src/state/return-record";
import { FINAL_AFTER, reduceReturn, type ReturnEvent } from "../../src/state/return-reducer";

const ether = (value: bigint) => ({ value, decimals: 18, symbol: "ETH", currency: "eth" });
const NEW: ReturnRecord = {
  id: "r",
  revision: 0,
  account: "alice",
  lines: [{ key: "k", item: { chainId: 1, contract: "c" }, window: { status: "open", deadline: null } }],
  payout: ether(5n),
  startedAt: 0,
  step: "signing",
};

const ask = (actions?, more?): ReturnEvent => ({ type: "asked", ticket: `${actions}`, call: { actions, ...more } });
const progress = (step, more?, isDriven = true): ReturnEvent => ({
  type: "progress",
  progress: { step, ...more },
  isDriven,
});
const sent = progress("submitted");
const paid = progress("completed", { height: 9, final: false, paid: ether(5n) });
const reverted = progress("rejected", { height: 9, final: false, reason: "locked" });
const pause = (done, next, more?, isDriven?) => progress("paused", { height: 8, done, next, ...more }, isDriven);
const [declined, overdue, abandoned, resumed, announced] = [
  "declined",
  "overdue",
  "abandoned",
  "resumed",
  "announced",
].map((type) => ({ type }) as ReturnEvent);

const APPROVED = [ask(["approve", "return"]), sent, pause(["approve"], ["return"])];
const REQUESTED = [ask(["return", "claim"], { claimableAt: null }), sent, pause(["return"], ["claim"])];
const CREDITED = [ask(["return", "claim"]), sent, pause(["return"], ["claim"])];
const PAID = [ask(["return", "revoke"]), sent, pause(["approve", "return"], ["revoke"], { paid: ether(5n) })];

function play(events: ReturnEvent[], now = 1) {
  let transition = { record: NEW, effects: [] };
  for (const event of events) transition = reduceReturn(transition.record, event, now);
  return transition;
}

describe("the reducer of a return", () => {
  // prettier-ignore
  it.each([
    ["is sent", [ask(), sent], { step: "submitted" }, ["report-step"]],
    ["is paid", [ask(), sent, paid], { step: "completed", agreed: undefined }, ["report-step", "announce"]],
    ["is announced once", [ask(), paid, announced, sent, paid], { step: "completed" }, ["report-step"]],
    ["is paid less", [ask(), progress("completed", { height: 9, paid: ether(1n) })], { agreed: ether(5n) }, ["report-step", "announce"]],
    ["is paid in another coin", [ask(), progress("completed", { height: 9, paid: { ...ether(9n), currency: "x" } })], { agreed: ether(5n) }, ["report-step", "announce"]],
    ["reverts", [ask(), sent, reverted], { step: "rejected", reason: "locked" }, ["report-step"]],
    ["is declined", [ask(), declined], undefined, ["report-decline"]],
    ["is declined too late", [ask(), sent, declined], { step: "submitted" }, []],
    ["is refused too late", [ask(), sent, { type: "refused", reason: "no-gas" }], { step: "submitted" }, []],
    ["loses its block", [ask(), paid, sent], { step: "submitted" }, ["report-step", "reread"]],
    ["loses its chain", [ask(), paid, progress("rejected", { height: 0, gone: true })], undefined, ["reread"]],
    ["is looked for and not found", [ask(), sent, progress("signing")], { step: "submitted" }, []],
    ["is slow", [ask(), overdue, progress("signing")], { step: "signing", slow: true }, []],
    ["is mined, and so never slow", [ask(), progress("confirmed"), overdue], { slow: undefined }, []],
    ["asks for its approval", [ask(["approve", "return"]), sent], { step: "approving" }, []],
    ["is approved", APPROVED, { step: "signing", action: "return", approvalStands: undefined }, ["report-step"]],
    ["is approved with its page gone", [...APPROVED.slice(0, 2), pause(["approve"], ["return"], {}, false)], { step: "approving", paused: true, approvalStands: true }, ["report-step"]],
    ["is declined after its approval", [...APPROVED, ask(["return"]), declined], { step: "approving", approvalStands: true }, ["report-decline", "report-step"]],
    ["reverts after its approval", [...APPROVED, ask(["return"]), reverted], { step: "rejected", approvalStands: true }, ["report-step"]],
    ["is given up after its approval", [...APPROVED, ask(["return"]), overdue, abandoned], { paused: true, approvalStands: true }, ["report-step"]],
    ["is about to take its approval back", [...APPROVED, { type: "resumed", revoke: true }], { step: "approving", action: "revoke" }, ["report-step"]],
    ["has its approval taken back", [...APPROVED, ask(["revoke"]), pause(["approve", "revoke"], [])], undefined, ["report-decline"]],
    ["is paid later", REQUESTED, { step: "waiting", due: ether(5n) }, ["report-step"]],
    ["comes due", [...REQUESTED, { type: "claim-read", ready: true }], { step: "claimable" }, ["report-step"]],
    ["is claimed too early", [...REQUESTED, resumed, { type: "refused", reason: "not-open-yet" }], { step: "waiting", failure: undefined }, ["report-step"]],
    ["has its claim revert", [...REQUESTED, resumed, ask(["claim"]), reverted], { step: "claimable", failure: "locked" }, ["report-step"]],
    ["is claimed elsewhere", [...REQUESTED, { type: "nothing-left" }], { step: "completed" }, ["report-step"]],
    ["loses the block of its request", [...REQUESTED, sent], { step: "submitted", action: "return" }, ["report-step", "reread"]],
    ["has its withdrawal declined", [...CREDITED, ask(["claim"]), declined], { step: "claimable" }, ["report-decline", "report-step"]],
    ["has yet to take its approval back", PAID, { step: "confirmed", action: "revoke" }, ["report-step"]],
    ["keeps its approval after paying", [...PAID, ask(["revoke"]), declined], { step: "completed", paid: ether(5n), approvalStands: true }, ["report-decline", "report-step", "announce"]],
    ["ends with its approval taken back", [...PAID, ask(["revoke"]), progress("completed", { height: 10 })], { step: "completed", paid: ether(5n), approvalStands: undefined }, ["report-step", "announce"]],
  ])("%s", (_, events, shown, expected) => {
    const { record, effects } = play(events);
    if (shown) expect(attemptOf(record)).toMatchObject(shown);
    else expect(record).toBeUndefined();
    expect(effects).toEqual(expected);
  });

  it("takes an ending for final once it has stood for half an hour", () => {
    const { record } = play([ask(), paid]);
    expect([FINAL_AFTER, FINAL_AFTER + 2].map((now) => reduceReturn(record, paid, now).record.final)).toEqual([
      false,
      true,
    ]);
  });
});

describe("whatever happens, in whatever order", () => {
  const anyEvent = fc.constantFrom<ReturnEvent>(
    ...[APPROVED, REQUESTED, CREDITED, PAID].flat(),
    ...[ask(), ask(["return"]), ask(["claim"]), ask(["revoke"]), pause(["approve", "revoke"], [])],
    ...[progress("signing"), progress("confirmed"), paid, reverted, declined, overdue, abandoned, resumed, announced],
    progress("completed", { height: 9, final: true }),
    progress("rejected", { height: 9, final: true, reason: "expired" }),
    { type: "refused", reason: "no-gas" },
    { type: "claim-read", ready: true },
    { type: "dismissed", key: "k" },
    ...["stopped", "superseded", "nothing-left"].map((type) => ({ type }) as ReturnEvent),
  );
  const frozen = (value) => (
    Object.values(value).forEach((each) => each instanceof Object && frozen(each)),
    Object.freeze(value)
  );

  function always(holds: (change: { before; after; event; effects }) => boolean) {
    const property = fc.property(fc.array(anyEvent, { maxLength: 14, size: "max" }), (events) => {
      let before = NEW;
      for (const event of events) {
        const { record: after, effects } = reduceReturn(frozen(before), event, 1);
        if (!holds({ before, after, event, effects })) return false;
        if (!after) break;
        before = after;
      }
      return true;
    });
    fc.assert(property, { seed: 13, numRuns: 1_500 });
  }

  it("reads complete only on the source's proof that the money came, or that nothing is left to claim", () =>
    always(({ before, after, event }) => {
      if (!after || stepOf(after) !== "completed" || stepOf(before) === "completed") return true;
      const wasPaid = after.pauses?.some((each) => each.paid);
      return event.progress?.step === "completed" || event.type === "nothing-left" || wasPaid;
    }));

  it("fails a transaction that may have gone out only on the source's word", () =>
    always(({ before, after, event }) => {
      const isOut = before.step === "submitted" || before.step === "confirmed";
      return (
        !isOut || event.type === "progress" || event.type === "nothing-left" || (!!after && after.step !== "rejected")
      );
    }));

  it("asks the wallet only while no transaction is open", () =>
    always(({ before, after }) => {
      return !after || after.prompts === before.prompts || before.step === "paused" || before.ticket === undefined;
    }));

  it("announces only a completed return, and never again", () =>
    always(({ before, after, effects }) => {
      if (before.announced && after && !after.announced) return false;
      return !effects.includes("announce") || (stepOf(after) === "completed" && !before.announced);
    }));

  it("reports each new step", () =>
    always(({ before, after, event, effects }) => {
      return (
        !after || stepOf(after) === stepOf(before) || event.type === "superseded" || effects.includes("report-step")
      );
    }));

  it("never calls finished what is in flight, claimable or approved", () =>
    always(({ after }) => {
      if (!after || !isFinished(after)) return true;
      const { step, approvalStands } = attemptOf(after);
      return !isInFlight(after) && !approvalStands && (step === "completed" || step === "rejected");
    }));

  it("never offers to start again what is mined", () =>
    always(({ after }) => !after?.slow || after.step === "signing" || after.step === "submitted"));
});
