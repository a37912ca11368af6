// What the errors of wallets mean, on any chain.

import type { RefundSending } from "../state/source.js";
import type { RefundReason } from "../state/types.js";

/** What a wallet's error proves. With none of these, the call may have gone out. */
export type WalletErrorKind =
  | "declined"
  | "cancelled"
  | "reverted"
  | "no-gas"
  | "wrong-account"
  | "wrong-chain"
  | "unsupported"
  | "busy"
  | "refused";

const DECLINED_WORDS =
  /user (has )?(rejected|denied|declined|cancel|refused|disapproved)|(rejected|denied|declined|cancell?ed) by (the )?user/i;
const TERSE_DECLINE =
  /^((the )?(request|signature) (was )?|transaction was )?(rejected|denied|declined|cancell?ed)\W*$/i;

// The first row that fits wins: a contract may revert with any words at all.
// The codes are those of EIP-1193, EIP-5792, WalletConnect and ethers, and from 10000 of Neo's NEP-21.
const MEANINGS: [WalletErrorKind, unknown[], RegExp?][] = [
  ["declined", [4001, 5000, 5750, 10006, "ACTION_REJECTED", "CANCELED", "CANCELLED"]],
  ["no-gas", [], /\bAA21\b/],
  ["reverted", [3], /execution reverted|reverted (with|during)|VM Exception/i],
  ["no-gas", [10007, "INSUFFICIENT_FUNDS"], /insufficient.?(funds|balance|gas)|gas required exceeds allowance/i],
  ["reverted", [10001, 10002, 10004, "UNSUPPORTED", "INVALID", "FAILED"], /state is FAULT/],
  ["declined", [], DECLINED_WORDS],
  ["declined", [], TERSE_DECLINE],
  // MetaMask's words for a smart transaction that its relay has cancelled.
  ["cancelled", [], /does not have a transaction hash/i],
  ["wrong-account", [4100], /invalid from address/i],
  ["wrong-chain", [4902, 5710], /chain ?id.*(match|different)|invalid chain ?id|unrecognized chain|is not on chain/i],
  ["unsupported", [4200, 5700, 5740, 5760, -32004, -32601, -32602]],
  ["busy", [], /already pending/i],
  // A bundler has turned the user operation down (ERC-7769).
  ["refused", [-32500, -32501, -32502, -32503, -32504, -32505, -32506, -32507, -32508]],
];

export function classifyWalletError(error: unknown): WalletErrorKind | undefined {
  const layers = layersOf(error);
  const says = (codes: unknown[], words?: RegExp): boolean =>
    layers.some(({ code, text }) => codes.includes(code) || words?.test(text));
  return MEANINGS.find(([, codes, words]) => says(codes, words))?.[0];
}

/** For an error from before the prompt, when nothing can have gone out. */
export function failedBeforePrompt(cause: unknown, unsent: RefundReason = "wallet-failed"): RefundSending {
  return classifyWalletError(cause) === "declined" ? "declined" : { unsent, cause };
}

/** For an error from the prompt, which is thrown again unless it proves that nothing went out. */
export async function failedAtPrompt(
  cause: unknown,
  explainRevert: (text: string) => RefundReason | Promise<RefundReason>,
): Promise<RefundSending> {
  const kind = classifyWalletError(cause);
  if (!kind) throw cause;
  if (kind === "declined") return kind;
  if (kind === "unsupported" || kind === "busy" || kind === "refused") return { unsent: "wallet-failed", cause };
  if (kind !== "reverted") return { unsent: kind, cause };
  const texts = layersOf(cause).map(({ text }) => text);
  return { unsent: await explainRevert(texts.join("\n")), cause };
}

/** The error and all that it wraps, in any of the ways that wallets and libraries do. Bounded, since causes can loop. */
function layersOf(error: unknown, depth = 6): { code?: unknown; text: string }[] {
  if (typeof error === "string") return [{ text: error }];
  if (!error || typeof error !== "object" || !depth) return [];
  const layer = error as Record<string, unknown>;
  // viem's own message guesses, and quotes the request. Its `details` are what was said.
  const text = layer.details ?? layer.message ?? layer.exception;
  const wrapped = ["cause", "data", "error", "originalError", "payload", "detail"];
  return [
    { code: layer.code ?? layer.type, text: typeof text === "string" ? text : "" },
    ...wrapped.flatMap((name) => layersOf(layer[name], depth - 1)),
  ];
}
