// What a receipt's logs say of a return.

import { type Address, type Hex, pad, type RpcLog, slice, toEventSelector, zeroAddress } from "viem";
import type { Step } from "../dry-run/attempt.js";
import { type Payload, stepsOf } from "../dry-run/payload.js";
import { lower } from "../rpc/call.js";
import { type Movement, movementsIn, totalOf } from "../rpc/logs.js";
import type { Ticket } from "./ticket.js";

/** The contract that is called, and those that keep the holdings. */
export function contractsOf(payload: Payload): Address[] {
  const called = [...stepsOf(payload), ...payload.stakes].map(({ to }) => to);
  return [...new Set([...called, ...payload.lines.map(({ contract }) => contract)])];
}

/** Whether these logs, out of all their transaction's, are those of the account making this step. */
export function showsStep(payload: Payload, { action, to }: Step, logs: readonly RpcLog[], all = logs): boolean {
  const { account, lines, stakes, item } = payload;
  const contracts = contractsOf(payload);
  const movements = movementsIn(logs);
  const isNamedIn = (sources: Address[]): boolean =>
    logs.some(
      ({ address, topics, data }) =>
        sources.includes(lower(address)) && [...topics, data].some((field) => field.includes(pad(account).slice(2))),
    );
  if (action === "approve" || action === "revoke") return isNamedIn([to]);

  const takesToken = action === "return" && !item;
  if (!takesToken && movements.some((each) => each.to === account && contracts.includes(each.from))) return true;
  if (!takesToken || !movements.some(({ token, from }) => from === account && contracts.includes(token))) {
    // An escrow, or a contract that leaves the buyer the token. One that should have taken it has not.
    const shouldHaveTaken = takesToken && stakes.some((stake) => lines.some(({ contract }) => contract === stake.to));
    return !shouldHaveTaken && isNamedIn(contracts);
  }
  const everyMovement = movementsIn(all);
  const skipped = skippedIn(payload, logs);
  return lines.every((line, place) => {
    if (skipped.includes(place)) return true;
    const own = movesOf(line, movements, [account]);
    const takers = own.map(({ to }) => to).filter((to) => to !== zeroAddress && !contracts.includes(to));
    // Moved on by whoever took it, it was sold to someone who then returned it.
    const wasSold = movesOf(line, everyMovement, takers).length > 0;
    return !wasSold && totalOf(own) === BigInt(line.quantity ?? 1);
  });
}

/** The places of the lines that a batch passed over, while it took others. */
export function skippedIn({ account, lines }: Payload, logs: readonly RpcLog[]): number[] {
  const movements = movementsIn(logs);
  const skipped = lines.flatMap((line, place) => (totalOf(movesOf(line, movements, [account])) ? [] : place));
  return skipped.length < lines.length ? skipped : [];
}

/** The contract took tokens of the lines' collections, and none that was named. */
export function tookOthers({ account, lines }: Payload, logs: readonly RpcLog[]): boolean {
  const taken = movementsIn(logs).filter(({ from, amount }) => from === account && amount);
  const isOfCollection = ({ token }: Movement): boolean => lines.some(({ contract }) => contract === token);
  return taken.some(isOfCollection) && lines.every((line) => !movesOf(line, taken, [account]).length);
}

function movesOf(
  { contract, tokenId }: Payload["lines"][number],
  movements: Movement[],
  senders: Address[],
): Movement[] {
  return movements.filter(
    ({ token, id, from }) => token === contract && id?.toString() === tokenId && senders.includes(from),
  );
}

/** One smart account's part in a transaction that may carry many. */
export interface Operation {
  logs: RpcLog[];
  /** Its own hash and result, where an ERC-4337 entry point or a Safe reported them. */
  id?: Hex;
  succeeded?: boolean;
  /** What an entry point charged the account, where no paymaster paid. */
  fee?: bigint;
  entryPoint?: Address;
}

const USER_OPERATION = toEventSelector("UserOperationEvent(bytes32,address,address,uint256,bool,uint256,uint256)");
const SAFE_SUCCESS = toEventSelector("ExecutionSuccess(bytes32,uint256)");
export const SAFE_TOPICS = [SAFE_SUCCESS, toEventSelector("ExecutionFailure(bytes32,uint256)")];

/** The part of a wrapped transaction that is most likely this step, by its id, its logs or its failure. */
export function operationOf(ticket: Ticket, step: Step, logs: readonly RpcLog[]): Operation {
  const operations = operationsOf(ticket.account, logs);
  return (
    operations.find((operation) => isNamedBy(ticket, operation)) ??
    operations.find((operation) => showsStep(ticket, step, operation.logs)) ??
    operations.find(({ succeeded }) => succeeded === false) ??
    operations[0]!
  );
}

export function isNamedBy({ hash, callsId }: Ticket, { id }: Operation): boolean {
  return !!id && (id === hash || id === callsId);
}

/** Each report closes the logs before it. Other accounts' are left out. */
export function operationsOf(account: Address, logs: readonly RpcLog[]): Operation[] {
  const operations: Operation[] = [];
  let open: RpcLog[] = [];
  for (const log of logs) {
    const [event, id, sender, paymaster] = log.topics;
    if (event === USER_OPERATION) {
      if (sender === pad(account)) {
        const fee = paymaster === pad(zeroAddress) ? BigInt(slice(log.data, 64, 96)) : undefined;
        operations.push({
          logs: open,
          id,
          succeeded: !!Number(slice(log.data, 32, 64)),
          fee,
          entryPoint: lower(log.address),
        });
      }
      open = [];
    } else if (SAFE_TOPICS.includes(event!) && lower(log.address) === account) {
      // The hash is indexed from Safe 1.4 on.
      operations.push({ logs: open, id: id ?? slice(log.data, 0, 32), succeeded: event === SAFE_SUCCESS });
      open = [];
    } else open.push(log);
  }
  return [...operations, { logs: open }];
}
