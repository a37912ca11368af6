import { askUntil, type Chain, type Execution, invoke } from "./chain.js";
import type { Hash } from "./identity.js";
import { type Order, scriptOf } from "./order.js";
import {
  attempt,
  balanceOf,
  call,
  COUNT_NOTIFICATIONS,
  LEDGER,
  pushBytes,
  pushHash,
  pushInteger,
  PUSHNULL,
  type Script,
  view,
} from "./script.js";
import { asInteger, asList, isTrue } from "./stack.js";

/** A return to try. With `seller`, the item is first transferred from there to the order's account. */
export interface TrialOrder extends Order {
  seller?: Hash;
}

/** What one return did. */
export interface Measurement extends Pick<Execution, "notifications"> {
  /** How far the account's balance of the item's token fell. */
  taken: bigint;
}

const VALUES_PER_ORDER = 6;

/**
 * Runs the returns one after another in one script, at a block no older than `height`. Gives the fault's text if the
 * script fails. Of several, one that throws is left out; one alone is not caught, so that its text is heard.
 */
export async function measure(
  chain: Chain,
  orders: readonly TrialOrder[],
  height: number | undefined,
): Promise<(Measurement | undefined)[] | string> {
  const guard = orders.length > 1 ? attempt : (script: Script): Script => script;
  const script = orders.map((order) => {
    const balance = attempt(balanceOf(order.contract, order.account));
    const transfer = order.seller ? guard(transferOf(order)) : PUSHNULL;
    return transfer + COUNT_NOTIFICATIONS + balance + guard(scriptOf(order)) + balance + COUNT_NOTIFICATIONS;
  });
  const signers = new Set(orders.flatMap(({ account, seller }) => (seller ? [account, seller] : account)));

  const { halted, exception, stack, notifications } = await askUntil(
    height,
    () => invoke(chain, view(LEDGER, "currentIndex") + script.join(""), ...signers),
    (execution) => (execution.halted ? Number(asInteger(execution.stack[0])) : Infinity),
  );
  if (!halted) return exception ?? "";
  return orders.map(({ seller }, index) => {
    const [moved, first, before, result, after, last] = stack.slice(1 + index * VALUES_PER_ORDER);
    if ((seller && !isTrue(moved)) || (orders.length > 1 && asList(result))) return undefined;
    return {
      taken: (asInteger(before) ?? 0n) - (asInteger(after) ?? 0n),
      notifications: notifications.slice(Number(asInteger(first)), Number(asInteger(last))),
    };
  });
}

/** The seller's transfer of the item to the order's account. */
export function transferOf({ contract, id, quantity, account, seller }: TrialOrder): Script {
  const to = pushHash(account);
  const moved = id === undefined ? [pushHash(seller!), to, pushInteger(BigInt(quantity!))] : [to, pushBytes(id)];
  return call(contract, "transfer", [...moved, PUSHNULL]);
}
