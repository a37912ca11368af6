import { type Address, encodeAbiParameters, type Hex, parseAbiParameters, toHex } from "viem";
import { RefundError } from "../../../state/error.js";
import { mapAtMost } from "../../pool.js";
import { BALANCE_OF_ID, OWNER } from "../dialects/token-views.js";
import { encodeCall } from "../rpc/call.js";
import { type Block, type EvmClient, isTooMuch, runProgram } from "../rpc/request.js";
import { FINDER_CODE } from "./bytecode.js";
import { type Collection, type Search, spend } from "./search.js";

// These follow Finder.sol.
const KEEP = ["answers", "non-zero", "owned", "owned-if-unlisted"] as const;
const SCANS = parseAbiParameters(
  "(address target, bytes data, uint8 keep, uint256 account, uint256 first, uint256 count, uint256[] ids)[]",
);
const UNKNOWN_BALANCE = 2n ** 64n - 1n;

/** One view, asked about a list or a range of ids. */
export interface Scan {
  target: Address;
  /** The call for an id of 0, which must be its last argument. */
  data: Hex;
  /** Each answer, the ids that get any but 0, or the ids that `account` owns. */
  keep: (typeof KEEP)[number];
  account?: Address;
  ids: readonly bigint[] | { first: bigint; count: number };
}

export interface ScanResult {
  kept: bigint[];
  /** How many calls reverted. */
  failures: number;
  /** The range ended early: in a long run of ids that do not exist, or with the account's balance met. */
  isOver: boolean;
  /** The account's, at the same block, where the scan keeps what it owns. */
  balance?: bigint;
}

/** The part of a scan that goes in one request. */
interface Part {
  place: number;
  start: number;
  count: number;
}

/** Ids of a range in one request, at about 3,500 gas each. What takes a word each way, and a scan, count for more. */
export const IDS_PER_CALL = 5_120;
const WORD = 8;
export const LISTED_PER_CALL = IDS_PER_CALL / WORD;
const SCAN = 64;
const AT_ONCE = 4;

export function holdingScan(
  { address: target, standard }: Pick<Collection, "address" | "standard">,
  account: Address,
  ids: Scan["ids"],
): Scan {
  return standard === "erc721"
    ? { target, data: encodeCall(OWNER.signature, [0n]), keep: "owned", account, ids }
    : { target, data: encodeCall(BALANCE_OF_ID.signature, [account, 0n]), keep: "non-zero", ids };
}

/** Runs the scans to their ends at the search's block, in as few requests as the node allows. */
export async function scan(search: Search, scans: readonly Scan[]): Promise<ScanResult[]> {
  const results = scans.map((): ScanResult => ({ kept: [], failures: 0, isOver: false }));
  let waiting: Part[] = scans.map(({ ids }, place) => ({ place, start: 0, count: countOf(ids) }));
  let capacity = IDS_PER_CALL;

  async function run(batch: Part[]): Promise<void> {
    spend(search);
    const slices = batch.map((part) => sliceOf(scans[part.place]!, part));
    const answers = await scanOnce(search.chain.client, slices, toHex(search.head));
    if (!answers.some(({ tried }) => tried)) {
      throw new RefundError("unreachable", "The node allows too little gas to search. Use another.");
    }
    batch.forEach(({ place, start, count }, index) => {
      const { kept, failures, balance, isOver, tried } = answers[index]!;
      const result = results[place]!;
      result.kept.push(...kept);
      result.failures += failures;
      result.balance ??= balance;
      if (isOver) result.isOver ||= start + count === countOf(scans[place]!.ids);
      else waiting.push({ place, start: start + tried, count: count - tried });
    });
  }

  while (waiting.some(({ count }) => count)) {
    const limit = capacity;
    const batches = packInto(limit, waiting, scans);
    waiting = [];
    await mapAtMost(AT_ONCE, batches, (batch) =>
      run(batch).catch((error: unknown) => {
        if (error instanceof RefundError || !isTooMuch(error) || limit <= SCAN) throw error;
        capacity = limit / 4;
        waiting.push(...batch);
      }),
    );
  }
  return results;
}

/** As much of the scans as one request has the gas for. */
export async function scanOnce(
  client: EvmClient,
  scans: readonly Scan[],
  block: Block,
): Promise<(ScanResult & { tried: number })[]> {
  const input = scans.map(({ target, data, keep, account, ids }) => ({
    target,
    data,
    keep: KEEP.indexOf(keep),
    account: BigInt(account ?? 0),
    count: BigInt(countOf(ids)),
    ...("first" in ids ? { first: ids.first, ids: [] } : { first: 0n, ids }),
  }));
  const output = await runProgram(client, `${FINDER_CODE}${encodeAbiParameters(SCANS, [input]).slice(2)}`, block);
  const words = (output.slice(2).match(/.{64}/g) ?? []).map((word) => BigInt(`0x${word}`));

  return scans.map(({ keep, ids }) => {
    const header = words[0] ?? UNKNOWN_BALANCE << 128n;
    const field = (place: bigint): number => Number(BigInt.asUintN(32, header >> (32n * place)));
    const body = words.splice(0, field(0n)).slice(1);
    const idAt = (index: number): bigint => ("first" in ids ? ids.first + BigInt(index) : ids[index]!);
    const kept = keep === "answers" ? body : setBitsOf(body).map(idAt);
    const balance = header >> 128n === UNKNOWN_BALANCE ? undefined : header >> 128n;
    return { kept, tried: field(1n), failures: field(2n), isOver: !!field(3n), balance };
  });
}

function setBitsOf(words: readonly bigint[]): number[] {
  return words.flatMap((word, place) =>
    [...word.toString(2)].reverse().flatMap((bit, index) => (bit === "1" ? place * 256 + index : [])),
  );
}

function countOf(ids: Scan["ids"]): number {
  return "first" in ids ? ids.count : ids.length;
}

function sliceOf({ ids, ...rest }: Scan, { start, count }: Part): Scan {
  return {
    ...rest,
    ids: "first" in ids ? { first: ids.first + BigInt(start), count } : ids.slice(start, start + count),
  };
}

function packInto(capacity: number, parts: readonly Part[], scans: readonly Scan[]): Part[][] {
  const batches: Part[][] = [];
  let room = 0;
  for (const { place, ...part } of parts) {
    let { start, count } = part;
    const { ids, keep } = scans[place]!;
    const weight = "first" in ids && keep !== "answers" ? 1 : WORD;
    while (count) {
      if (room < weight) {
        batches.push([]);
        room = capacity;
      }
      const taken = Math.min(count, Math.floor(room / weight));
      batches.at(-1)!.push({ place, start, count: taken });
      room -= taken * weight + SCAN;
      start += taken;
      count -= taken;
    }
  }
  return batches;
}
