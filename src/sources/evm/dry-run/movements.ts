import { type Address, parseAbi, parseEventLogs, type RpcLog } from "viem";
import { NATIVE } from "../rpc/address.js";

/** One transfer of a token of any standard, or of the chain's own currency. Addresses are in lower case. */
export interface Movement {
  token: Address;
  from: Address;
  to: Address;
  id?: bigint;
  amount: bigint;
}

// Apart, because ERC-721's Transfer has the same signature as ERC-20's.
const FUNGIBLE = parseAbi(["event Transfer(address indexed from, address indexed to, uint256 amount)"]);
const WITH_IDS = parseAbi([
  "event Transfer(address indexed from, address indexed to, uint256 indexed id)",
  "event TransferSingle(address indexed by, address indexed from, address indexed to, uint256 id, uint256 amount)",
  "event TransferBatch(address indexed by, address indexed from, address indexed to, uint256[] ids, uint256[] amounts)",
]);

// A simulation's `traceTransfers` logs ether at the first address, and since Amsterdam (EIP-7708) every call at the second.
const LOGS_NATIVE = /^0x(e{40}|f{39}e)$/i;

export function movementsIn(logs: readonly RpcLog[]): Movement[] {
  return logs.flatMap((log) =>
    parseEventLogs({ abi: log.topics.length === 3 ? FUNGIBLE : WITH_IDS, logs: [log] }).flatMap(({ args }) => {
      const token = LOGS_NATIVE.test(log.address) ? NATIVE : lower(log.address);
      const ends = { token, from: lower(args.from), to: lower(args.to) };
      if ("ids" in args) return args.ids.map((id, index) => ({ ...ends, id, amount: args.amounts[index] ?? 0n }));
      return { ...ends, id: "id" in args ? args.id : undefined, amount: "amount" in args ? args.amount : 1n };
    }),
  );
}

export function totalOf(movements: readonly Movement[]): bigint {
  return movements.reduce((sum, { amount }) => sum + amount, 0n);
}

export function lower(address: Address): Address {
  return address.toLowerCase() as Address;
}
