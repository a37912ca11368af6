import { RefundError, toRefundError } from "../../../state/error.js";
import type {
  RefundChainReturn,
  RefundCollection,
  RefundFoundChainReturns,
  RefundSearchOptions,
} from "../../../state/history.js";
import { defined } from "../../../state/plain-data.js";
import { mapAtMost } from "../../pool.js";
import { fromBase64 } from "../bytes.js";
import { AT_ONCE, type Chain, type Contract, type Execution, lookUp } from "../chain.js";
import { readContracts } from "../contracts.js";
import { type Hash, subjectOf } from "../identity.js";
import { scriptOf } from "../order.js";
import { movementsOf, paymentOf } from "../payout.js";
import { GAS, pushHash, pushText } from "../script.js";
import { explorerUrlOf } from "../ticket.js";
import { amountOf, learnUnits } from "../units.js";
import { itemOf } from "./find-items.js";
import { listTransfers, type Transfers } from "./transfers.js";

interface Transaction {
  script: string;
  signers: { account: Hash }[];
  sysfee: string;
  netfee: string;
  blocktime?: number;
}

/** The returns of the transactions that have been read, by hash and contract. A block is final, so they never change. */
type Cursor = Map<string, RefundChainReturn | null>;

/** Reads each transaction in which the node's index of transfers shows a token leaving the account. */
export async function findReturns(
  chain: Chain,
  collections: readonly RefundCollection[],
  account: Hash,
  { budget = 200, signal, cursor: earlier }: RefundSearchOptions & { cursor?: unknown } = {},
): Promise<RefundFoundChainReturns & { cursor: Cursor }> {
  const cursor = (earlier as Cursor | undefined) ?? new Map();
  const hashes = collections.map((collection) => subjectOf(collection).contract);
  const contracts = await readContracts(chain, hashes);
  const errors: RefundFoundChainReturns["errors"] = [];
  const lists = new Map<string, Transfers>();
  const candidates = new Map<string, { hash: string; collection: RefundCollection }>();

  for (const [place, collection] of collections.entries()) {
    const contract = contracts.get(hashes[place]!)!;
    if (contract instanceof RefundError) errors.push({ collection, error: contract });
    if (contract instanceof RefundError || !contract.refunds) continue;
    const standard = contract.isNft ? "nep11" : "nep17";
    if (!lists.has(standard)) lists.set(standard, await listTransfers(chain, standard, account));
    for (const { assethash, txhash: hash, blockindex } of lists.get(standard)!.sent) {
      const isSought = assethash === hashes[place] && blockindex >= Number(collection.fromBlock ?? 0);
      if (isSought) candidates.set(`${hash} ${assethash}`, { hash, collection });
    }
  }

  const unread = [...candidates].filter(([key]) => !cursor.has(key));
  await mapAtMost(AT_ONCE, unread.slice(0, Math.ceil(budget / 2)), async ([key, { hash, collection }]) => {
    signal?.throwIfAborted();
    await verifyReturn(chain, collection, hash, account).then(
      (found) => cursor.set(key, found),
      (cause: unknown) => errors.push({ collection, error: toRefundError(cause) }),
    );
  });
  const returns = [...cursor.values()].flatMap((found) => found ?? []).sort((a, b) => b.endedAt - a.endedAt);
  return { returns, complete: !errors.length && unread.every(([key]) => cursor.has(key)), errors, cursor };
}

/** A return's script is nothing but `refund` calls for exactly what left the signer. */
export async function verifyReturn(
  chain: Chain,
  collection: RefundCollection,
  hash: string,
  only?: Hash,
): Promise<RefundChainReturn | null> {
  const { contract } = subjectOf(collection);
  const [transaction, log, contracts] = await Promise.all([
    lookUp<Transaction>(chain, "getrawtransaction", hash, 1),
    lookUp<{ executions: (Execution & { vmstate: string })[] }>(chain, "getapplicationlog", hash),
    readContracts(chain, [contract]),
  ]);
  const manifest = contracts.get(contract)!;
  if (manifest instanceof RefundError) throw manifest;
  const execution = log?.executions[0];
  if (!execution || !transaction?.blocktime) {
    throw new RefundError(
      "unconfirmed",
      `Transaction ${hash} is ${transaction ? "not in a block yet" : "not known"}. Ask again later.`,
    );
  }
  if (execution.vmstate !== "HALT" || !manifest.refunds) return null;

  const script = fromBase64(transaction.script);
  for (const account of only ? [only] : transaction.signers.map((signer) => signer.account)) {
    const movements = movementsOf(execution, account);
    const left = movements.filter((movement) => movement.contract === contract && movement.value < 0n);
    if (!left.length) continue;
    const payment = paymentOf(movements, contract, manifest.paymentToken);
    const calls = left.map(({ id, value }) => refundScript(chain, contract, manifest, account, id, -value));
    if (script !== calls.join("")) {
      const hasPaidOut = movementsOf(execution, contract).some(({ value, id }) => value < 0n && id === undefined);
      if (!mayCallRefund(script, contract, hasPaidOut)) continue;
      throw new RefundError("unconfirmed", `The script of ${hash} does more than return, so it cannot be verified.`);
    }

    const token = payment?.token ?? manifest.paymentToken ?? GAS;
    await learnUnits(chain, [token, GAS]);
    const unit = chain.units.get(token);
    const isSender = transaction.signers[0]!.account === account;
    return defined({
      id: `neo:${chain.id}:${hash}:${contract}:${account}`,
      account,
      chainId: chain.id,
      transaction: hash,
      lines: left.map(({ id, value }) => {
        const item = itemOf(collection, id);
        return id === undefined ? defined({ item, quantity: -value, unit: chain.units.get(contract) }) : { item };
      }),
      paid: unit && { ...unit, value: payment?.value ?? 0n },
      fee: isSender ? amountOf(chain, GAS, BigInt(transaction.sysfee) + BigInt(transaction.netfee)) : undefined,
      endedAt: transaction.blocktime,
      final: true,
      explorerUrl: explorerUrlOf(chain, hash),
    });
  }
  return null;
}

function refundScript(
  chain: Chain,
  contract: Hash,
  { namesBuyer }: Contract,
  account: Hash,
  id: string | undefined,
  quantity: bigint,
): string {
  return scriptOf({ chainId: chain.id, contract, account, id, quantity: `${quantity}`, namesBuyer });
}

/** A node does not show what a script called. It may have been `refund` if it is named, or if another contract was used. */
function mayCallRefund(script: string, contract: Hash, hasPaidOut: boolean): boolean {
  const [call, ...rest] = script.split("41627d5b52");
  const isOneCallToContract = rest.join("").length <= 2 && rest.length === 1 && call!.endsWith(pushHash(contract));
  return script.includes(pushText("refund")) || (hasPaidOut && !isOneCallToContract);
}
