import { DECLINED_WORDS } from "../../declined.js";

/** What a wallet's error proves. With none of these, the call may have gone out. */
export type WalletErrorKind =
  "declined" | "reverted" | "no-gas" | "wrong-account" | "wrong-chain" | "unsupported" | "busy";

// EIP-1193, WalletConnect, EIP-5792 and ethers.
const DECLINED_CODES = [4001, 5000, 5750, "ACTION_REJECTED"];
const TERSE_DECLINE =
  /^((the )?(request|signature) (was )?|transaction was )?(rejected|denied|declined|cancell?ed)\W*$/i;

// The first row that fits wins: a contract may revert with any words at all.
const FAULTS: [WalletErrorKind, unknown[], RegExp?][] = [
  ["declined", DECLINED_CODES],
  ["reverted", [3], /execution reverted|reverted with|VM Exception/i],
  ["declined", [], DECLINED_WORDS],
  ["declined", [], TERSE_DECLINE],
  ["no-gas", ["INSUFFICIENT_FUNDS"], /insufficient (funds|balance)|gas required exceeds allowance|AA21\b/i],
  ["wrong-account", [4100]],
  ["wrong-chain", [4902, 5710], /chain ?id.*(match|different)|invalid chain ?id|unrecognized chain/i],
  ["unsupported", [4200, 5700, -32004, -32601, -32602]],
  ["busy", [], /already pending/i],
];

export function classifyWalletError(error: unknown): WalletErrorKind | undefined {
  const layers = layersOf(error);
  const says = (codes: unknown[], words?: RegExp): boolean =>
    layers.some(({ code, message }) => codes.includes(code) || (typeof message === "string" && words?.test(message)));
  return FAULTS.find(([, codes, words]) => says(codes, words))?.[0];
}

/** The error and all that it wraps, in any of the ways that wallets and libraries do. Bounded, since causes can loop. */
function layersOf(error: unknown, depth = 6): { code?: unknown; message?: unknown }[] {
  if (typeof error === "string") return [{ message: error }];
  if (!error || typeof error !== "object" || !depth) return [];
  const { code, message, details, cause, data, error: inner, originalError } = error as Record<string, unknown>;
  // viem's own message guesses, and quotes the request. Its `details` are what was said.
  const own = { code, message: details ?? message };
  return [own, ...[cause, data, inner, originalError].flatMap((layer) => layersOf(layer, depth - 1))];
}
