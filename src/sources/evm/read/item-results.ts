import type { Address } from "viem";
import { RefundError } from "../../../state/error.js";
import type { RefundFacts } from "../../../state/source.js";
import type { RefundTermsOffer } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import { type Detection, forBlankId, isRequest, unreadable } from "../dialects/detect.js";
import { BALANCE, BALANCE_OF_ID, LOCKS, OWNER, SUPPLY_OF_ID, SYMBOL } from "../dialects/token-views.js";
import type { Role, View } from "../dialects/types.js";
import type { ContractResults } from "../lens/codec.js";
import { type Answers, isPerId, type ViewCall } from "../lens/view-call.js";
import type { Settings } from "../options.js";
import { wholeDays } from "../time/timeline.js";
import { type Currency, currencyOn, textOf } from "./currency.js";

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

/** What the refund call did for a contract's holders. `untried`: there was none to try it as. */
export type Trial = "open" | "open-paid-later" | "shut" | "untried" | RefundError;

/** `funded`: the goal was reached for good. */
export interface SaleTrial {
  status: "open" | "shut" | "funded" | "unknown";
  isHolder: boolean;
}

/** Who has the item, and whether there is a purchase to read at all. */
export interface Holding {
  purchase: "found" | "none" | "spent";
  isHolder: boolean;
  /** Divisible items only. Each part is left out where no view gives it. */
  divisible?: { unit?: Currency; quantity?: bigint };
}

/** With no id of its own, an item borrows one for the sake of detection. */
export const SAMPLE_ID = 1n;

const DEAD = 0xdeadn;
const NO_PURCHASE: Holding = { purchase: "none", isHolder: false };

export function createContract(found: Omit<Contract, "views">): Contract {
  const views = Object.entries(found.dialect?.views ?? {}).flatMap(([role, declared]) => {
    const present = declared.filter(({ viewCall }) => found.results.present.has(viewCall));
    return present.length ? [[role, present]] : [];
  });
  return { ...found, views: Object.fromEntries(views) as Contract["views"] };
}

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
  /** Its deadline, flag or quote is 0 because of something that holds for the whole sale. */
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
    const { results } = this.contract;
    return refundViewsOf(this.contract).filter(
      (viewCall) => this.answers.get(viewCall) === 0n && !results.rows.some((row) => row.get(viewCall)),
    );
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

