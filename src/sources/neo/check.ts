import type { RefundProgress } from "../../state/source.js";
import { askOne } from "./ask.js";
import { type Chain, type Execution, lookUp } from "./chain.js";
import { reasonOf } from "./faults.js";
import { movementsOf, paymentOf } from "./payout.js";
import { GAS, LEDGER, pushHash, view } from "./script.js";
import { search } from "./search.js";
import { asInteger } from "./stack.js";
import { explorerUrlOf, type Ticket } from "./ticket.js";
import { amountOf, learnUnits } from "./units.js";

interface ApplicationLog {
  executions: (Execution & { vmstate: string })[];
}

interface Transaction {
  /** The first pays the fees. */
  signers: { account: string }[];
  sysfee: string;
  netfee: string;
  validuntilblock: number;
  blocktime?: number;
}

export async function check(chain: Chain, stored: Ticket, taken: readonly string[]): Promise<RefundProgress> {
  const ticket = stored.hash ? stored : await search(chain, stored, taken);
  const { hash } = ticket;
  if (!hash) return { step: "signing", ticket: JSON.stringify(ticket) };

  const execution = (await lookUp<ApplicationLog>(chain, "getapplicationlog", hash))?.executions[0];
  // Height and absence come from one script, so they are true of the same block even behind a load balancer.
  const [{ height }, place] = await askOne(chain, view(LEDGER, "getTransactionHeight", pushHash(hash)));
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
  const [transaction] = await Promise.all([transactionOf(chain, hash), learnUnits(chain, [payment.token, GAS])]);
  const isPayer = transaction?.signers[0]?.account === ticket.account;
  const fee = isPayer ? amountOf(chain, GAS, BigInt(transaction.sysfee) + BigInt(transaction.netfee)) : undefined;
  const paid = amountOf(chain, payment.token, payment.value);
  return { ...ending, step: "completed", paid, fee, at: transaction?.blocktime };
}

function transactionOf(chain: Chain, hash: string | undefined): Promise<Transaction | undefined> {
  return lookUp(chain, "getrawtransaction", hash, 1);
}

/** The transaction's own limit if the node has it, else the latest that the protocol could have allowed it. */
async function validUntilOf(chain: Chain, { hash, validUntil }: Ticket): Promise<number> {
  const transaction = await transactionOf(chain, hash);
  const known = transaction?.validuntilblock ?? validUntil;
  if (known) return known;
  const version = await lookUp<{ protocol: { maxvaliduntilblockincrement: number } }>(chain, "getversion");
  // Twice over, since the wallet's node may be ahead of ours.
  return chain.highest + 2 * version!.protocol.maxvaliduntilblockincrement;
}
