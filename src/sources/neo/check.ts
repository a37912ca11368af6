import type { RefundProgress } from "../../state/source.js";
import { mapAtMost } from "../pool.js";
import { readViews } from "./call-views.js";
import { AT_ONCE, type Chain, request } from "./chain.js";
import { amountOf, readUnits } from "./contracts.js";
import { asInteger, fromBase64 } from "./encoding.js";
import { feePaidBy, movementsOf, paymentOf, readExecution, readTransaction, reasonOf } from "./execution.js";
import { scriptOf } from "./invocation.js";
import { GAS, LEDGER, pushHash, view } from "./script.js";
import { explorerUrlOf, readBalances, type Ticket } from "./send.js";

interface Block {
  tx: { hash: string; script: string; signers: { account: string }[] }[];
}

const BLOCKS_PER_CHECK = 64;

export async function check(chain: Chain, stored: Ticket, taken: readonly string[]): Promise<RefundProgress> {
  const ticket = stored.hash ? stored : await findTransaction(chain, stored, taken);
  const { hash } = ticket;
  if (!hash) return { step: "signing", ticket: JSON.stringify(ticket) };

  const execution = await readExecution(chain, hash);
  // Height and absence come from one script, so they are true of the same block even behind a load balancer.
  const [{ height }, place] = await readViews(chain, view(LEDGER, "getTransactionHeight", pushHash(hash)));
  const minedAt = Number(asInteger(place));
  const known = { ticket: JSON.stringify(ticket), transaction: hash, explorerUrl: explorerUrlOf(chain, hash) };
  if (!execution) {
    if (minedAt !== -1) return { ...known, step: "confirmed" };
    const validUntil = await validUntilOf(chain, ticket);
    if (height > validUntil) return { step: "rejected", reason: "dropped", height, final: true };
    return { ...known, step: "submitted", ticket: JSON.stringify({ ...ticket, validUntil }) };
  }

  // A log with no block comes from a node that is further on, or is older than scripts can look back.
  const final = minedAt > 0;
  const ending = { ...known, height: final ? minedAt : height + 1, final };
  if (execution.vmstate !== "HALT")
    return { ...ending, step: "rejected", reason: reasonOf(execution.exception), cause: execution.exception };
  const payment = paymentOf(movementsOf(execution, ticket.account), ticket.contract, ticket.paymentToken);
  if (!payment) return { ...ending, step: "rejected", reason: "not-paid" };
  const [transaction] = await Promise.all([readTransaction(chain, hash), readUnits(chain, [payment.token, GAS])]);
  const fee = transaction && feePaidBy(chain, transaction, ticket.account);
  const paid = amountOf(chain, payment.token, payment.value);
  return { ...ending, step: "completed", paid, fee, at: transaction?.blocktime };
}

/** The transaction's own limit if the node has it, else the latest that the protocol could have allowed it. */
async function validUntilOf(chain: Chain, { hash, validUntil }: Ticket): Promise<number> {
  const transaction = await readTransaction(chain, hash!);
  const known = transaction?.validuntilblock ?? validUntil;
  if (known) return known;
  const version = await request<{ protocol: { maxvaliduntilblockincrement: number } }>(chain, "getversion");
  // Twice over, since the wallet's node may be ahead of ours.
  return chain.highest + 2 * version!.protocol.maxvaliduntilblockincrement;
}

/** Looks for a return whose hash never came back, and gives the ticket with the hash, or with how far it got. */
async function findTransaction(chain: Chain, ticket: Ticket, taken: readonly string[]): Promise<Ticket> {
  const { height, balances } = await readBalances(chain, ticket);
  if (height <= ticket.searched) return ticket;
  if (balances === ticket.balances) return { ...ticket, searched: height };

  const length = Math.min(height - ticket.searched, BLOCKS_PER_CHECK);
  const blocks = await mapAtMost(AT_ONCE, Array.from({ length }), (_, offset) =>
    request<Block>(chain, "getblock", ticket.searched + offset + 1, 1),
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
