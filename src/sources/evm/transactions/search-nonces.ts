import { isAddressEqual, type RpcTransaction } from "viem";
import { mapAtMost } from "../../pool.js";
import type { EvmClient } from "../rpc/request.js";
import { bisect, readNonce, readTransactions, UNSETTLED_BLOCKS } from "./past-blocks.js";
import type { Ticket } from "./ticket.js";

const MOST_BLOCKS_READ = 32;
const AT_ONCE = 4;

/**
 * The account's own mined transactions: the one with the return's nonce or, if that is unknown, the next ones unseen.
 * The ticket's cursor moves only once they have all been passed over.
 */
export async function* searchNonces(client: EvmClient, ticket: Ticket, head: number): AsyncGenerator<RpcTransaction> {
  const { account, start } = ticket;
  const cursor = ticket.nonces ?? start;
  if (head < cursor.block) return;
  const sought = ticket.nonce ?? cursor.nonce;
  const used = await readNonce(client, account, head);
  if (used <= sought) {
    const block = Math.max(start.block, head - UNSETTLED_BLOCKS);
    const wasReorged = ticket.nonces && used < cursor.nonce;
    if (wasReorged || block > cursor.block + UNSETTLED_BLOCKS) ticket.nonces = { block, nonce: used };
    return;
  }

  const sentIn = async (block: number): Promise<RpcTransaction[]> =>
    (await readTransactions(client, block)).filter(({ from }) => isAddressEqual(from, account));
  const hasSought = (sent: RpcTransaction[]): boolean => sent.some(({ nonce }) => Number(nonce) === sought);

  const { block, isExact } = await bisect(
    cursor.block,
    head,
    async (at) => (await readNonce(client, account, at)) > sought,
  );
  let sent = await sentIn(block);
  let reached = block;
  if (!isExact && !hasSought(sent)) {
    // A pruned node still has the blocks themselves.
    const length = Math.min(block - cursor.block, MOST_BLOCKS_READ);
    const blocks = Array.from({ length }, (_, index) => cursor.block + 1 + index);
    sent = (await mapAtMost(AT_ONCE, blocks, sentIn)).flat();
    reached = cursor.block + length;
  }
  yield* sent.filter(({ nonce }) => ticket.nonce === undefined || Number(nonce) === ticket.nonce);

  if (ticket.nonce === undefined) {
    // An EIP-7702 authorisation uses a nonce up with no transaction to show for it.
    const next = Math.max(reached === block ? sought + 1 : sought, ...sent.map(({ nonce }) => Number(nonce) + 1));
    ticket.nonces = { block: reached, nonce: next };
  } else if (reached < block) ticket.nonces = { block: reached, nonce: sought };
}
