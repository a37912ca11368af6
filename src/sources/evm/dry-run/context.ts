import { type Address, type ChainContract, type Hex, serializeTransaction, size, toHex } from "viem";
import type { RefundAmount, RefundItem } from "../../../state/types.js";
import { mapAtMost } from "../../pool.js";
import type { Chain } from "../chain.js";
import { askAsOwner } from "../read/as-owner.js";
import { type Currency, nativeCurrency } from "../read/currency.js";
import { type Contract, ItemResults } from "../read/item-results.js";
import { readCurrency } from "../read/read-currency.js";
import { readWithClock, type TimedReading } from "../read/read.js";
import {
  call,
  type CallResult,
  encodeCall,
  ifOffered,
  isContractCode,
  nodeIsBehind,
  readNumber,
  retried,
  simulateCalls,
  type SimulatedCall,
  type TimedCall,
} from "../rpc/call.js";
import { type Block, type Message, request } from "../rpc/request.js";
import { NOBODY } from "../rpc/values.js";
import type { Timeline } from "../time/timeline.js";

export interface DryRunOptions {
  /** The node's own number for the block that was read. */
  pinnedBlock?: Hex;
  /** The lowest block that counts. Default: the one that was read. */
  height?: number;
  /** Money is about to move, so gas and fees are wanted too. */
  isPlan?: boolean;
}

export interface PinnedReading extends TimedReading {
  run: DryRunContext;
}

const AT_ONCE = 3;
const LOOKUP_SERVES_FOR = 2_000;
// Further apart than this, two block numbers are not one count that has moved between two answers.
const SAME_COUNT_WITHIN = 1_000;

/** What all the dry runs at one block share. */
export class DryRunContext {
  readonly chain: Chain;
  readonly isPlan: boolean;
  readonly pinnedBlock: Block;
  /** Where to make a plain call: the pinned block or, where its time is long past, the pending one. */
  readonly block: Block;
  /** As contracts count it. */
  readonly height: number;
  /** Chain time, in milliseconds. */
  readonly now: number;
  /** In seconds: the earliest that the next block can have. */
  readonly nextTimestamp: number;
  /** The node's pending block is ahead of its head. */
  readonly knowsNextBlock: boolean;

  constructor(chain: Chain, { present, block }: Timeline, options: DryRunOptions) {
    this.chain = chain;
    this.isPlan = !!options.isPlan;
    this.pinnedBlock = options.pinnedBlock ?? "latest";
    this.block = block === "pending" ? block : this.pinnedBlock;
    this.height = options.height ?? present.head.number;
    this.now = present.now * 1000;
    this.nextTimestamp = Math.max(Math.ceil(present.now), present.head.timestamp + 1);
    this.knowsNextBlock = present.live;
  }

  request<Result = Hex>(method: string, ...params: unknown[]): Promise<Result> {
    return retried(() => request<Result>(this.chain.client, method, ...params));
  }

  call({ from, to, data }: Message, block = this.block): Promise<CallResult> {
    return retried(() => call(this.chain.client, { from, to, data }, block));
  }

  simulate(calls: readonly TimedCall[], overrides?: object): Promise<SimulatedCall[] | undefined> {
    return simulateCalls(this.chain, calls, { block: this.pinnedBlock, time: this.nextTimestamp, overrides });
  }

  estimateGas({ from, to, data }: Message): Promise<Hex> {
    return this.request("eth_estimateGas", { from, to, data }, this.block);
  }

  gasPrice(): Promise<Hex | undefined> {
    return ifOffered(this.#shared("eth_gasPrice"));
  }

  async isContractWallet(account: Address): Promise<boolean> {
    const code = account === NOBODY ? "0x" : await this.#shared("eth_getCode", account, this.pinnedBlock);
    return isContractCode(code);
  }

  async currency(token: Address, { currencies }: Contract): Promise<Currency | undefined> {
    const ask = (): Promise<Currency | undefined> => retried(() => readCurrency(this.chain, token, this.block));
    return currencies.get(token) ?? this.#askOnce(`currency ${token}`, ask);
  }

  /** A view that reverts reads as 0. */
  read(view: { to: Address; data: Hex }): Promise<bigint> {
    return retried(() => readNumber(this.chain.client, view, this.block));
  }

  /** Plans that are made side by side at one block ask each of these once. */
  #shared(method: string, ...params: unknown[]): Promise<Hex> {
    const key = JSON.stringify([this.height, method, params]);
    return this.#askOnce(key, () => this.request(method, ...params), LOOKUP_SERVES_FOR);
  }

