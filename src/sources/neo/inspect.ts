import type { RefundOutlook } from "../../state/source.js";
import type { RefundItem } from "../../state/types.js";
import { orThrow } from "./ask.js";
import { type Chain, invoke } from "./chain.js";
import type { Hash } from "./identity.js";
import { scriptOf } from "./order.js";
import { paymentOf } from "./payout.js";
import { examine } from "./read.js";
import { dryRun } from "./dry-run.js";
import { attempt, call, pushBytes, pushHash, pushInteger, PUSHNULL } from "./script.js";
import { isTrue } from "./stack.js";

const STRANGER = `0x${"5e".repeat(20)}`;

/** Dry-runs a return by the item's holder, and then a transfer to a stranger and a return by them. */
export async function inspect(chain: Chain, item: RefundItem, account: Hash | null): Promise<RefundOutlook> {
  const finding = orThrow((await examine(chain, [item], account)).findings[0]!);
  const { contract, id, holder } = finding;
  if (!holder) return { resale: "unknown" };
  const own = await dryRun(chain, finding, holder);
  if ("reason" in own) return { resale: "unknown", ...(own.reason === "seller-cannot-pay" && { pays: false }) };

  const to = pushHash(STRANGER);
  const moved = id === undefined ? [pushHash(holder), to, pushInteger(own.whole)] : [to, pushBytes(id)];
  const script =
    call(contract, "transfer", [...moved, PUSHNULL]) + attempt(scriptOf({ ...own.order, account: STRANGER }));
  const execution = await invoke(chain, script, STRANGER, holder);
  if (!execution.halted || !isTrue(execution.stack[0])) return { resale: "unknown", pays: true };
  const payment = paymentOf(execution, STRANGER, contract, own.payment.token);
  const isSame = payment?.token === own.payment.token && payment.value >= own.payment.value;
  return { resale: isSame ? "transfers" : payment ? "unknown" : "ends", pays: true };
}
