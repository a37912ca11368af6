import { toHex } from "viem";
import { sharedReasonOf } from "../../../state/plan.js";
import type { RefundReason } from "../../../state/types.js";
import { call, type CallResult } from "../rpc/call.js";
import type { Chain } from "../chain.js";
import { prepare } from "../dry-run/prepare.js";
import { isSilent, meaningOf, type Revert } from "../dry-run/reverts.js";
import type { Payload } from "../dry-run/payload.js";
import type { EvmClient } from "../rpc/request.js";

/** The same call, on the state that its block left. */
export function replay(client: EvmClient, { account, to, data }: Payload, block: number): Promise<CallResult> {
  return call(client, { from: account, to, data }, toHex(block));
}

/** Why a call failed. A receipt does not say, and a revert's text can mislead, so the lines are dry-run again. */
export async function reasonOf(chain: Chain, payload: Payload, revert?: Revert): Promise<RefundReason> {
  const lines = payload.lines.map(({ quantity, ...item }) => ({
    item: { ...item, chainId: chain.id },
    quantity: quantity === undefined ? undefined : BigInt(quantity),
  }));
  const plan = await prepare(() => chain, lines, { account: payload.account });
  if (plan.refused.length) return sharedReasonOf(plan) ?? "unknown";

  // The obstacle has gone since, or the node has not yet seen it.
  if (!revert || isSilent(revert) || lines.length > 1) return "unknown";
  const meaning = meaningOf(revert, payload.to, chain.settings.get(payload.lines[0]!.contract)?.errors);
  return meaning === "payment-failed" ? "seller-cannot-pay" : meaning;
}
