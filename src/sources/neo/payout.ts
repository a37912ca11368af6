import type { Execution } from "./chain.js";
import type { Hash } from "./identity.js";
import { GAS } from "./script.js";
import { asHash, asInteger, asList } from "./stack.js";

export interface Payment {
  token: Hash;
  value: bigint;
}

/** What the account gained, by NEP-17 `Transfer` notifications: in `expected` if that moved, else in what did. */
export function paymentOf(
  { notifications }: Execution,
  account: Hash,
  returned: Hash,
  expected: Hash | undefined,
): Payment | undefined {
  const gains = new Map<Hash, bigint>();
  for (const { contract, eventname, state } of notifications) {
    const fields = asList(state);
    if (eventname !== "Transfer" || fields?.length !== 3 || contract === returned) continue;
    const [from, to] = fields.map(asHash);
    // Moving NEO mints the GAS that its holders had earned anyway.
    if (contract === GAS && !from) continue;
    const sign = BigInt(to === account) - BigInt(from === account);
    gains.set(contract, (gains.get(contract) ?? 0n) + sign * (asInteger(fields[2]) ?? 0n));
  }
  const payments = [...gains].map(([token, value]) => ({ token, value })).filter(({ value }) => value > 0n);
  return payments.find(({ token }) => token === expected) ?? payments[0];
}