  /** A failure is not kept. */
  #askOnce<Answer>(key: string, ask: () => Promise<Answer>, maxAge?: number): Promise<Answer> {
    const { memory } = this.chain;
    const known = memory.get<Promise<Answer>>(key, maxAge);
    if (known) return known;
    const answer = ask();
    memory.set(key, answer);
    answer.catch(() => memory.set(key, undefined));
    return answer;
  }
}

/** Reads the items afresh, at one block that is no older than any seen, and gives the context for dry runs there. */
export function readPinned(
  chain: Chain,
  items: readonly RefundItem[],
  options: { account: Address | null; height?: number; isPlan?: boolean },
): Promise<PinnedReading> {
  const { account, height, isPlan } = options;

  return retried(async () => {
    const { memory } = chain;
    const lowest = memory.lowestHeight(height);
    const [latest, nodeHead] = await Promise.all([
      readWithClock(chain, items, { account, thorough: true }),
      memory.countsNodeBlocks ? undefined : request<Hex>(chain.client, "eth_blockNumber"),
    ]);
    const { number } = latest.timeline.present.head;
    const ahead = Number(nodeHead ?? number) - number;
    memory.countsNodeBlocks = Math.abs(ahead) <= SAME_COUNT_WITHIN;
    const block = ahead > 0 || !memory.countsNodeBlocks ? nodeHead : undefined;
    // Where no answer comes from that block, the calls at least are made there.
    const again = block && readWithClock(chain, items, { account, thorough: true, block }).catch(() => undefined);
    const reading = (await again) ?? latest;

    // The lower of the two, since the reading may have shown a reset, and a poll may have seen a newer block meanwhile.
    if (reading.timeline.present.head.number < Math.min(lowest, memory.lowestHeight(height))) throw nodeIsBehind();
    const outage = reading.findings.find((finding) => finding instanceof Error && finding.code === "unreachable");
    if (outage) throw outage;

    const run = new DryRunContext(chain, reading.timeline, { pinnedBlock: block ?? toHex(number), isPlan });
    const read = reading.findings.filter((finding) => finding instanceof ItemResults);
    const denied = read.filter((itemResults) => itemResults.denials().length);
    await mapAtMost(AT_ONCE, denied, (itemResults) => askAsOwner(itemResults, run.block));
    return { ...reading, run };
  });
}

/** Gives the network fee of these steps once their gas is known. It is left out, never understated. */
export async function feeRateFor(
  run: DryRunContext,
  steps: readonly Message[],
): Promise<(gas: bigint | undefined) => RefundAmount | undefined> {
  const [price, dataFees] = await Promise.all([run.gasPrice(), Promise.all(steps.map((step) => dataFeeOf(run, step)))]);
  return (gas) => {
    if (!gas || !price || !dataFees.every((fee) => fee !== undefined)) return undefined;
    return { value: dataFees.reduce((sum, fee) => sum + fee, gas * BigInt(price)), ...nativeCurrency(run.chain) };
  };
}

/** What an OP Stack chain charges beside gas, for posting the transaction to Ethereum. Nothing, if it will not say. */
async function dataFeeOf(run: DryRunContext, { to, data }: Message): Promise<bigint | undefined> {
  const { id, client } = run.chain;
  const oracle = client.chain!.contracts?.gasPriceOracle as ChainContract | undefined;
  if (!oracle) return 0n;
  const unsigned: Hex = serializeTransaction({ type: "eip1559", chainId: id, to, data });
  const result = await run.call({ to: oracle.address, data: encodeCall("getL1Fee(bytes)", [unsigned]) });
  return result.ok && size(result.data) === 32 ? BigInt(result.data) : undefined;
}
