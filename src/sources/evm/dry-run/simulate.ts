import { type Address, decodeFunctionResult, encodeFunctionData, type Hex } from "viem";
import { NATIVE, toAddress } from "../rpc/address.js";
import { isDeclined, type Message, request } from "../rpc/request.js";
import { type BalanceQuery, probeAbi, probeAt, type Readings } from "./probe.js";
import type { DryRunContext } from "./context.js";

export interface Transfer {
  token: Address;
  to: Address;
}

export type Simulation = (Readings & { transfers: Transfer[] }) | "reverted" | undefined;

interface SimulatedCall {
  status: Hex;
  returnData: Hex;
  logs?: { address: Address; topics: Hex[]; data: Hex }[];
}

const METHOD = "eth_simulateV1";
const OBSERVER: Address = "0x6f627365727665722d6f627365727665722d6f62";
const TRANSFER = "0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";
// `traceTransfers` logs the chain's own currency as a token at this address.
const TRACED_NATIVE = `0x${"e".repeat(40)}`;

/** Runs the call between two readings, after `prelude`. `undefined`: the node cannot, or the prelude failed. */
export async function simulate(
  { chain, block }: DryRunContext,
  message: Message,
  queries: readonly BalanceQuery[],
  prelude: readonly Message[] = [],
): Promise<Simulation> {
  if (chain.lacks.has(METHOD)) return undefined;
  const observe = {
    to: OBSERVER,
    data: encodeFunctionData({ abi: probeAbi, functionName: "observe", args: [queries] }),
  };
  const blockStateCalls = [{ stateOverrides: probeAt(OBSERVER), calls: [...prelude, observe, message, observe] }];

  let calls: SimulatedCall[] | undefined;
  try {
    type Blocks = { calls: SimulatedCall[] }[] | null;
    const blocks = await request<Blocks>(chain.client, METHOD, { blockStateCalls, traceTransfers: true }, block);
    calls = blocks?.at(-1)?.calls;
  } catch (error) {
    if (!isDeclined(error)) throw error;
    if (block === "latest" && isDeclined(error, /method|support|not (allowed|available|enabled)/i))
      chain.lacks.add(METHOD);
  }
  const [before, main, after] = calls?.slice(prelude.length) ?? [];
  if (!before || !main || !after || calls!.some((each) => each !== main && !Number(each.status))) return undefined;
  if (!Number(main.status)) return "reverted";

  const valuesOf = ({ returnData }: SimulatedCall): readonly bigint[] =>
    decodeFunctionResult({ abi: probeAbi, functionName: "observe", data: returnData });
  return { before: valuesOf(before), after: valuesOf(after), transfers: transfersOf(main) };
}

/** Only leads to follow: anyone can emit a log, so amounts are taken from balances. */
function transfersOf({ logs = [] }: SimulatedCall): Transfer[] {
  return logs
    .filter(({ topics, data }) => topics[0] === TRANSFER && topics.length === 3 && /[1-9a-f]/i.test(data))
    .map(({ address, topics }) => {
      const token = address.toLowerCase() as Address;
      return { token: token === TRACED_NATIVE ? NATIVE : token, to: toAddress(BigInt(topics[2]!)) };
    });
}
