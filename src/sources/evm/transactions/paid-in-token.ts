import { type Address, type RpcLog, toHex } from "viem";
import { readBalance } from "../rpc/calldata.js";
import { type EvmClient, request } from "../rpc/request.js";
import { movementsIn, totalOf } from "./movements.js";
import type { Mined, Ticket } from "./ticket.js";

/** What the return paid in an ERC-20, from its own logs. `undefined`: they cannot be trusted to say. */
export async function paidInToken(
  client: EvmClient,
  { account, payout }: Ticket,
  { block, blockHash, isDirect }: Mined,
  token: Address,
  logs: readonly RpcLog[],
): Promise<bigint | undefined> {
  const { received, net } = flowOf(account, token, logs);
  const expected = BigInt(payout ?? 0);
  // A smart account may pay its fee in the same token, or do more than this return.
  if (expected && (net === expected || (!isDirect && received === expected))) return expected;
  if (net < 0n || (!isDirect && (net !== received || net > expected))) return undefined;

  // A surprise stands only if this token's logs account for the whole block's change in the balance.
  const [all, gain] = await Promise.all([
    request<RpcLog[]>(client, "eth_getLogs", { address: token, blockHash }),
    gainOver(client, token, account, block),
  ]);
  if (flowOf(account, token, all).net === gain) return net;
  // A token that logs nothing, and a gain of just what was measured.
  return !all.length && expected && gain === expected ? gain : undefined;
}

export async function gainOver(client: EvmClient, token: Address, holder: Address, block: number): Promise<bigint> {
  const [before, after] = await Promise.all(
    [block - 1, block].map((at) => readBalance(client, token, holder, toHex(at))),
  );
  return after! - before!;
}

function flowOf(account: Address, token: Address, logs: readonly RpcLog[]): { received: bigint; net: bigint } {
  const movements = movementsIn(logs).filter((movement) => movement.token === token);
  const received = totalOf(movements.filter(({ to }) => to === account));
  return { received, net: received - totalOf(movements.filter(({ from }) => from === account)) };
}
