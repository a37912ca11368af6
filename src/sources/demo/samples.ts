import type {
  RefundCall,
  RefundDisplayState,
  RefundItem,
  RefundPlan,
  RefundState,
  RefundWarning,
  RefundWindow,
} from "../../state/types.js";
import { DAY } from "../../state/window.js";
import { demoCredits, demoEther } from "./stock.js";

/** Props for the controlled form of any component. */
export interface RefundSample {
  state: RefundDisplayState;
  now: number;
  item: RefundItem;
}

const now = Date.UTC(2030, 2, 1, 12);
const item: RefundItem = { chainId: 0, contract: "prints", tokenId: 42, name: "Dune #42" };
const quote = demoEther(80);
const explorerUrl = "https://explorer.example/return";
const until = (at: number, estimated = false): RefundWindow => ({
  status: at < now ? "closed" : "open",
  deadline: { at, estimated },
});
const held = { window: until(now + 12.25 * DAY), isHolder: true, quote };
const listed = { ...held, isHolder: false, status: "open", eligibility: "not-holder" } as const;
const unchecked = { ...held, status: "open" } as const;
const eligible = { ...unchecked, eligibility: "eligible", payout: quote, check: "checked" } as const;
const none = { window: { status: "none", deadline: null }, isHolder: true, status: "non-refundable" } as const;
const lot = { ...demoEther(500), quantity: demoCredits(100) };
const divisible = { ...eligible, returnable: lot.quantity, quote: lot, payout: lot };
const returning = { ...held, status: "pending" } as const;
const claiming = { ...returning, isHolder: false, action: "claim", due: quote, explorerUrl } as const;
const completed = { ...returning, isHolder: false, step: "completed", paid: quote, explorerUrl } as const;
const refused = { ...none, status: "rejected", canRetry: false, explorerUrl } as const;
const claimableAt = { at: now + 7 * DAY, estimated: false };

const states = {
  loading: "loading",
  unavailable: "unavailable",
  open: eligible,
  listed,
  notConnected: { ...listed, eligibility: "not-connected" },
  lastDay: { ...eligible, window: until(now + DAY / 5) },
  lastHour: { ...eligible, window: until(now + 2_525_000) },
  estimated: { ...listed, window: until(now + 12.25 * DAY, true) },
  beforePurchase: { ...listed, quote: undefined, window: { status: "open", deadline: null, days: 14 } },
  noDate: { ...eligible, window: { status: "open", deadline: null } },
  opensLater: {
    ...unchecked,
    eligibility: "blocked",
    reason: "not-open-yet",
    window: { ...held.window, opens: { at: now + 3 * DAY, estimated: false } },
  },
  checking: { ...unchecked, eligibility: "checking" },
  checkFailed: { ...unchecked, eligibility: "unavailable" },
  blocked: { ...unchecked, eligibility: "blocked", reason: "locked" },
  rightEnded: { ...unchecked, eligibility: "blocked", reason: "not-eligible" },
  divisible,
  partlyReturned: { ...divisible, lastReturn: { paid: demoEther(250), explorerUrl } },
  signing: { ...held, status: "pending", step: "signing" },
  pending: { ...held, status: "pending", step: "submitted", explorerUrl },
  slow: { ...held, status: "pending", step: "submitted", slow: true },
  confirmed: { ...held, status: "pending", step: "confirmed", explorerUrl },
  completed,
  completedShort: { ...completed, paid: demoEther(16), agreed: quote },
  approving: { ...returning, step: "approving", action: "approve" },
  approvalStands: { ...returning, step: "approving", action: "return", paused: true, approvalStands: true },
  revoking: { ...returning, step: "approving", action: "revoke" },
  completedApprovalStands: { ...completed, approvalStands: true },
  waiting: { ...claiming, step: "waiting", paused: true, claimableAt },
  claimable: { ...claiming, step: "claimable", paused: true },
  claiming: { ...claiming, step: "signing" },
  expired: { ...held, window: until(now - 3 * DAY), status: "expired" },
  nonRefundable: { ...none, reason: "not-eligible" },
  listedFinalSale: { ...none, isHolder: false, reason: "not-eligible" },
  alreadyUsed: { ...none, reason: "already-used" },
  rejected: { ...held, status: "rejected", reason: "dropped", canRetry: true },
  interrupted: { ...held, status: "rejected", reason: "interrupted", canRetry: true },
  rejectedAlreadyUsed: { ...refused, reason: "already-used" },
  rejectedNotEligible: { ...refused, reason: "not-eligible" },
  rejectedExpired: {
    ...held,
    window: until(now - DAY),
    status: "rejected",
    reason: "expired",
    canRetry: false,
    explorerUrl,
  },
} satisfies Record<string, RefundState | "loading" | "unavailable">;

/** Every state worth a picture, at a frozen time: `<RefundBadge {...sampleStates.expired} />`. */
export const sampleStates = Object.fromEntries(
  Object.entries(states).map(([name, state]) => [name, { state, now, item }]),
) as Record<keyof typeof states, RefundSample>;

const call = { lines: [{ item }], payout: quote, quoted: quote, fee: demoEther(0.25), payload: null };
const print = (tokenId: number, name: string): RefundItem => ({ ...item, tokenId, name: `${name} #${tokenId}` });

const planOf = (more: Partial<RefundCall>, ...warnings: RefundWarning[]): RefundPlan => ({
  calls: [{ ...call, ...more }],
  refused: [],
  warnings,
});

const plans = {
  full: planOf({}),
  paysLess: planOf({ payout: demoEther(16) }, "pays-less"),
  paysOtherCurrency: planOf({ payout: demoCredits(80) }, "pays-other-currency"),
  unmeasured: planOf({ payout: null }, "unmeasured"),
  partlyMeasured: planOf({}, "partly-measured"),
  atLeast: planOf({ atLeast: true, item: "voided" }),
  itemKept: planOf({ item: "kept" }),
  noToken: planOf({ item: "none" }),
  approveFirst: planOf({ actions: ["approve", "return"] }),
  approveAll: planOf({ actions: ["approve", "return", "revoke"] }),
  credit: planOf({ actions: ["return", "claim"] }),
  paidLater: planOf({ actions: ["return", "claim"], claimableAt }),
  sponsored: planOf({ sponsored: true }),
  takesOther: { calls: [], refused: [{ line: { item }, reason: "takes-other" }], warnings: [] },
  partial: {
    calls: [call, { ...call, lines: [{ item: print(7, "Tide") }], payout: demoEther(120), quoted: demoEther(120) }],
    refused: [{ line: { item: print(3, "Ember") }, reason: "expired" }],
    warnings: [],
  },
  refused: { calls: [], refused: [{ line: { item }, reason: "seller-cannot-pay" }], warnings: [] },
} satisfies Record<string, RefundPlan>;

/** Plans for the controlled `ConfirmModal`. */
export const samplePlans: Record<keyof typeof plans, RefundPlan> = plans;
