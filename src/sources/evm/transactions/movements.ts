import { type Address, pad, parseAbi, parseEventLogs, type RpcLog, zeroAddress } from "viem";
import type { Payload } from "../dry-run/payload.js";

/** One transfer of a token of any standard. Addresses are in lower case. */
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

export function movementsIn(logs: readonly RpcLog[]): Movement[] {
  return logs.flatMap((log) =>
    parseEventLogs({ abi: log.topics.length === 3 ? FUNGIBLE : WITH_IDS, logs: [log] }).flatMap(({ args }) => {
      const ends = { token: lower(log.address), from: lower(args.from), to: lower(args.to) };
      if ("ids" in args) return args.ids.map((id, index) => ({ ...ends, id, amount: args.amounts[index] ?? 0n }));
      return { ...ends, id: "id" in args ? args.id : undefined, amount: "amount" in args ? args.amount : 1n };
    }),
  );
}

export function totalOf(movements: readonly Movement[]): bigint {
  return movements.reduce((sum, { amount }) => sum + amount, 0n);
}

/** The contract that is called, and those that keep the holdings. */
export function contractsOf({ to, lines, stakes }: Payload): Address[] {
  return [...new Set([to, ...lines.map(({ contract }) => contract), ...stakes.map((stake) => stake.to)])];
}

/** Whether these logs, out of all their transaction's, are those of the account returning exactly these lines. */
export function showsReturn(payload: Payload, logs: readonly RpcLog[], all = logs): boolean {
  const { account, lines } = payload;
  const contracts = contractsOf(payload);
  const movements = movementsIn(logs);

  if (!movements.some(({ token, from }) => from === account && contracts.includes(token))) {
    // An escrow, or a contract that leaves the buyer the token. One that should have taken it has not.
    const takesToken = payload.stakes.some((stake) => lines.some(({ contract }) => contract === stake.to));
    const namesAccount = ({ address, topics }: RpcLog): boolean =>
      contracts.includes(lower(address)) && topics.some((topic) => topic === pad(account));
    return !takesToken && logs.some(namesAccount);
  }
  const everyMovement = movementsIn(all);
  return lines.every((line) => {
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

function movesOf(
  { contract, tokenId }: Payload["lines"][number],
  movements: Movement[],
  senders: Address[],
): Movement[] {
  return movements.filter(
    ({ token, id, from }) => token === contract && id?.toString() === tokenId && senders.includes(from),
  );
}

export function lower(address: Address): Address {
  return address.toLowerCase() as Address;
}
