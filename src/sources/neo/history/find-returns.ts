import { RefundError, toRefundError } from "../../../state/error.js";
import type {
  RefundChainReturn,
  RefundCollection,
  RefundFoundChainReturns,
  RefundSearchOptions,
} from "../../../state/history.js";
import { defined } from "../../../state/plain-data.js";
import { DEFAULT_BUDGET, itemOf } from "../../history.js";
import { mapAtMost } from "../../pool.js";
import { AT_ONCE, type Chain } from "../chain.js";
import { readManifests, readUnits } from "../contracts.js";
import { fromBase64 } from "../encoding.js";
import { feePaidBy, movementsOf, paymentOf, readExecution, readTransaction } from "../execution.js";
import { type Hash, parseItem, toHash } from "../identifiers.js";
import { scriptOf } from "../invocation.js";
import { GAS, pushHash, pushText } from "../script.js";
import { explorerUrlOf } from "../send.js";
import { listTransfers, type Transfers } from "./transfers.js";

/** The returns of the transactions that have been read, by hash and contract. They never change. */
type Cursor = Map<string, RefundChainReturn | null>;

/** Reads each transaction in which the node's index of transfers shows a token leaving the account, or a refund. */
export async function findReturns(
  chain: Chain,
  collections: readonly RefundCollection[],
  account: Hash,
  { budget = DEFAULT_BUDGET, signal, cursor: earlier }: RefundSearchOptions & { cursor?: unknown } = {},
): Promise<RefundFoundChainReturns & { cursor: Cursor }> {
  const cursor = (earlier as Cursor | undefined) ?? new Map();
  const hashes = collections.map((collection) => parseItem(collection).contract);
  const contracts = await readManifests(chain, hashes);
  const errors: RefundFoundChainReturns["errors"] = [];
  const lists = new Map<string, Transfers>();
  const transfersOf = async (standard: "nep11" | "nep17"): Promise<Transfers> =>
    lists.get(standard) ?? lists.set(standard, await listTransfers(chain, standard, account)).get(standard)!;
  const candidates = new Map<string, { hash: string; collection: RefundCollection }>();

  for (const [place, collection] of collections.entries()) {
    const contract = contracts.get(hashes[place]!)!;
    if (contract instanceof RefundError) errors.push({ collection, error: contract });
    if (contract instanceof RefundError || !contract.refunds) continue;
    const { sent } = await transfersOf(contract.isNft ? "nep11" : "nep17");
    // A contract may take a token and not say so, but its payment shows.
    const { received } = await transfersOf("nep17");
    const isOwn = (address?: string): boolean => !!address && toHash(address, "unreachable") === hashes[place];
    for (const { txhash: hash, blockindex } of [
      ...sent.filter(({ assethash }) => assethash === hashes[place]),
      ...received.filter(({ transferaddress }) => isOwn(transferaddress)),
    ]) {
      if (blockindex >= Number(collection.fromBlock ?? 0))
        candidates.set(`${hash} ${hashes[place]}`, { hash, collection });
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
  const { contract } = parseItem(collection);
  const [transaction, execution, contracts] = await Promise.all([
    readTransaction(chain, hash),
    readExecution(chain, hash),
    readManifests(chain, [contract]),
  ]);
  const manifest = contracts.get(contract)!;
  if (manifest instanceof RefundError) throw manifest;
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
    const payment = paymentOf(movements, contract, manifest.paymentToken);
    if (!left.length) {
      if (!payment || !script.includes(pushText("refund") + pushHash(contract))) continue;
      throw new RefundError("unconfirmed", `${hash} paid a refund, but no notification shows what went back.`);
    }
    const { namesBuyer } = manifest;
    const calls = left.map(({ id, value }) =>
      scriptOf({ chainId: chain.id, contract, account, id, quantity: `${-value}`, namesBuyer }),
    );
    if (script !== calls.join("")) {
      const hasPaidOut = movementsOf(execution, contract).some(({ value, id }) => value < 0n && id === undefined);
      if (!mayCallRefund(script, contract, hasPaidOut)) continue;
      throw new RefundError("unconfirmed", `The script of ${hash} does more than return, so it cannot be verified.`);
    }

    const token = payment?.token ?? manifest.paymentToken ?? GAS;
    await readUnits(chain, [token, GAS]);
    const unit = chain.units.get(token);
    return defined({
      id: `neo:${chain.id}:${hash}:${contract}:${account}`,
      account,
      chainId: chain.id,
      transaction: hash,
      lines: left.map(({ id, value }) => {
        const item = itemOf(collection, id === undefined ? id : `0x${id}`);
        return id === undefined ? defined({ item, quantity: -value, unit: chain.units.get(contract) }) : { item };
      }),
      paid: unit && { ...unit, value: payment?.value ?? 0n },
      fee: feePaidBy(chain, transaction, account),
      endedAt: transaction.blocktime,
      final: true,
      explorerUrl: explorerUrlOf(chain, hash),
    });
  }
  return null;
}

/** No node shows what a script called. It may have been `refund` if that is named, or another contract was used. */
function mayCallRefund(script: string, contract: Hash, hasPaidOut: boolean): boolean {
  const [call, ...rest] = script.split("41627d5b52");
  const isOneCallToContract = rest.join("").length <= 2 && rest.length === 1 && call!.endsWith(pushHash(contract));
  return script.includes(pushText("refund")) || (hasPaidOut && !isOneCallToContract);
}
