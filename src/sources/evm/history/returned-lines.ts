import { type Address, type RpcLog, toHex } from "viem";
import { defined } from "../../../state/plain-data.js";
import type { RefundLine } from "../../../state/types.js";
import { itemOf } from "../../history.js";
import { BALANCE, BALANCE_OF_ID, OWNER } from "../dialects/token-views.js";
import { encodeView } from "../read/refund-call.js";
import { readNumber } from "../rpc/call.js";
import { type Movement, movementsIn, totalOf } from "../rpc/logs.js";
import { type EvmClient, request } from "../rpc/request.js";
import { idOf } from "../rpc/values.js";
import { ifKept } from "../transactions/blocks.js";
import { type MinedCalls, ownMovements } from "./read-paid.js";
import type { RefundFunctions } from "./refund-functions.js";
import { type Collection, isBuyer } from "./search.js";

/** What left the account. A smart account may also have sold or given away others, so its calls must name them. */
export function takenLines(mined: MinedCalls): RefundLine[] {
  const { functions, account, calls, isDirect, logs } = mined;
  const { collection, kind } = functions;
  const movements = ownMovements(mined) ?? movementsIn(logs);
  const own = movements.filter(({ token, from, to }) => token === collection.address && from !== to);
  return [...new Set(own.map(({ id }) => id))].flatMap((id) => {
    const ofId = own.filter((movement) => movement.id === id);
    const left = totalOf(ofId.filter(({ from }) => from === account));
    const quantity = isDirect ? left : askedOf(calls, id, left);
    return quantity ? lineOf(collection, kind, id, quantity) : [];
  });
}

/** As much of what `left` as the calls ask to return. */
function askedOf(calls: MinedCalls["calls"], id: bigint | undefined, left: bigint): bigint {
  const asked = calls.flatMap(({ ids, quantities }) => {
    if (!ids) return quantities ?? [left];
    return ids.flatMap((each, place) => (each === id ? (quantities?.[place] ?? 1n) : []));
  });
  const most = asked.reduce((sum, quantity) => sum + quantity, 0n);
  return most < left ? most : left;
}

/** Whether these logs show the account losing more than its calls name. */
export function hasLostMore({ functions, account, calls }: MinedCalls, logs: readonly RpcLog[]): boolean {
  const left = movementsIn(logs).filter(
    ({ token, from }) => token === functions.collection.address && from === account,
  );
  const isNamed = ({ id }: Movement): boolean => calls.some(({ ids }) => !ids || ids.includes(id!));
  const quantities = calls.flatMap((call) => call.quantities ?? []);
  const asked = quantities.reduce((sum, quantity) => sum + quantity, 0n);
  return !left.every(isNamed) || (quantities.length > 0 && totalOf(left) > asked);
}

/** What the calls name, for a return in which nothing leaves. */
export function namedLines({ functions: { collection, kind }, calls }: MinedCalls): RefundLine[] {
  return calls.flatMap(({ ids = [undefined], quantities }) =>
    ids.map((id, place) => lineOf(collection, kind, id, quantities?.[place])),
  );
}

function lineOf(
  collection: Collection,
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
  mined: MinedCalls,
  { item }: RefundLine,
): Promise<boolean | undefined> {
  const { functions, account, receipt } = mined;
  const at = (block: number): Promise<bigint> => readHolding(client, mined, idOf(item), block);
  const block = Number(receipt.blockNumber);
  const hasLeft = await ifKept(
    functions.kind === "erc721"
      ? at(block).then((held) => !held)
      : Promise.all([at(block - 1), at(block)]).then(([before, after]) => after < before),
  );
  if (hasLeft !== false) return hasLeft;
  // State tells of a whole block, in which the account may have bought again.
  return (await readBlockMovements(client, mined)).some(({ to, id }) => to === account && id === item.tokenId);
}

/** What the calls name that left the account with no log of it. `undefined`: the node cannot show that. */
export async function unloggedLines(client: EvmClient, mined: MinedCalls): Promise<RefundLine[] | undefined> {
  const { functions, account, calls, receipt } = mined;
  const { collection, kind } = functions;
  const block = Number(receipt.blockNumber);
  const movements = await readBlockMovements(client, mined);
  const lossOf = async (id: bigint | undefined): Promise<bigint> => {
    const [before, after] = await Promise.all([block - 1, block].map((at) => readHolding(client, mined, id, at)));
    const logged = (end: "from" | "to"): bigint =>
      totalOf(movements.filter((each) => each[end] === account && (id === undefined || each.id === id)));
    return before! + logged("to") - logged("from") - after!;
  };

  const ids = [...new Set(calls.flatMap((call) => call.ids ?? [undefined]))];
  // An ERC-1155 has no balance but that of an id.
  if (kind === "erc1155" && ids.includes(undefined)) return undefined;
  const losses = await ifKept(Promise.all(ids.map(lossOf)));
  // With neither a log nor an id, nothing tells which token it was.
  if (!losses || (kind === "erc721" && losses[ids.indexOf(undefined)]! > 0n)) return undefined;
  return ids.flatMap((id, place) => {
    const quantity = askedOf(calls, id, losses[place]!);
    return quantity > 0n ? lineOf(collection, kind, id, quantity) : [];
  });
}

/** How many the account held: of this id, or with none, in all. */
async function readHolding(
  client: EvmClient,
  { functions: { collection, kind }, account }: MinedCalls,
  id: bigint | undefined,
  block: number,
): Promise<bigint> {
  const view = id === undefined ? BALANCE : kind === "erc721" ? OWNER : BALANCE_OF_ID;
  const data = encodeView(view, id, account);
  const answer = await readNumber(client, { to: collection.address, data }, toHex(block));
  return view === OWNER ? BigInt(answer === BigInt(account)) : answer;
}

async function readBlockMovements(client: EvmClient, { functions, receipt }: MinedCalls): Promise<Movement[]> {
  const filter = { address: functions.collection.address, blockHash: receipt.blockHash };
  return movementsIn(await request<RpcLog[]>(client, "eth_getLogs", filter));
}

/** Whether the calls themselves took what left the account, or else all of it was burned or went to the contracts. */
export function wentToSeller(mined: MinedCalls): boolean {
  if (ownMovements(mined)) return true;
  const { functions, account, logs } = mined;
  const { collection, contracts } = functions;
  const isOutsider = (to: Address): boolean => isBuyer(collection, to) && !contracts.includes(to);
  return !movementsIn(logs).some(
    ({ token, from, to }) => token === collection.address && from === account && isOutsider(to),
  );
}