/** The views whose 0 says that there is no refund. */
export function refundViewsOf({ views }: Contract): ViewCall[] {
  return [...(views.deadline ?? []), ...(views.quote ?? []), ...(views.eligible ?? [])].map(({ viewCall }) => viewCall);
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

export function holdingOf(itemResults: ItemResults): Holding {
  const { kind, address, dialect } = itemResults.contract;
  const hasId = itemResults.id !== undefined;
  if (kind === "erc721") return hasId ? nftHolding(itemResults) : NO_PURCHASE;
  if (kind === "erc1155") return hasId ? editionHolding(itemResults) : NO_PURCHASE;
  if (hasId && dialect) throw new RefundError("invalid-item", `${address} has no token ids. Leave out tokenId.`);
  if (kind === "sale") return saleHolding(itemResults);
  return kind === "erc20" ? fungibleHolding(itemResults) : escrowHolding(itemResults);
}

/** The holder of an ERC-721 token, unless it is burned, unminted or back with its contract. */
export function ownerOf(itemResults: ItemResults): bigint | undefined {
  const owner = itemResults.answer(OWNER);
  return owner && owner !== DEAD && !isWithContract(itemResults) ? owner : undefined;
}

export function isOwnedByAccount(itemResults: ItemResults): boolean {
  return !!itemResults.account && ownerOf(itemResults) === BigInt(itemResults.account);
}

/** It may have been returned, or be stock that was never sold. */
export function isWithContract(itemResults: ItemResults): boolean {
  const { address, settings } = itemResults.contract;
  return [address, settings.refundContract].some((each) => each && itemResults.answer(OWNER) === BigInt(each));
}

/** For an ERC-721 token. */
export function isNftReturned(itemResults: ItemResults): boolean {
  return itemResults.says("used") || nftHolding(itemResults).purchase === "spent";
}

function nftHolding(itemResults: ItemResults): Holding {
  if (ownerOf(itemResults)) {
    const isHolder = isOwnedByAccount(itemResults);
    return { purchase: isHolder || itemResults.trial || !isPersonalWindow(itemResults) ? "found" : "none", isHolder };
  }
  // With no owner, only a deadline that an unminted id would not have shows that there once was one.
  const deadline = itemResults.value("deadline", isPerId);
  const wasSold =
    itemResults.wasReturned ||
    itemResults.answer(OWNER) === DEAD ||
    (deadline && deadline !== itemResults.blankDeadline());
  const isStock = isWithContract(itemResults) && itemResults.value("used") === 0n;
  return wasSold && !isStock ? { purchase: "spent", isHolder: false } : NO_PURCHASE;
}

function editionHolding(itemResults: ItemResults): Holding {
  const { chain, address } = itemResults.contract;
  const quantity = quantityOf(itemResults, itemResults.require(BALANCE_OF_ID));
  const currency = `eip155:${chain.id}/erc1155:${address}/${itemResults.id}`;
  const unit = { decimals: 0, symbol: textOf(itemResults.answer(SYMBOL)), currency };
  const isOnSale =
    !isPersonalWindow(itemResults) && (itemResults.value("deadline") || itemResults.answer(SUPPLY_OF_ID));
  return { purchase: quantity || isOnSale ? "found" : "none", isHolder: quantity > 0n, divisible: { unit, quantity } };
}

function fungibleHolding(itemResults: ItemResults): Holding {
  const { chain, address, results, dialect } = itemResults.contract;
  if (!dialect) return { purchase: "found", isHolder: !!itemResults.account && !!itemResults.answer(BALANCE) };
  const quantity = quantityOf(itemResults, itemResults.require(BALANCE));
  const held = { isHolder: quantity > 0n, divisible: { unit: currencyOn(chain, address, results), quantity } };
  if (itemResults.trial || !isPersonalWindow(itemResults)) return { ...held, purchase: quantity ? "found" : "none" };

  // Tokens alone show no purchase: they may have been a gift. Nor does a window added to a purchase time of 0.
  const deadline = itemResults.value("deadline", isPersonal);
  const owed = itemResults.value("quote", isPersonal);
  const hasBought = itemResults.account && ((deadline && !wholeDays(Number(deadline))) || owed);
  return { ...held, purchase: !hasBought ? "none" : quantity || owed !== 0n ? "found" : "spent" };
}

/** The published standard has no views, so an account may have paid in without the escrow saying so. */
function escrowHolding(itemResults: ItemResults): Holding {
  const { settings, currencies } = itemResults.contract;
  const unit = currencies.get(settings.paymentToken!);
  const balance = itemResults.account ? itemResults.answer(BALANCE) : 0n;
  const quantity = balance && quantityOf(itemResults, balance);
  return { purchase: quantity === 0n ? "none" : "found", isHolder: quantity !== 0n, divisible: { unit, quantity } };
}

/** Where no view says what the account paid in, a dry run does. */
function saleHolding(itemResults: ItemResults): Holding {
  const isHolder = itemResults.sale?.isHolder ?? (!!itemResults.account && itemResults.value("paidIn") !== 0n);
  return { purchase: isHolder ? "found" : "none", isHolder };
}

function quantityOf(itemResults: ItemResults, balance: bigint): bigint {
  const limit = itemResults.value("returnable") ?? balance;
  return !itemResults.account ? 0n : limit < balance ? limit : balance;
}

/** The window is the account's own, and says nothing of anyone else's. */
export function isPersonalWindow({ contract: { views, dialect } }: ItemResults): boolean {
  if (!dialect) return false;
  const timing = views.deadline ?? views.active ?? views.ended ?? views.started;
  return !timing || isPersonal(timing[0]!.viewCall);
}
