import type { Address, Hex } from "viem";
import { toAddress } from "../rpc/values.js";
import { type Moment, momentOf } from "../time/clock.js";
import { LENS_CODE } from "./bytecode.js";
import { type Answers, isPerId, type ViewCall } from "./view-call.js";

/** Every view call that a source may ask. A set of them travels as a bit mask. */
export interface ViewTable {
  viewCalls: readonly ViewCall[];
  maskOf(viewCalls: readonly ViewCall[]): bigint;
  encode(account: Address): string;
}

/** One contract's turn in a request. */
export interface Visit {
  address: Address;
  mask: bigint;
  ids: bigint[];
}

/** How a contract treats a function that it does not have. */
type FallbackBehavior = (typeof FALLBACK_BEHAVIORS)[number];

export interface ContractResults {
  fallback: FallbackBehavior;
  /** Changes when the code does. */
  fingerprint: bigint;
  /** The answers that take no id, then a row for each id reached. */
  rows: Answers[];
  /** Every view call that the contract has a function for. */
  present: Set<ViewCall>;
  /** The view that ran out of gas in the row after the last. */
  starvedBy?: ViewCall;
}

export interface TokenDetails {
  decimals?: bigint | null;
  symbol?: bigint | null;
}

export interface LensOutput {
  chainId: number;
  head: Moment;
  /** Fewer than were asked for, if gas or room ran out. */
  contracts: ContractResults[];
  tokens: Map<Address, TokenDetails>;
}

// These follow Lens.sol.
const FALLBACK_BEHAVIORS = ["refuses", "burns-gas", "answers", "no-code"] as const;
export const MOST_VIEWS = 240;
const FAILED = 240;
const CONTRACT = 241;
const ROW = 242;
const STARVED = 243;
const CURRENCY = 244;
const DECIMALS = 245;
const SYMBOL = 246;
const HEAD = 247;

/** `anchors` give a dialect away, and `holders` answer for an id that exists. */
export function createTable(all: ViewCall[], anchors: ViewCall[], holders: ViewCall[]): ViewTable {
  // Those asked for each id go first, which keeps the lens's inner loop short.
  const viewCalls = [...new Set(all)].sort((a, b) => Number(isPerId(b)) - Number(isPerId(a)));
  const bits = new Map(viewCalls.map((each, index) => [each, 1n << BigInt(index)]));
  const maskOf = (chosen: readonly ViewCall[]): bigint => chosen.reduce((mask, each) => mask | bits.get(each)!, 0n);
  const outlines = viewCalls.map((each) => outlineOf(each, viewCalls));

  return {
    viewCalls,
    maskOf,
    encode(account) {
      const values = { id: 0n, account: BigInt(account) };
      const described = viewCalls.map(
        ({ args }, index) => outlines[index] + pack(args.map((arg) => (typeof arg === "bigint" ? arg : values[arg]))),
      );
      return (
        pack([...[anchors, holders, viewCalls.filter(isPerId)].map(maskOf), viewCalls.length]) + described.join("")
      );
    },
  };
}

export function encodeRequest(gasCap: number, table: string, visits: readonly Visit[]): Hex {
  const turns = visits.map(({ address, mask, ids }) => pack([BigInt(address), mask, ids.length, ...ids]));
  const input = pack([gasCap]) + table + turns.join("");
  const offsetAndLength = [32, input.length / 2].map((value) => value.toString(16).padStart(64, "0"));
  return `${LENS_CODE}${offsetAndLength.join("")}${input}`;
}

export function decodeOutput(hex: Hex, { viewCalls }: ViewTable): LensOutput {
  if (parseInt(hex.slice(2, 4), 16) !== HEAD) throw new TypeError("The node's answer did not come from the lens.");
  const output: LensOutput = { chainId: 0, head: momentOf(0n), contracts: [], tokens: new Map() };
  let results!: ContractResults;
  let token!: TokenDetails;
  let row: Answers = new Map();

  for (let at = 2; at < hex.length;) {
    const header = parseInt(hex.slice(at, at + 4), 16);
    const code = header >> 8;
    const end = at + 4 + (header & 255) * 2;
    if (!(end <= hex.length)) throw new TypeError("The node's answer was cut short.");
    const value = BigInt(`0x0${hex.slice(at + 4, end)}`);
    at = end;

    if (code <= FAILED) {
      const asked = viewCalls[code === FAILED ? Number(value) : code]!;
      row.set(asked, code === FAILED ? null : value);
      results.present.add(asked);
    } else if (code === ROW) {
      results.rows.push(row);
      row = new Map();
    } else if (code === CONTRACT) {
      output.contracts.push(
        (results = {
          fallback: FALLBACK_BEHAVIORS[Number(value & 255n)]!,
          fingerprint: value >> 8n,
          rows: [],
          present: new Set(),
        }),
      );
      row = new Map();
    } else if (code === STARVED) results.starvedBy = viewCalls[Number(value)];
    else if (code === CURRENCY) {
      const address = toAddress(value);
      output.tokens.set(address, (token = output.tokens.get(address) ?? {}));
    } else if (code === DECIMALS) token.decimals = value;
    else if (code === SYMBOL) token.symbol = value;
    else Object.assign(output, { chainId: Number(value >> 128n), head: momentOf(value) });
  }
  return output;
}

/** All of a view call but its arguments. */
function outlineOf(asked: ViewCall, all: readonly ViewCall[]): string {
  const { signature, args, words, field, text, namesCurrency, writes, unless } = asked;
  const preferred = all.findIndex((each) => each.signature === unless) + 1;
  const flags = (text ? 1 : 0) | (namesCurrency ? 2 : 0) | (writes ? 4 : 0);
  const shape = [preferred, flags, args.indexOf("id") + 1, words, field, args.length];
  const letters = [...new TextEncoder().encode(signature)];
  return pack([shape, letters].map((bytes) => bytes.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n)));
}

function pack(numbers: readonly (bigint | number)[]): string {
  let packed = "";
  for (const number of numbers) {
    const digits = number.toString(16);
    const size = Math.ceil(digits.length / 2);
    packed += size.toString(16).padStart(2, "0") + digits.padStart(size * 2, "0");
  }
  return packed;
}
