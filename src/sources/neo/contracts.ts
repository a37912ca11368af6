import { RefundError } from "../../state/error.js";
import type { RefundAmount } from "../../state/types.js";
import { callViews, unreadable, type ViewGroup, type ViewResults } from "./call-views.js";
import type { Chain, Manifest } from "./chain.js";
import { asBytes, asHash, asInteger, isTrue } from "./encoding.js";
import type { Hash } from "./identifiers.js";
import { GAS, ISNULL, MANAGEMENT, NEO, pushHash, pushInteger, pushText, type Script, view, when } from "./script.js";

// A contract can be updated in place.
const TRUST_FOR = 60_000;
const METHODS = [
  ["ownerOf", 1],
  ["balanceOf", 1],
  ["balanceOf", 2],
  ["refund", 1],
  ["refund", 2],
  ["refundDeadlineOf", 1],
  ["refundOf", 1],
] as const;
const NATIVE_SYMBOLS: Record<string, Hash> = { GAS, NEO };

/** Asks the chain's own contract register, which unlike `getcontractstate` takes many at once and sends no code. */
export async function readManifests(chain: Chain, hashes: Hash[]): Promise<Map<Hash, Manifest | RefundError>> {
  const found = new Map<Hash, Manifest | RefundError>();
  const unknown = [...new Set(hashes)].filter((hash) => {
    const known = chain.contracts.get(hash);
    return !(known && performance.now() - known.readAt < TRUST_FOR && found.set(hash, known));
  });
  if (!unknown.length) return found;

  const { answers } = await callViews(chain, unknown.map(manifestViews));
  const tokens = unknown.flatMap((hash, index) => {
    const contract = manifestOf(chain, hash, answers[index]!);
    found.set(hash, contract);
    return contract instanceof RefundError ? [] : [contract.paymentToken, contract.isNft ? undefined : hash];
  });
  await readUnits(chain, tokens);
  for (const [hash, contract] of found) if (!(contract instanceof RefundError)) chain.contracts.set(hash, contract);
  return found;
}

function manifestViews(contract: Hash): ViewGroup {
  const has = (name: string, arity: number): Script =>
    view(MANAGEMENT, "hasMethod", pushHash(contract), pushText(name), pushInteger(arity));
  return {
    contract,
    calls: [
      when(has("paymentToken", 0), view(contract, "paymentToken")),
      view(MANAGEMENT, "getContract", pushHash(contract)) + ISNULL,
      ...METHODS.map(([name, arity]) => has(name, arity)),
    ],
  };
}

function manifestOf(chain: Chain, hash: Hash, answer: ViewResults): Manifest | RefundError {
  if (answer instanceof RefundError) return answer;
  const [named, ...flags] = answer;
  const [isAbsent, isNft, isToken, isDivisible, takesOne, takesTwo, hasDeadline, quotes] = flags.map(isTrue);
  if (isAbsent) return new RefundError("no-contract", `No contract at ${hash}. Check the hash, and its byte order.`);
  if (!isToken) return unreadable(hash, "is neither NEP-11 nor NEP-17");
  if (isDivisible) return unreadable(hash, "is a divisible NEP-11 token");
  const refunds = takesOne || takesTwo || hasDeadline || quotes;
  const namesBuyer = !takesOne && takesTwo && !isNft;
  if (refunds && !(hasDeadline && (takesOne || namesBuyer))) return unreadable(hash, "has only some refund methods");
  const paymentToken = chain.paymentTokens.get(hash) ?? asHash(named);
  return { isNft, refunds, quotes, namesBuyer, paymentToken, readAt: performance.now() };
}

/** Fills `chain.units`. NEP-17 lets neither symbol nor decimals change, so each token is asked once. */
export async function readUnits(chain: Chain, tokens: (Hash | undefined)[]): Promise<void> {
  const unknown = [...new Set(tokens)].filter((token) => token && !chain.units.has(token)) as Hash[];
  if (!unknown.length) return;
  const { answers } = await callViews(
    chain,
    unknown.map((contract) => ({ contract, calls: [view(contract, "symbol"), view(contract, "decimals")] })),
  );
  answers.forEach((answer, index) => {
    if (answer instanceof RefundError) {
      if (answer.code === "unreachable") throw answer;
      return;
    }
    const token = unknown[index]!;
    const symbol = asBytes(answer[0]) && atob(answer[0]!.value as string);
    const decimals = Number(asInteger(answer[1]));
    if (!symbol || !/^[!-~]{1,32}$/.test(symbol) || !(decimals >= 0 && decimals < 78)) return;
    // A look-alike would be shown as the real thing.
    if ((NATIVE_SYMBOLS[symbol.toUpperCase()] ?? token) !== token) return;
    chain.units.set(token, { decimals, symbol, currency: `neo:${chain.id}:${token}` });
  });
}

/** Nothing, for a token whose unit is unknown. */
export function amountOf(chain: Chain, token: Hash | undefined, value: bigint | undefined): RefundAmount | undefined {
  const unit = token && chain.units.get(token);
  return unit && value && value > 0n ? { value, ...unit } : undefined;
}
