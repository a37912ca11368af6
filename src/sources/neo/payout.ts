import type { Execution } from "./chain.js";
import type { Hash, Subject } from "./identity.js";
import { GAS } from "./script.js";
import { asBytes, asHash, asInteger, asList } from "./stack.js";

export interface Payment {
  token: Hash;
  value: bigint;
}

/** What the account gained of a NEP-17 token, or of one NEP-11 id. A loss is below zero. */
export interface Movement extends Subject {
  value: bigint;
}

/** All that came to the account or left it, by `Transfer` notifications. */
export function movementsOf({ notifications }: Pick<Execution, "notifications">, account: Hash): Movement[] {
  const movements = new Map<string, Movement>();
  for (const { contract, eventname, state } of notifications) {
    const fields = asList(state);
    if (eventname !== "Transfer" || !fields) continue;
    const [from, to] = fields.map(asHash);
    // Moving NEO mints the GAS that its holders had earned anyway.
    if (contract === GAS && !from) continue;
    const id = fields.length > 3 ? (asBytes(fields[3]) ?? "") : undefined;
    const gain = (BigInt(to === account) - BigInt(from === account)) * (asInteger(fields[2]) ?? 0n);
    movements.set(contract + id, { contract, id, value: (movements.get(contract + id)?.value ?? 0n) + gain });
  }
  return [...movements.values()].filter(({ value }) => value);
}

/** The refund: in `expected` if that moved, else in the NEP-17 token that did. */
export function paymentOf(movements: Movement[], returned: Hash, expected: Hash | undefined): Payment | undefined {
  const gains = movements.filter(({ contract, id, value }) => value > 0n && id === undefined && contract !== returned);
  const gain = gains.find(({ contract }) => contract === expected) ?? gains[0];
  return gain && { token: gain.contract, value: gain.value };
}
