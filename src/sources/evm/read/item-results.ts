import type { Address } from "viem";
import type { RefundError } from "../../../state/error.js";
import type { RefundFacts } from "../../../state/source.js";
import type { RefundTermsOffer } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import { type Currency, textOf } from "./currency.js";
import { isRequest } from "../dialects/calls.js";
import type { Role, View } from "../dialects/types.js";
import { type Detection, forBlankId, unreadable } from "../dialects/detect.js";
import { LOCKS } from "../dialects/token-views.js";
import type { ContractResults } from "../lens/codec.js";
import { type Answers, isPerId, type ViewCall } from "../lens/view-call.js";
import type { Settings } from "../options.js";

/** A contract as one request found it. */
export interface Contract extends Detection {
  chain: Chain;
  address: Address;
  settings: Settings;
  results: ContractResults;
  currencies: Map<Address, Currency | undefined>;
  /** Its dialect's views, less those that it does not have. */
  views: Partial<Record<Role, View[]>>;
}

export function createContract(found: Omit<Contract, "views">): Contract {
  const views = Object.entries(found.dialect?.views ?? {}).flatMap(([role, declared]) => {
    const present = declared.filter(({ viewCall }) => found.results.present.has(viewCall));
    return present.length ? [[role, present]] : [];
  });
  return { ...found, views: Object.fromEntries(views) as Contract["views"] };
}

/** What the refund call did for a contract's holders. `untried`: there was none to try it as. */
export type Trial = "open" | "open-paid-later" | "shut" | "untried" | RefundError;

/** `funded`: the goal was reached for good. */
export interface SaleTrial {
  status: "open" | "shut" | "funded" | "unknown";
  isHolder: boolean;
}

/** With no id of its own, an item borrows one for the sake of detection. */
export const SAMPLE_ID = 1n;

/** What a contract said about one item. */
export class ItemResults {
  contract: Contract;
  readonly id: bigint | undefined;
  readonly account: Address | null;
  answers: Answers;
  terms?: RefundTermsOffer;
  // The rest is set by the follow-up, where the views leave a doubt.
  trial?: Trial;
  sale?: SaleTrial;
  /** `burned`: gone, with no sign of a return. `null`: the logs could not tell. */
  wasReturned?: boolean | "burned" | null;
  /** Its deadline or quote is 0 because of something that holds for the whole sale. */
  awaitsCondition?: boolean;
  claim?: RefundFacts["claim"];
  error?: RefundError;

  constructor(contract: Contract, answers: Answers, id: bigint | undefined, account: Address | null) {
    this.contract = contract;
    this.answers = answers;
    this.id = id;
    this.account = account;
  }

  /** `undefined` if there was no usable answer. */
  answer(viewCall: ViewCall): bigint | undefined {
    return this.answers.get(viewCall) ?? this.contract.results.rows[0]!.get(viewCall) ?? undefined;
  }

  /** For an answer that the item's state cannot be told without. */
  require(viewCall: ViewCall): bigint {
    const answer = this.answer(viewCall);
    if (answer !== undefined) return answer;
    throw unreadable(this.contract.address, `gives no usable answer to ${viewCall.signature}`);
  }

  /** The first answer among a role's views. A text that is tested reads as 1 or 0. */
  value(role: Role, among?: (viewCall: ViewCall) => boolean): bigint | undefined {
    for (const { viewCall, equals } of this.contract.views[role] ?? []) {
      const answer = !among || among(viewCall) ? this.answer(viewCall) : undefined;
      if (answer === undefined) continue;
      if (!equals) return answer;
      // A number in its place, such as an enum, has no letters, and says nothing that we can read.
      if (textOf(answer)) return BigInt(textOf(answer) === equals);
    }
    return undefined;
  }

  /** What a deadline for each token reads for one that nobody has minted. */
  blankDeadline(): bigint | undefined {
    const view = this.contract.views.deadline?.find(({ viewCall }) => isPerId(viewCall));
    return view && this.answer(forBlankId(view.viewCall));
  }

  /** Views that said no of this token and yes of no other: they may say so to anyone but a token's owner. */
  denials(): ViewCall[] {
    const { views, results } = this.contract;
    return [...(views.deadline ?? []), ...(views.eligible ?? []), ...(views.quote ?? [])]
      .map(({ viewCall }) => viewCall)
      .filter((viewCall) => this.answers.get(viewCall) === 0n && !results.rows.some((row) => row.get(viewCall)));
  }

  isLocked(): boolean {
    return LOCKS.some((lock) => this.answer(lock));
  }

  /** Whether any of a role's views says yes. */
  says(role: Role, among?: (viewCall: ViewCall) => boolean): boolean {
    return !!this.contract.views[role]?.some(({ viewCall }) =>
      this.value(role, (each) => each === viewCall && (!among || among(each))),
    );
  }
}

/** The return may well be a request that is paid later. A built-in dialect's other claim calls are only guesses. */
export function isPaidLater({ dialect }: Contract): boolean {
  return !!dialect?.claim.length && (!dialect.isBuiltIn || isRequest(dialect.refund[0]!));
}

export function isPersonal({ args }: ViewCall): boolean {
  return args.includes("account");
}

export function isSaleWide(viewCall: ViewCall): boolean {
  return !isPerId(viewCall) && !isPersonal(viewCall);
}
