import { type Hex, type RpcLog, toHex } from "viem";
import { isDeclined } from "../rpc/request.js";
import type { DryRunContext } from "./context.js";
import { decodeTraces, encodeScenarios, PROBE, probeOverrides } from "./probe.js";
import type { Revert } from "./reverts.js";
import type { Scenario, ScenarioCall, Trace } from "./scenario.js";

interface SimulatedCall {
  status: Hex;
  returnData: Hex;
  gasUsed: Hex;
  logs?: RpcLog[];
  error?: { message?: string; data?: Hex };
}

const METHOD = "eth_simulateV1";

/** Runs a scenario from the accounts as they are, in the blocks to come. `undefined`: the node cannot. */
export async function simulate(run: DryRunContext, { calls, views }: Scenario): Promise<Trace | undefined> {
  const reading = [{ calls: [], views }];
  const observe = { from: PROBE, to: PROBE, data: encodeScenarios(reading) };
  const results = await simulateCalls(run, [
    { ...observe, at: calls[0]!.at },
    ...calls.flatMap((call) => [call, observe]),
  ]);
  if (!results) return undefined;

  const trace: Required<Omit<Trace, "revert">> = { readings: [], receipts: [] };
  for (const [index, result] of results.entries()) {
    const { status, returnData, gasUsed, logs = [] } = result;
    if (index % 2 === 0) {
      const seen = Number(status) && returnData !== "0x" && decodeTraces(reading, returnData).traces[0];
      if (!seen) return undefined;
      trace.readings.push(seen.readings[0]!);
    } else if (Number(status)) trace.receipts.push({ logs, gasUsed: BigInt(gasUsed) });
    else return { ...trace, revert: revertOf(result) };
  }
  return trace;
}

export function revertOf({ error, returnData }: SimulatedCall): Revert {
  return { data: error?.data ?? returnData, text: error?.message ?? "" };
}

/** One result for each call. A call that fails does not stop the next. */
export async function simulateCalls(
  run: DryRunContext,
  calls: readonly ScenarioCall[],
): Promise<SimulatedCall[] | undefined> {
  if (run.chain.lacks.has(METHOD)) return undefined;
  const blocks = new Map<number, ScenarioCall[]>();
  let time = run.nextTimestamp;
  for (const { at = time, ...call } of calls) blocks.set((time = at), [...(blocks.get(at) ?? []), call]);
  const blockStateCalls = [...blocks].map(([at, inBlock], index) => ({
    blockOverrides: { time: toHex(at) },
    ...(index === 0 && { stateOverrides: probeOverrides([]) }),
    calls: inBlock,
  }));

  const simulated = await run.optionalRequest<{ calls: SimulatedCall[] }[] | null>(
    METHOD,
    [{ blockStateCalls, traceTransfers: true }, run.pinnedBlock],
    (error) => isDeclined(error, /method|support|not (allowed|available|enabled)/i) && run.chain.lacks.add(METHOD),
  );
  const results = simulated?.flatMap((block) => block.calls);
  return results?.length === calls.length ? results : undefined;
}
