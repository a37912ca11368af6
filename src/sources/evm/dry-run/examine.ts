import type { Address } from "viem";
import type { RefundItem } from "../../../state/types.js";
import { mapAtMost } from "../../pool.js";
import type { Chain } from "../chain.js";
import { askAsOwner } from "../read/as-owner.js";
import { Evidence } from "../read/evidence.js";
import { type Examination, examine } from "../read/read.js";

const AT_ONCE = 3;

/** Before money moves, nothing is taken from memory. */
export async function examineThoroughly(
  chain: Chain,
  items: readonly RefundItem[],
  account: Address | null,
): Promise<Examination> {
  const examination = await examine(chain, items, { account, thorough: true });
  const read = examination.findings.filter((finding) => finding instanceof Evidence);
  await mapAtMost(AT_ONCE, read, (evidence) => askAsOwner(evidence, examination.timeline.block));
  return examination;
}
