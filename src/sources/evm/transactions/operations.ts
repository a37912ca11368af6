import { type Address, type Hex, pad, type RpcLog, slice, toEventSelector } from "viem";
import { lower, showsReturn } from "./movements.js";
import type { Ticket } from "./ticket.js";

/** One smart account's part in a transaction that may carry many. */
export interface Operation {
  logs: RpcLog[];
  /** Its own hash and result, where an ERC-4337 entry point or a Safe reported them. */
  id?: Hex;
  succeeded?: boolean;
}

const USER_OPERATION = toEventSelector("UserOperationEvent(bytes32,address,address,uint256,bool,uint256,uint256)");
const SAFE_SUCCESS = toEventSelector("ExecutionSuccess(bytes32,uint256)");
export const SAFE_TOPICS = [SAFE_SUCCESS, toEventSelector("ExecutionFailure(bytes32,uint256)")];

/** The part of a wrapped transaction that is most likely this return, by its id, its logs or its failure. */
export function operationOf(ticket: Ticket, logs: readonly RpcLog[]): Operation {
  const operations = operationsOf(ticket.account, logs);
  return (
    operations.find((operation) => isNamedBy(ticket, operation)) ??
    operations.find((operation) => showsReturn(ticket, operation.logs)) ??
    operations.find(({ succeeded }) => succeeded === false) ??
    operations[0]!
  );
}

export function isNamedBy({ hash, callsId }: Ticket, { id }: Operation): boolean {
  return !!id && (id === hash || id === callsId);
}

/** Each report closes the logs before it. Other accounts' are left out. */
function operationsOf(account: Address, logs: readonly RpcLog[]): Operation[] {
  const operations: Operation[] = [];
  let open: RpcLog[] = [];
  for (const log of logs) {
    const [event, id, sender] = log.topics;
    if (event === USER_OPERATION) {
      if (sender === pad(account)) operations.push({ logs: open, id, succeeded: !!Number(slice(log.data, 32, 64)) });
      open = [];
    } else if (SAFE_TOPICS.includes(event!) && lower(log.address) === account) {
      // The hash is indexed from Safe 1.4 on.
      operations.push({ logs: open, id: id ?? slice(log.data, 0, 32), succeeded: event === SAFE_SUCCESS });
      open = [];
    } else open.push(log);
  }
  return [...operations, { logs: open }];
}
