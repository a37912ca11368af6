import { mapAtMost } from "../pool.js";
import { fromBase64 } from "./bytes.js";
import { AT_ONCE, type Chain, lookUp } from "./chain.js";
import { scriptOf } from "./order.js";
import { readBalances, type Ticket } from "./ticket.js";

interface Block {
  tx: { hash: string; script: string; signers: { account: string }[] }[];
}

const BLOCKS_PER_CHECK = 64;

/** Looks for a return whose hash never came back, and gives the ticket with the hash, or with how far it got. */
export async function search(chain: Chain, ticket: Ticket, taken: readonly string[]): Promise<Ticket> {
  const { height, balances } = await readBalances(chain, ticket);
  if (height <= ticket.searched) return ticket;
  if (balances === ticket.balances) return { ...ticket, searched: height };

  const length = Math.min(height - ticket.searched, BLOCKS_PER_CHECK);
  const blocks = await mapAtMost(AT_ONCE, Array.from({ length }), (_, offset) =>
    lookUp<Block>(chain, "getblock", ticket.searched + offset + 1, 1),
  );
  const wanted = scriptOf(ticket);
  const found = blocks
    .flatMap((block) => block?.tx ?? [])
    .find(
      ({ hash, script, signers }) =>
        !taken.includes(hash) &&
        signers.some(({ account }) => account === ticket.account) &&
        fromBase64(script).includes(wanted),
    );
  if (found) return { ...ticket, hash: found.hash };
  if (blocks.includes(undefined)) return ticket;
  const searched = ticket.searched + length;
  // Until the search reaches the head, no balances may cut it short.
  return { ...ticket, searched, balances: searched === height ? balances : "" };
}
