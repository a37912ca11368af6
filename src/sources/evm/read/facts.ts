import type { Address } from "viem";
import type { RefundFacts } from "../../../state/source.js";
import type { RefundWindow } from "../../../state/types.js";
import { NATIVE, toAddress } from "../rpc/address.js";
import { OWNER } from "../dialects/token-views.js";
import type { ViewCall } from "../lens/view-call.js";
import type { Timeline } from "../time/timeline.js";
import { type ItemResults, isPersonal } from "./item-results.js";
import { type Holding, holdingOf, isPersonalWindow } from "./holding.js";
import { purchaseWindow, saleWindow, unitOf } from "./window.js";

/** What the contract says it would pay, for the token or for all that the account may return. */
export interface Quote {
  value?: bigint;
  /** Left out where nothing but a dry run can tell. */
  currency?: Address;
  /** The currency comes from a getter or a setting, and not only from a standard. */
  isNamed: boolean;
}

const NO_WINDOW: RefundWindow = { status: "none", deadline: null };

/** Throws a `RefundError` where the evidence settles nothing. */
export function factsOf(itemResults: ItemResults, timeline: Timeline): RefundFacts {
  const holding = holdingOf(itemResults);
  const { purchase, isHolder, divisible } = holding;
  const { dialect, currencies } = itemResults.contract;
  if (!dialect) return { window: provesNoRefunds(itemResults, holding) ? NO_WINDOW : null, isHolder };

  const facts: RefundFacts = { window: null, isHolder };
  if (isPersonalWindow(itemResults)) facts.personal = true;
  const isAboutItem = itemResults.id !== undefined || !!divisible;
  if (purchase === "spent" || (isAboutItem && itemResults.says("used")))
    return { ...facts, window: NO_WINDOW, used: true };
  if (purchase === "none") {
    const isOneToken = itemResults.contract.kind === "erc721" && itemResults.id !== undefined;
    return { ...facts, window: saleWindow(itemResults, timeline), ...(isOneToken && { absent: true }) };
  }

  const window = purchaseWindow(itemResults, timeline);
  const { value, currency } = quoteOf(itemResults, holding, timeline);
  const isRunning = window.status === "open" && window.opens === undefined;
  const concernsItem = (viewCall: ViewCall): boolean => isHolder || !isPersonal(viewCall);
  const isWorthless = value === 0n && itemResults.value("quote", concernsItem) === 0n;
  // A lock may be all that the flag objects to, and a lock can lift.
  const isIneligible = itemResults.value("eligible", concernsItem) === 0n && !itemResults.isLocked();
  const isBarred = isRunning && (isWorthless || isIneligible);
  facts.window = isBarred || itemResults.says("excluded", concernsItem) ? NO_WINDOW : window;

  if (divisible?.quantity && divisible.unit) facts.returnable = { value: divisible.quantity, ...divisible.unit };
  const money = currency && currencies.get(currency);
  if (value && money && facts.window.status !== "none") facts.quote = { value, ...money };
  return facts;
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

/** A view can look absent for an id that does not exist, so only one that does can show that there are none. */
function provesNoRefunds(itemResults: ItemResults, { purchase }: Holding): boolean {
  const { kind } = itemResults.contract;
  if (itemResults.id === undefined && kind === "erc721") return !!itemResults.answer(OWNER);
  return kind === "erc1155" ? itemResults.id !== undefined : purchase !== "none";
}
