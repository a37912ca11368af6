import type { Address } from "viem";
import { RefundError } from "../../../state/error.js";
import { defined } from "../../../state/plain-data.js";
import type { RefundFacts } from "../../../state/source.js";
import type { RefundRules, RefundWindow } from "../../../state/types.js";
import { NO_WINDOW } from "../../../state/window.js";
import { isPerId, type ViewCall } from "../lens/view-call.js";
import { NATIVE, toAddress } from "../rpc/values.js";
import type { Timeline } from "../time/timeline.js";
import {
  type Holding,
  holdingOf,
  isNftReturned,
  isPaidLater,
  isPersonal,
  isPersonalWindow,
  isWithContract,
  type ItemResults,
  ownerOf,
  refundViewsOf,
  type SaleTrial,
} from "./item-results.js";
import { mayYetChange, purchaseWindow, saleWindow, unitOf } from "./window.js";

/** What the contract says it would pay, for the token or for all that the account may return. */
export interface Quote {
  value?: bigint;
  /** Left out where nothing but a dry run can tell. */
  currency?: Address;
  /** The currency comes from a getter or a setting, and not only from a standard. */
  isNamed: boolean;
}

/** What an item's views leave open, and further requests can settle. */
export type Doubt = "sale" | "no-window" | "no-owner" | "denied" | "blank" | "escrow" | "closed" | "claim";

const SHUT: RefundWindow = { status: "open", deadline: null, opens: null };
const OPEN: RefundWindow = { status: "open", deadline: null };

/** Throws a `RefundError` where the contract's answers settle nothing. */
export function factsOf(itemResults: ItemResults, timeline: Timeline): RefundFacts {
  const { contract, trial, claim, error } = itemResults;
  if (error) throw error;
  const holding = holdingOf(itemResults);
  if (!contract.dialect) {
    return { window: NO_WINDOW, isHolder: holding.isHolder, ...(!contract.settings.dialect && { noRefundCall: true }) };
  }
  if (trial instanceof RefundError && !claim) throw trial;

  const facts = itemResults.sale ? saleFacts(itemResults.sale) : tokenFacts(itemResults, holding, timeline);
  const rules = rulesOf(itemResults);
  if (rules) facts.rules = rules;
  if (claim) facts.claim = claim;
  return facts;
}

function saleFacts({ status, isHolder }: SaleTrial): RefundFacts {
  return { window: { open: OPEN, shut: SHUT, funded: NO_WINDOW, unknown: null }[status], isHolder, personal: true };
}

function tokenFacts(itemResults: ItemResults, holding: Holding, timeline: Timeline): RefundFacts {
  const { contract, id, trial } = itemResults;
  const { purchase, isHolder, divisible } = holding;
  const facts: RefundFacts = { window: null, isHolder };
  const isNft = contract.kind === "erc721";
  if (isPersonalWindow(itemResults) && !(trial && isNft)) facts.personal = true;
  const concernsItem = (viewCall: ViewCall): boolean => isHolder || !isPersonal(viewCall);
  if (itemResults.wasReturned === "burned") return { ...facts, window: NO_WINDOW, absent: true };
  const isAboutItem = id !== undefined || !!divisible || contract.kind === "sale";
  if (purchase === "spent" || (isAboutItem && itemResults.says("used", isNft ? concernsItem : undefined)))
    return { ...facts, window: NO_WINDOW, used: true };

  if (contract.kind === "escrow" && trial === "shut") return stoppedEscrowFacts(itemResults, holding);
  if (purchase === "none") {
    // A token that its contract holds is on sale only if it was never returned.
    const mayBeReturned = itemResults.wasReturned === null && isWithContract(itemResults);
    const window = trial === "shut" ? SHUT : mayBeReturned ? null : saleWindow(itemResults, timeline);
    return { ...facts, window, ...(isNft && id !== undefined && !ownerOf(itemResults) && { absent: true }) };
  }

  const window = trial === "shut" ? SHUT : purchaseWindow(itemResults, timeline);
  const { value, currency } = quoteOf(itemResults, holding, timeline);
  const isRunning = window.status === "open" && window.opens === undefined;
  const isWorthless = isRunning && value === 0n && itemResults.value("quote", concernsItem) === 0n;
  // A lock may be all that the flag objects to, and a lock can lift.
  const isIneligible = isRunning && itemResults.value("eligible", concernsItem) === 0n && !itemResults.isLocked();
  const mayOpen = isIneligible ? itemResults.awaitsCondition : mayYetChange(itemResults, "quote");
  if (itemResults.says("excluded", concernsItem)) facts.window = NO_WINDOW;
  else if (isIneligible || isWorthless) facts.window = mayOpen ? { ...window, opens: null } : NO_WINDOW;
  else facts.window = window;

  const unit = divisible?.unit;
  if (divisible?.quantity && unit) facts.returnable = { value: divisible.quantity, ...unit };
  const money = currency && contract.currencies.get(currency);
  if (value && money && facts.window.status !== "none") {
    const isForOne = unit && contract.dialect!.quotePerToken;
    const quantity = facts.returnable ?? (isForOne ? { value: 10n ** BigInt(unit.decimals), ...unit } : undefined);
    facts.quote = { value, ...money, ...(quantity && { quantity }) };
  }
  return facts;
}

