import { RefundError } from "../../state/error.js";
import { type Answer, ask, type Question, unreadable } from "./ask.js";
import type { Chain, Contract } from "./chain.js";
import type { Hash } from "./identity.js";
import { ISNULL, MANAGEMENT, pushHash, pushInteger, pushText, type Script, view, when } from "./script.js";
import { asHash, isTrue } from "./stack.js";
import { learnUnits } from "./units.js";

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

/** Asks the chain's own contract register, which unlike `getcontractstate` takes many at once and sends no code. */
export async function readContracts(chain: Chain, hashes: Hash[]): Promise<Map<Hash, Contract | RefundError>> {
  const found = new Map<Hash, Contract | RefundError>();
  const unknown = [...new Set(hashes)].filter((hash) => {
    const known = chain.contracts.get(hash);
    return !(known && performance.now() - known.readAt < TRUST_FOR && found.set(hash, known));
  });
  if (!unknown.length) return found;

  const { answers } = await ask(chain, unknown.map(questionOf));
  const tokens = unknown.flatMap((hash, index) => {
    const contract = contractOf(chain, hash, answers[index]!);
    found.set(hash, contract);
    return contract instanceof RefundError ? [] : [contract.paymentToken, contract.isNft ? undefined : hash];
  });
  await learnUnits(chain, tokens);
  for (const [hash, contract] of found) if (!(contract instanceof RefundError)) chain.contracts.set(hash, contract);
  return found;
}

function questionOf(contract: Hash): Question {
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

function contractOf(chain: Chain, hash: Hash, answer: Answer): Contract | RefundError {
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
