import { RefundError, toRefundError } from "../../state/error.js";
import { mapAtMost } from "../pool.js";
import { AT_ONCE, type Chain, invoke } from "./chain.js";
import { isOutOfGas } from "./faults.js";
import type { Hash } from "./identity.js";
import { attempt, GET_NETWORK, LEDGER, type Script, view } from "./script.js";
import { asInteger, asList, type StackItem } from "./stack.js";

/** Calls that belong together, and the contract to blame if they use up the node's gas. */
export interface Question {
  contract?: Hash;
  calls: Script[];
}

/** One value for each call. A call that failed has none that any reader accepts. */
export type Answer = StackItem[] | RefundError;

export interface Head {
  height: number;
  now: number;
}

// About 7 GAS of typical views, and nodes allow 10 or more.
const CALLS_PER_SCRIPT = 192;
// Each costs the node all the time that it allows a script, so a contract gets only a few.
const MOST_OVERRUNS = 3;

/** Asks in as few scripts as fit, each of which also reports its network and block. `head` is the oldest. */
export async function ask(chain: Chain, questions: Question[]): Promise<{ head: Head; answers: Answer[] }> {
  const answers = new Map<Question, Answer>();
  const overruns = new Map<Hash | undefined, number>();
  let head: Head | undefined;
  let failure: RefundError | undefined;

  /** The values, or the fault's text. */
  const run = async (calls: Script[]): Promise<StackItem[] | string> => {
    const block = view(LEDGER, "getBlock", view(LEDGER, "currentHash"));
    const { halted, exception, stack } = await invoke(chain, GET_NETWORK + block + calls.map(attempt).join(""));
    if (!halted) return exception ?? "";
    const own = headOf(chain, stack);
    if (!head || own.height < head.height) head = own;
    return stack.slice(2);
  };

  const settle = async (batch: Question[]): Promise<void> => {
    const open = batch.filter(({ contract }) => (overruns.get(contract) ?? 0) < MOST_OVERRUNS);
    const calls = open.flatMap((question) => question.calls);
    if (!calls.length) return;
    const values = await run(calls);
    if (typeof values !== "string") {
      for (const question of open) answers.set(question, values.splice(0, question.calls.length));
    } else if (open.length > 1) {
      await settle(open.splice(0, open.length / 2));
      await settle(open);
    } else if (isOutOfGas(values)) {
      overruns.set(open[0]!.contract, (overruns.get(open[0]!.contract) ?? 0) + 1);
    } else {
      // Older token libraries fail past catching on an unknown id, which says nothing against the other calls.
      const singles = await mapAtMost(1, calls, (single) => run([single]));
      answers.set(
        open[0]!,
        singles.map((single) => (typeof single === "string" ? undefined : single[0])),
      );
    }
  };

  const size = Math.floor(CALLS_PER_SCRIPT / questions.reduce((most, { calls }) => Math.max(most, calls.length), 1));
  await mapAtMost(AT_ONCE, Array.from({ length: Math.ceil(questions.length / size) }), async (_, batch) => {
    const start = batch * size;
    // After a failure the node is asked no more, and what it has answered is kept.
    if (!failure) await settle(questions.slice(start, start + size)).catch((cause) => (failure = toRefundError(cause)));
  });
  const fault = head || failure || (await run([]));
  if (!head) throw toRefundError(fault);

  return {
    head,
    answers: questions.map(
      (question): Answer =>
        answers.get(question) ??
        (question.calls.length ? (failure ?? unreadable(question.contract, "uses up the node's gas limit")) : []),
    ),
  };
}

/** For calls that no contract of a seller's can make fail. */
export async function askOne(chain: Chain, ...calls: Script[]): Promise<[Head, ...StackItem[]]> {
  const { head, answers } = await ask(chain, [{ calls }]);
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
