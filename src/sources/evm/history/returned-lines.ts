import { type Address, type RpcLog, toHex } from "viem";
import { defined } from "../../../state/defined.js";
import type { RefundLine } from "../../../state/types.js";
import { BALANCE, BALANCE_OF_ID, OWNER } from "../dialects/token-views.js";
import { movementsIn, totalOf } from "../dry-run/movements.js";
import { encodeCall, readNumber } from "../rpc/calldata.js";
import { type EvmClient, request } from "../rpc/request.js";
import { ifKept } from "../transactions/past-blocks.js";
import { isBuyer, itemOf } from "./read-collections.js";
import type { MinedCalls } from "./read-paid.js";
import type { RefundFunctions } from "./refund-functions.js";

/** What left the account. A smart account may also have sold or given away others, so its calls must name them. */
export function takenLines({
  functions: { collection, kind },
  account,
  calls,
  isDirect,
  logs,
}: MinedCalls): RefundLine[] {
  const own = movementsIn(logs).filter(({ token, from, to }) => token === collection.address && from !== to);
  return [...new Set(own.map(({ id }) => id))].flatMap((id) => {
    const ofId = own.filter((movement) => movement.id === id);
    const left = totalOf(ofId.filter(({ from }) => from === account));
    const asked = calls.flatMap(({ ids, quantities }) => {
      if (!ids) return quantities ?? [left];
      return ids.flatMap((each, place) => (each === id ? (quantities?.[place] ?? 1n) : []));
    });
    const most = isDirect ? left : asked.reduce((sum, quantity) => sum + quantity, 0n);
    const quantity = most < left ? most : left;
    return quantity ? lineOf(collection, kind, id, quantity) : [];
  });
}

/** What the calls name, for a return in which nothing leaves. */
export function namedLines({ functions: { collection, kind }, calls }: MinedCalls): RefundLine[] {
  return calls.flatMap(({ ids = [undefined], quantities }) =>
    ids.map((id, place) => lineOf(collection, kind, id, quantities?.[place])),
  );
}

function lineOf(
  collection: RefundFunctions["collection"],
  kind: RefundFunctions["kind"],
  id: bigint | undefined,
  quantity: bigint | undefined,
): RefundLine {
  const item = itemOf(collection, id);
  if (kind === "erc721" || quantity === undefined) return { item };
  const { chainId, address, symbol } = collection;
  const edition = { decimals: 0, symbol, currency: `eip155:${chainId}/erc1155:${address}/${id}` };
  return defined({ item, quantity, unit: kind === "erc1155" ? edition : collection.currency });
}

/** Whether the contract's own state bears out its event. `undefined`: the node no longer has that state. */
export async function hasReallyLeft(
  client: EvmClient,
  { functions: { collection, kind }, account, receipt }: MinedCalls,
  { item }: RefundLine,
): Promise<boolean | undefined> {
  const { signature, args } = kind === "erc721" ? OWNER : kind === "erc1155" ? BALANCE_OF_ID : BALANCE;
  const data = encodeCall(
    signature,
    args.map((arg) => (arg === "id" ? item.tokenId : account)),
  );
  const at = (block: number): Promise<bigint> => readNumber(client, { to: collection.address, data }, toHex(block));
  const block = Number(receipt.blockNumber);
  const hasLeft = await ifKept(
    kind === "erc721"
      ? at(block).then((owner) => owner !== BigInt(account))
      : Promise.all([at(block - 1), at(block)]).then(([before, after]) => after < before),
  );
  if (hasLeft !== false) return hasLeft;
  // State tells of a whole block, in which the account may have bought again.
  const filter = { address: collection.address, blockHash: receipt.blockHash };
  const movements = movementsIn(await request<RpcLog[]>(client, "eth_getLogs", filter));
  return movements.some(({ to, id }) => to === account && id === item.tokenId);
}

/** Whether all that left the account was burned, or went to the seller's contracts. */
export function wentToSeller({ functions: { collection, contracts }, account, logs }: MinedCalls): boolean {
  const isOutsider = (to: Address): boolean => isBuyer(collection, to) && !contracts.includes(to);
  return !movementsIn(logs).some(
    ({ token, from, to }) => token === collection.address && from === account && isOutsider(to),
  );
}
