import { RefundError, toRefundError } from "../../state/error.js";
import { mapAtMost } from "../pool.js";
import { AT_ONCE, type Chain, invoke } from "./chain.js";
import { asInteger, asList, type StackItem } from "./encoding.js";
import type { Hash } from "./identifiers.js";
import { GET_NETWORK, LEDGER, type Script, tryCatch, view } from "./script.js";

/** Calls that belong together, and the contract to blame if they use up the node's gas. */
export interface ViewGroup {
  contract?: Hash;
  calls: Script[];
}

/** One value for each call. A call that failed has none that any reader accepts. */
export type ViewResults = StackItem[] | RefundError;

export interface Head {
  height: number;
  now: number;
}

// About 7 GAS of typical views, and nodes allow 10 or more.
const CALLS_PER_SCRIPT = 192;
// Each costs the node all the time that it allows a script, so a contract gets only a few.
const MOST_OUT_OF_GAS = 3;

/** Makes the calls in as few scripts as fit, each of which also reports its network and block. `head` is the oldest. */
export async function callViews(chain: Chain, groups: ViewGroup[]): Promise<{ head: Head; answers: ViewResults[] }> {
  const answers = new Map<ViewGroup, ViewResults>();
  const outOfGas = new Map<Hash | undefined, number>();
  let head: Head | undefined;
  let failure: RefundError | undefined;

  /** The values, or the fault's text. */
  const run = async (calls: Script[]): Promise<StackItem[] | string> => {
    const block = view(LEDGER, "getBlock", view(LEDGER, "currentHash"));
    const { halted, exception, stack } = await invoke(chain, GET_NETWORK + block + calls.map(tryCatch).join(""));
    if (!halted) return exception ?? "";
    const own = headOf(chain, stack);
    if (!head || own.height < head.height) head = own;
    return stack.slice(2);
  };

  const settle = async (batch: ViewGroup[]): Promise<void> => {
    const open = batch.filter(({ contract }) => (outOfGas.get(contract) ?? 0) < MOST_OUT_OF_GAS);
    const calls = open.flatMap((group) => group.calls);
    if (!calls.length) return;
    const values = await run(calls);
    if (typeof values !== "string") {
      for (const group of open) answers.set(group, values.splice(0, group.calls.length));
    } else if (open.length > 1) {
      await settle(open.splice(0, open.length / 2));
      await settle(open);
    } else if (isOutOfGas(values)) {
      outOfGas.set(open[0]!.contract, (outOfGas.get(open[0]!.contract) ?? 0) + 1);
    } else {
      // Older token libraries fail past catching on an unknown id, which says nothing against the other calls.
      const singles = await mapAtMost(1, calls, (single) => run([single]));
      answers.set(
        open[0]!,
        singles.map((single) => (typeof single === "string" ? undefined : single[0])),
      );
    }
  };

  const size = Math.floor(CALLS_PER_SCRIPT / groups.reduce((most, { calls }) => Math.max(most, calls.length), 1));
  await mapAtMost(AT_ONCE, Array.from({ length: Math.ceil(groups.length / size) }), async (_, batch) => {
    const start = batch * size;
    // After a failure the node is asked no more, and what it has answered is kept.
    if (!failure) await settle(groups.slice(start, start + size)).catch((cause) => (failure = toRefundError(cause)));
  });
  const fault = head || failure || (await run([]));
  if (!head) throw toRefundError(fault);

  return {
    head,
    answers: groups.map(
      (group): ViewResults =>
        answers.get(group) ??
        (group.calls.length ? (failure ?? unreadable(group.contract, "uses up the node's gas limit")) : []),
    ),
  };
}

/** For calls that no contract of a seller's can make fail. */
export async function readViews(chain: Chain, ...calls: Script[]): Promise<[Head, ...StackItem[]]> {
  const { head, answers } = await callViews(chain, [{ calls }]);
  const answer = answers[0]!;
  if (answer instanceof RefundError) throw answer;
  return [head, ...answer];
}

export function unreadable(contract: Hash | undefined, fault: string): RefundError {
  return new RefundError("unreadable-contract", `${contract} ${fault}. See docs/neo.md.`);
}

function headOf(chain: Chain, [network, block]: StackItem[]): Head {
  const magic = Number(asInteger(network));
  const [, , , , now, , height] = asList(block)!.map((field) => Number(asInteger(field)));
  if (magic !== chain.id) {
    throw new RefundError("wrong-network", `The node is on network ${magic}, not ${chain.id}. Fix rpcUrl or chainId.`);
  }
  chain.highest = Math.max(chain.highest, height!);
  return { height: height!, now: now! };
}

/** In neo-go's words, or the C# node's. */
function isOutOfGas(fault: string): boolean {
  return /gas limit|insufficient.*gas/i.test(fault);
}
