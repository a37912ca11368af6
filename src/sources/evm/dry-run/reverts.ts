import { decodeAbiParameters, type Hex } from "viem";
import type { EvmContractSettings, RevertReason } from "../options.js";
import { selectorOf } from "../rpc/call.js";

export interface Revert {
  data: Hex;
  /** The node's own message, for one that leaves the data out. */
  text: string;
  cause?: unknown;
}

/** `payment-failed` means an empty escrow only if the contract really is short. */
export type RevertMeaning = RevertReason | "payment-failed";

const ERROR_STRING = "0x08c379a0";
const ERC20_INSUFFICIENT_BALANCE = "ERC20InsufficientBalance(address,uint256,uint256)";

// Texts are matched in lower case, with underscores as spaces. The first row that fits wins.
const MEANINGS: [RevertMeaning, RegExp, string[]][] = [
  [
    "not-eligible",
    /freely minted|free mint|owner mint|revoked|resold|not init(ial)? holder|ownable: caller|not (refundable|eligible)|non-?refundable|nothing to (refund|claim|withdraw)|no (pending )?(request|credit)/,
    [
      "NoRefundableValue()",
      "RefundZeroAmount()",
      "RefundCallerNotInitialOwner()",
      "OwnableUnauthorizedAccount(address)",
      "ONLY_KEY_MANAGER_OR_APPROVED()",
    ],
  ],
  [
    "already-used",
    /^(\w+: )?(token )?refunded\W*$|already (been )?(refunded|returned|used|redeemed)/,
    ["RefundHasAlreadyBeenMade()", "AlreadyRefunded()"],
  ],
  [
    "expired",
    /expired|(period|window) (has |is )?(ended|closed|over)|deadline (has )?(passed|reached)/,
    ["RefundNotActive()", "RefundGuaranteeExpired()", "RefundExpired()", "KEY_NOT_VALID()"],
  ],
  [
    "not-open-yet",
    /(not|n't) (yet )?(been )?(started|begun|failed|missed|cancell?ed|finali[sz]ed|enabled)|not (yet open|open yet)|too early/,
    ["EventNotCancelled()", "EventNotCanceled()", "NotCancelled()", "NotCanceled()", "TooEarly()"],
  ],
  [
    "not-owner",
    /not (the )?(token )?owner|not your|must own|only (the )?buyer|incorrect owner/,
    [
      "MustOwnToken()",
      "RefundCallerNotOwner()",
      "TransferFromIncorrectOwner()",
      "ERC721IncorrectOwner(address,uint256,address)",
    ],
  ],
  [
    "locked",
    /^(?!.*\bnot (paused|locked|frozen)).*\b(paused|locked|frozen)\b/,
    ["EnforcedPause()", "CantTransferTokenOnLoan()"],
  ],
  [
    "seller-cannot-pay",
    /address: insufficient balance/,
    ["AddressInsufficientBalance(address)", "InsufficientBalance(uint256,uint256)"],
  ],
  [
    "too-many",
    /more than paid|not enough tokens|buyer fund is not enough|burn amount exceeds/,
    [ERC20_INSUFFICIENT_BALANCE, "ERC1155InsufficientBalance(address,uint256,uint256,uint256)"],
  ],
  [
    "payment-failed",
    /(transfer|payment|send|call) failed|failed to (send|transfer)|unable to send|exceeds balance|insufficient (balance|funds)|safeerc20/,
    ["RefundNotSucceed()", "FailedCall()", "FailedInnerCall()", "SafeERC20FailedOperation(address)", "Panic(uint256)"],
  ],
];

/** What a revert says by itself, before any fact is weighed against it. `payer` is the contract that owes the refund. */
export function meaningOf(revert: Revert, payer: Hex, own: EvmContractSettings["errors"] = {}): RevertMeaning {
  if (isSilent(revert)) return "payment-failed";
  const selector = revert.data.slice(0, 10).toLowerCase();
  const text = normalise(textOf(revert));

  for (const [pattern, reason] of Object.entries(own)) {
    const named = /^\w+$/.test(pattern) ? `${pattern}()` : pattern;
    if (selector === pattern.toLowerCase() || selector === selectorOf(named)) return reason;
    if (text && text.includes(normalise(pattern))) return reason;
  }
  // The same error comes from the payment token when it is the contract that is short.
  const isAboutPayer = revert.data.slice(34, 74).toLowerCase() === payer.slice(2);
  if (isAboutPayer && selector === selectorOf(ERC20_INSUFFICIENT_BALANCE)) return "seller-cannot-pay";

  const row = MEANINGS.find(
    ([, texts, errors]) => texts.test(text) || errors.map(selectorOf).includes(selector as Hex),
  );
  return row?.[0] ?? "unknown";
}

/** As from a function that does not exist, or a payment that failed. */
export function isSilent(revert: Revert): boolean {
  return revert.data === "0x" && !textOf(revert);
}

/** The same for one error or text, whatever a custom error's arguments. */
export function revertKey(revert: Revert): string {
  return revert.data.slice(0, 10) + textOf(revert);
}

function textOf({ data, text }: Revert): string {
  if (data === "0x") return /revert(?:ed)?(?::| with reason string) '?(.*[^'])/.exec(text)?.[1] ?? "";
  if (!data.startsWith(ERROR_STRING)) return "";
  try {
    return decodeAbiParameters([{ type: "string" }], `0x${data.slice(10)}`)[0].slice(0, 500);
  } catch {
    return "";
  }
}

function normalise(text: string): string {
  return text.toLowerCase().replaceAll("_", " ").trim();
}
