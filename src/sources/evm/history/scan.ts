import { type Address, encodeAbiParameters, type Hex, parseAbiParameters, toHex } from "viem";
import { RefundError } from "../../../state/error.js";
import { mapAtMost } from "../../pool.js";
import { isTooMuch, runProgram } from "../rpc/request.js";
import { FINDER_CODE } from "./bytecode.js";
import { type Search, spend } from "./search.js";

/** One view, asked about a list or a range of ids. */
export interface Scan {
  target: Address;
  /** The call for an id of 0, which must be its last argument. */
  data: Hex;
  /** What to keep: each answer, the ids that get this answer or, by default, the ids that get any but 0. */
  keep?: "answers" | bigint;
  ids: readonly bigint[] | { first: bigint; count: number };
}

export interface ScanResult {
  kept: bigint[];
  /** How many calls reverted. */
  failures: number;
  /** The range ends in a long run of ids that do not exist. */
  isOver: boolean;
}

/** The part of a scan that goes in one request. */
interface Part {
  place: number;
  start: number;
  count: number;
}

const SCANS = parseAbiParameters(
  "(address target, bytes data, bool keepsAnswers, uint256 wanted, uint256 first, uint256 count, uint256[] ids)[]",
);
/** Ids of a range in one request, at about 4,000 gas each. A listed id and a scan count for more: they take bytes. */
export const IDS_PER_CALL = 5_120;
const LISTED_ID = 8;
const SCAN = 80;
const AT_ONCE = 4;

/** Runs the scans to their ends, in as few requests as the node allows. */
export async function scan(search: Search, scans: readonly Scan[]): Promise<ScanResult[]> {
  const results = scans.map((): ScanResult => ({ kept: [], failures: 0, isOver: false }));
  const lengths = scans.map(({ ids }) => ("first" in ids ? ids.count : ids.length));
  let waiting: Part[] = lengths.map((count, place) => ({ place, start: 0, count }));
  let capacity = IDS_PER_CALL;

  async function ask(batch: Part[]): Promise<void> {
    const input = encodeAbiParameters(SCANS, [batch.map((part) => toArgument(scans[part.place]!, part))]);
    spend(search);
    const output = await runProgram(search.chain.client, `${FINDER_CODE}${input.slice(2)}`, toHex(search.head));
    const words = (output.slice(2).match(/.{64}/g) ?? []).map((word) => BigInt(`0x${word}`));
    if (!words[0]) throw new RefundError("unreachable", "The node allows too little gas to search. Use another.");

    for (const { place, start, count } of batch) {
      const header = words.shift() ?? 0n;
      const [kept, tried, failures, isOver] = [0n, 32n, 64n, 96n].map((bits) => Number((header >> bits) & 0xffffffffn));
      const result = results[place]!;
      result.kept.push(...words.splice(0, kept));
      result.failures += failures!;
      if (isOver) result.isOver ||= start + count === lengths[place];
      else waiting.push({ place, start: start + tried!, count: count - tried! });
    }
  }

  while (waiting.some(({ count }) => count)) {
    const limit = capacity;
    const batches = packInto(limit, waiting, scans);
    waiting = [];
    await mapAtMost(AT_ONCE, batches, (batch) =>
      ask(batch).catch((error: unknown) => {
        if (error instanceof RefundError || !isTooMuch(error) || limit <= SCAN) throw error;
        capacity = limit / 4;
        waiting.push(...batch);
      }),
    );
  }
  return results;
}

function packInto(capacity: number, parts: readonly Part[], scans: readonly Scan[]): Part[][] {
  const batches: Part[][] = [];
  let room = 0;
  for (const { place, ...part } of parts) {
    let { start, count } = part;
    const weight = "first" in scans[place]!.ids ? 1 : LISTED_ID;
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

function toArgument({ target, data, keep, ids }: Scan, { start, count }: Part) {
  return {
    target,
    data,
    keepsAnswers: keep === "answers",
    wanted: typeof keep === "bigint" ? keep : 0n,
    count: BigInt(count),
    ...("first" in ids
      ? { first: ids.first + BigInt(start), ids: [] }
      : { first: 0n, ids: ids.slice(start, start + count) }),
  };
}
