// What a smart account was told to run, decoded from the transaction itself.

import {
  type Address,
  decodeAbiParameters,
  decodeFunctionData,
  type Hex,
  parseAbi,
  parseAbiParameters,
  type RpcLog,
  type RpcTransaction,
  size,
  slice,
} from "viem";
import { lower } from "../rpc/call.js";
import { operationsOf } from "../transactions/receipt-logs.js";

export interface ExecutedCall {
  to: Address;
  data: Hex;
}

const ENTRY_POINT = parseAbi([
  // Version 0.6, and then 0.7 and later.
  "function handleOps((address, uint256, bytes, bytes, uint256, uint256, uint256, uint256, uint256, bytes, bytes)[], address)",
  "function handleOps((address, uint256, bytes, bytes, bytes32, uint256, bytes32, bytes, bytes)[], address)",
]);
const ONE_CALL = parseAbi([
  "function execute(address, uint256, bytes)",
  // In these, the fourth is 1 for a delegate call.
  "function execute(address, uint256, bytes, uint8)",
  "function execTransaction(address, uint256, bytes, uint8, uint256, uint256, uint256, address, address, bytes)",
  "function executeUserOp(address, uint256, bytes, uint8)",
  "function executeUserOpWithErrorString(address, uint256, bytes, uint8)",
]);
const CALL_LIST = parseAbi(["function executeBatch((address, uint256, bytes)[])"]);
const PARALLEL_LISTS = parseAbi([
  "function executeBatch(address[], bytes[])",
  "function executeBatch(address[], uint256[], bytes[])",
]);
// ERC-7579 and ERC-7821.
const WITH_MODE = parseAbi(["function execute(bytes32, bytes)"]);
const MULTI_SEND = parseAbi(["function multiSend(bytes)"]);

/**
 * The calls that the account made, where all of them succeeded or none did.
 * Empty if any part has a form that is not known here, or was reported to have failed.
 */
export function executedCalls(account: Address, { to, input }: RpcTransaction, logs: RpcLog[]): ExecutedCall[] {
  const reports = operationsOf(account, logs);
  if (!to || reports.some(({ succeeded }) => succeeded === false)) return [];
  try {
    if (lower(to) === account) return decodeAccountCall(input);
    const [operations] = decodeFunctionData({ abi: ENTRY_POINT, data: input }).args;
    const own = operations.filter(([sender]) => lower(sender) === account);
    const reported = reports.filter(({ entryPoint }) => entryPoint === lower(to));
    return own.length === reported.length ? own.flatMap(([, , , data]) => decodeAccountCall(data)) : [];
  } catch {
    return [];
  }
}

/** Throws for a form that is not known. */
function decodeAccountCall(data: Hex): ExecutedCall[] {
  const { args } = decodeFunctionData({ abi: [...ONE_CALL, ...CALL_LIST, ...PARALLEL_LISTS, ...WITH_MODE], data });
  if (args.length === 1) return args[0].map(([to, , each]) => callOf(to, each));
  if (typeof args[0] !== "string") return args[0].map((to, place) => callOf(to, (args.at(-1) as Hex[])[place]!));
  if (args.length === 2) return decodeWithMode(args[0], args[1] as Hex);
  const [to, , inner, isDelegated] = args as readonly [Address, bigint, Hex, number?, ...unknown[]];
  return isDelegated ? decodeMultiSend(inner) : [callOf(to, inner)];
}

/** The mode's first byte is 1 for a batch. Its second is 0 where a call that fails undoes them all. */
function decodeWithMode(mode: Hex, data: Hex): ExecutedCall[] {
  if (mode.startsWith("0x0000")) return [callOf(slice(data, 0, 20), slice(data, 52))];
  if (!mode.startsWith("0x0100")) throw new TypeError("This mode is not known.");
  const [calls] = decodeAbiParameters(parseAbiParameters("(address, uint256, bytes)[]"), data);
  return calls.map(([to, , each]) => callOf(to, each));
}

/** A Safe's batch. Each call is packed as its kind (1 byte), target (20), value (32), length (32) and data. */
function decodeMultiSend(data: Hex): ExecutedCall[] {
  const [packed] = decodeFunctionData({ abi: MULTI_SEND, data }).args;
  const bytes = (start: number, length: number): Hex => `0x${packed.slice(2 + 2 * start, 2 + 2 * (start + length))}`;
  const calls: ExecutedCall[] = [];
  for (let at = 0; at < size(packed);) {
    if (bytes(at, 1) !== "0x00") throw new TypeError("A delegate call could do anything.");
    const length = Number(BigInt(bytes(at + 53, 32)));
    calls.push(callOf(bytes(at + 1, 20), bytes(at + 85, length)));
    at += 85 + length;
  }
  return calls;
}

function callOf(to: Address, data: Hex): ExecutedCall {
  return { to: lower(to), data: data.toLowerCase() as Hex };
}