/** With no view of what it holds, an escrow that has stopped looks just like one that has paid everything back. */
function stoppedEscrowFacts({ contract, terms }: ItemResults, { divisible }: Holding): RefundFacts {
  if (divisible!.quantity || terms) return { window: null, isHolder: !!divisible!.quantity, personal: true };
  const message = `The escrow ${contract.address} would refund this account nothing now, and has no view that says why.`;
  throw new RefundError("no-purchase", `${message} Give the item \`terms\` to show until there is a purchase.`);
}

function rulesOf(itemResults: ItemResults): RefundRules | undefined {
  const { falling, item, token, isBuiltIn, claim } = itemResults.contract.dialect!;
  const paidLater = itemResults.trial === "open-paid-later" || (!isBuiltIn && claim.length > 0);
  if (!falling && !item && token !== "sale" && !paidLater) return undefined;
  const penalty = Number(itemResults.value("penalty")) / 100;
  return defined({
    falls: falling,
    penalty: penalty || undefined,
    item: token === "sale" ? "none" : item,
    paidLater: paidLater || undefined,
  });
}

export function quoteOf(itemResults: ItemResults, { divisible }: Holding, timeline: Timeline): Quote {
  const { dialect, settings, kind } = itemResults.contract;

  const named = settings.paymentToken ?? addressOfCurrency(itemResults.value("currency"));
  // ERC-5507 quotes in wei, and nothing else that we detect counts blocks.
  const isStandard = (): boolean =>
    !dialect!.unit && unitOf(itemResults, itemResults.value("deadline") ?? 0n, timeline) === "blocks";
  const currency = named ?? (dialect!.quoteInNative || isStandard() ? NATIVE : undefined);

  let value = itemResults.value("quote") ?? (kind === "escrow" ? divisible!.quantity : undefined);
  if (value && divisible?.quantity && dialect!.quotePerToken) {
    value = divisible.unit && (value * divisible.quantity) / 10n ** BigInt(divisible.unit.decimals);
  }
  return { value, currency, isNamed: !!named };
}

/** Contracts name the chain's own currency by zero or by 0xEeee…EEeE. */
function addressOfCurrency(value: bigint | undefined): Address | undefined {
  if (value === undefined || value >> 160n) return undefined;
  const address = value ? toAddress(value) : NATIVE;
  return /^0xe{40}$/.test(address) ? NATIVE : address;
}

/** `facts` are what the views alone give. Before money moves, the dry run itself asks owners and escrows. */
export function doubtOf(itemResults: ItemResults, facts: RefundFacts, isThorough?: boolean): Doubt | undefined {
  const { kind, dialect } = itemResults.contract;
  if (!dialect) return undefined;
  if (kind === "sale" && isTried(itemResults)) return "sale";
  // A flag that says "not returned" settles it as well as one that says "returned".
  if (facts.absent && itemResults.value("used") === undefined) return "no-owner";
  if (!facts.used && !facts.absent && isTried(itemResults)) return "no-window";

  if (!isThorough && kind === "escrow") return facts.isHolder && !showsWindow(itemResults) ? "escrow" : undefined;
  const isDenied = !facts.used && facts.window?.status === "none";
  if (!isThorough && isDenied && ownerOf(itemResults) && itemResults.denials().length) return "denied";
  const isUnexplained = kind === "erc20" && facts.isHolder && !facts.window;
  if ((isDenied || isUnexplained) && blankViewOf(itemResults)) return "blank";
  if (facts.isHolder && facts.window?.status === "closed") return "closed";
  return mayHaveClaim(itemResults) ? "claim" : undefined;
}

/** The item's own deadline, flag or quote, if it is 0 for all in the reading, as it may be before a milestone. */
export function blankViewOf(itemResults: ItemResults): ViewCall | undefined {
  const { results, dialect, kind } = itemResults.contract;
  const isOwn = kind === "erc20" ? isPersonal : isPerId;
  if (!dialect!.isBuiltIn || dialect!.falling || itemResults.says("excluded")) return undefined;
  return refundViewsOf(itemResults.contract).find(
    (view) => isOwn(view) && itemResults.answer(view) === 0n && !results.rows.some((row) => row.get(view)),
  );
}

/** A credit follows a return. An NFT shows whether it has had one, and other items do not. */
export function mayHaveClaim(itemResults: ItemResults): boolean {
  const { contract, account, id } = itemResults;
  if (!account || !contract.dialect!.claim.length) return false;
  if (contract.kind === "erc20" || contract.kind === "sale") return true;
  return id !== undefined && (contract.kind === "erc1155" || isPaidLater(contract) || isNftReturned(itemResults));
}

/** No view shows its window, so the refund call is tried. Under `dry-run-only` that is left to the button. */
function isTried(itemResults: ItemResults): boolean {
  const { name, token } = itemResults.contract.dialect!;
  return name !== "dry-run-only" && token !== "escrow" && !showsWindow(itemResults);
}

function showsWindow(itemResults: ItemResults): boolean {
  const roles = ["active", "started", "ended"] as const;
  return !!itemResults.contract.views.deadline || roles.some((role) => itemResults.value(role) !== undefined);
}
