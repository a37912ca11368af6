import type { Address } from "viem";
import { accessListOf, type SimulatedCall } from "../rpc/call.js";
import { movementsIn } from "../rpc/logs.js";
import { NATIVE } from "../rpc/values.js";
import { approvalsAmong, approvalsLoggedIn } from "./approval.js";
import type { Attempt } from "./attempt.js";
import type { DryRunContext } from "./context.js";
import { type ExtraViews, type Measurement, type MeasurementPlan, planMeasurement } from "./measure.js";
import {
  decodeTraces,
  encodeScenarios,
  PROBE,
  probeOverrides,
  runInProbe,
  type Scenario,
  type Trace,
  viewOf,
} from "./probe.js";
import type { Revert } from "./reverts.js";

export interface Observation extends Measurement {
  /** No currency but these can have reached the account. */
  seesAllPayments: boolean;
  /** Nothing else can have left it unseen. */
  seesAllLosses: boolean;
}

interface Touched {
  contracts: Address[];
  isComplete: boolean;
}

const NOTHING_TOUCHED: Touched = { contracts: [], isComplete: false };
const MOST_CONTRACTS = 24;
// Approvals are asked of each pair.
const MOST_SPENDERS = 6;

/** Measures one attempt as fully as the node allows. `undefined`: it can show nothing. */
export async function observe(
  run: DryRunContext,
  attempt: Attempt,
  looksAhead = true,
): Promise<Observation | undefined> {
  const { account, quote, itemResults } = attempt.candidates[0]!;
  const planFor = (extra?: ExtraViews): MeasurementPlan => planMeasurement(run, attempt, extra, looksAhead);
  const simulated = async ({ scenarios, read }: MeasurementPlan): Promise<Measurement | undefined> =>
    read(await Promise.all(scenarios.map((scenario) => simulate(run, scenario))));

  const expected = planFor();
  const [first, touchedEarly] = await Promise.all([simulated(expected), run.isPlan && touchedBy(run, attempt)]);
  if (first?.revert) return { ...first, seesAllPayments: true, seesAllLosses: true };
  const touched = touchedEarly || (first?.paid ? NOTHING_TOUCHED : await touchedBy(run, attempt));

  if (first) {
    // Logs are only leads, since anyone can emit one. The access list finds a coin that moves without any.
    const logs = first.receipts!.flatMap((receipt) => receipt.logs);
    const logged = movementsIn(logs).filter(({ id }) => id === undefined);
    const ordered = [...logged.filter(({ to }) => to === account), ...logged].map(({ token }) => token);
    const tokens = [...new Set([NATIVE, ...ordered, ...touched.contracts])].slice(0, MOST_CONTRACTS);
    const full = planFor({ tokens, approvals: approvalsLoggedIn(logs, account) });
    const isWider = full.scenarios[0]!.views.length > expected.scenarios[0]!.views.length;
    const last = isWider ? await simulated(full) : first;
    if (last) return { ...last, seesAllPayments: true, seesAllLosses: true };
  }

  // A probe sees only what it is told of, so it is told of every contract that the calls touch.
  const contracts = [...new Set([itemResults.contract.address, ...touched.contracts])];
  const tokens = contracts.slice(0, MOST_CONTRACTS);
  const editionViews = tokens.map((token) => viewOf(token, "supportsInterface(bytes4)", "0xd9b67a26"));
  const approvals = approvalsAmong(contracts.slice(0, MOST_SPENDERS), account);
  const { scenarios, read } = planFor({ tokens, approvals, views: editionViews });
  const probed = read(await runInProbe(run, scenarios, account));
  if (!probed) return undefined;
  // An ERC-1155 has no view for all of an account's ids.
  const hasEditions = itemResults.contract.kind === "erc1155" || editionViews.some((view) => probed.start.get(view));
  return {
    ...probed,
    seesAllPayments: quote.isNamed || (touched.isComplete && contracts.length <= MOST_CONTRACTS),
    seesAllLosses: touched.isComplete && contracts.length <= MOST_SPENDERS && !hasEditions,
  };
}

/** The node lists each call by itself, so one that needs an earlier step is listed only as far as it gets. */
async function touchedBy(run: DryRunContext, { candidates, steps }: Attempt): Promise<Touched> {
  // Before the trial transfer, only the present holder's call gets far.
  const from = candidates[0]!.seller ?? candidates[0]!.account;
  const paying = steps.filter(({ action }) => action === "return" || action === "claim");
  const lists = await Promise.all(
    paying.map(({ to, data }) => accessListOf(run.chain.client, { from, to, data }, run.block)),
  );
  const listed = lists.flatMap((list) => list?.touched.map(({ address }) => address) ?? []);
  return {
    contracts: [...paying.map(({ to }) => to), ...listed],
    isComplete: steps.length === 1 && lists.every((list) => list?.passed),
  };
}

/** Runs a scenario from the accounts as they are, in the blocks to come. `undefined`: the node cannot. */
async function simulate(run: DryRunContext, { calls, views }: Scenario): Promise<Trace | undefined> {
  const reading = [{ calls: [], views }];
  const observe = { from: PROBE, to: PROBE, data: encodeScenarios(reading) };
  const results = await run.simulate(
    [{ ...observe, at: calls[0]!.at }, ...calls.flatMap((call) => [call, observe])],
    probeOverrides([]),
  );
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
