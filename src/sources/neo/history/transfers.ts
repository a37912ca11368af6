import { RefundError } from "../../../state/error.js";
import { type Chain, request } from "../chain.js";
import type { Hash } from "../identifiers.js";

export type Transfers = Record<
  "sent" | "received",
  { assethash: Hash; txhash: string; blockindex: number; tokenid?: string; transferaddress?: string }[]
>;

const MOST_LISTED = 1_000;
const YEAR = 31_557_600_000;

/** All of an account's transfers, from the node's own index. A full list is asked for again in halves of its time. */
export async function listTransfers(
  chain: Chain,
  standard: "nep11" | "nep17",
  account: Hash,
  [from, to] = [1, Date.now() + YEAR],
): Promise<Transfers> {
  const method = `get${standard}transfers`;
  const listed = await request<Transfers>(chain, method, account, from, to);
  if (!listed) throw new RefundError("unreachable", `The node has no ${method}. Use one that tracks tokens.`);
  if (listed.sent.length + listed.received.length < MOST_LISTED || to - from < 2) return listed;
  const middle = Math.floor((from + to) / 2);
  const newer = await listTransfers(chain, standard, account, [middle, to]);
  const older = await listTransfers(chain, standard, account, [from, middle]);
  return { sent: [...newer.sent, ...older.sent], received: [...newer.received, ...older.received] };
}
