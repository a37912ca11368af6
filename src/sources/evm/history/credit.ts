// A withdrawal that names no item collects all that the account is owed, whatever for.

import { type RpcLog, toHex } from "viem";
import { paymentsOf } from "../read/scanner.js";
import { call, encodeCall, ifOffered } from "../rpc/call.js";
import { type Message, request } from "../rpc/request.js";
import { parameterTypes } from "../rpc/values.js";
import { ifKept } from "../transactions/blocks.js";
import type { MinedCalls } from "./read-paid.js";
import type { FunctionCall } from "./refund-functions.js";
import { hasLostMore } from "./returned-lines.js";
import type { Search } from "./search.js";

// A claim may have to wait, and may lapse.
const WAITS = [1, 31 * 86_400, 366 * 86_400];

/** By how much the calls raised what a withdrawal pays. `undefined`: that cannot be shown. */
export async function creditOf(search: Search, mined: MinedCalls, minedAt: number): Promise<bigint | undefined> {
  const withdrawals = withdrawalsOf(mined);
  if (!withdrawals.length || (await lostMoreInBlock(search, mined))) return undefined;
  const block = Number(mined.receipt.blockNumber);
  for (const wait of WAITS) {
    const simulation = { chain: search.chain, account: mined.account, time: minedAt / 1000 + wait, isAhead: true };
    const tries = [block - 1, block].map((at) => paymentsOf({ ...simulation, block: toHex(at) }, withdrawals));
    const [before, after] = (await ifOffered(ifKept(Promise.all(tries)))) ?? [];
    if (!before || !after) return undefined;
    const place = after.findIndex(({ value }) => value);
    if (place >= 0) return before[place]!.value === undefined ? undefined : after[place]!.value! - before[place]!.value;
  }
  return undefined;
}

/** For a batch that refunds and then withdraws. */
export async function mayHaveOtherCredit(search: Search, mined: MinedCalls): Promise<boolean> {
  const { functions, calls, receipt } = mined;
  const isWithdrawal = ({ signature, ids }: FunctionCall): boolean => functions.claims.includes(signature) && !ids;
  const refunds = calls.filter((each) => !isWithdrawal(each));
  if (!refunds.length || refunds.length === calls.length) return false;
  if (await lostMoreInBlock(search, { ...mined, calls: refunds })) return true;
  return (await canWithdraw(search, mined, Number(receipt.blockNumber) - 1)) !== false;
}

/** Whether the account had something to collect after this block. `undefined`: the node no longer has that state. */
export async function canWithdraw({ chain }: Search, mined: MinedCalls, block: number): Promise<boolean | undefined> {
  const answers = await Promise.all(withdrawalsOf(mined).map((each) => ifKept(call(chain.client, each, toHex(block)))));
  return answers.includes(undefined) ? undefined : answers.some((answer) => answer!.ok);
}

async function lostMoreInBlock({ chain }: Search, mined: MinedCalls): Promise<boolean> {
  const filter = { address: mined.functions.collection.address, blockHash: mined.receipt.blockHash };
  return hasLostMore(mined, await request<RpcLog[]>(chain.client, "eth_getLogs", filter));
}

function withdrawalsOf({ functions, account }: MinedCalls): Required<Message>[] {
  return functions.claims.flatMap((signature) => {
    const types = parameterTypes(signature);
    if (types.some((type) => type !== "address")) return [];
    return {
      from: account,
      to: functions.target,
      data: encodeCall(
        signature,
        types.map(() => account),
      ),
    };
  });
}
