import type { Address, Hex } from "viem";
import type { Chain } from "../chain.js";
import { type Currency } from "../read/currency.js";
import { readCurrency } from "../read/read-currency.js";
import type { Contract } from "../read/item-results.js";
import { NOBODY } from "../rpc/address.js";
import { call, type CallResult, ifOffered } from "../rpc/call.js";
import { readNumber } from "../rpc/calldata.js";
import { type Block, isDeclined, type Message, parseRpcError, request } from "../rpc/request.js";
import type { Timeline } from "../time/timeline.js";
import { memoryOf } from "./memory.js";
import { retried } from "./retry.js";
import { callOfView, type View } from "./scenario.js";

export interface DryRunOptions {
  /** The node's own number for the block that was read. */
  pinnedBlock?: Hex;
  /** The lowest block that counts. Default: the one that was read. */
  height?: number;
  /** Money is about to move, so gas and fees are wanted too. */
  isPlan?: boolean;
}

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

  /** For a method that many nodes lack, and that their gateways turn away with any HTTP status. */
  async optionalRequest<Result>(
    method: string,
    params: unknown[],
    onRefusal?: (error: unknown) => void,
  ): Promise<Result | undefined> {
    try {
      return await this.request<Result>(method, ...params);
    } catch (error) {
      const { status = 429 } = parseRpcError(error);
      if (status === 429 && !isDeclined(error)) throw error;
      onRefusal?.(error);
      return undefined;
    }
  }

  call({ from, to, data }: Message, block = this.block): Promise<CallResult> {
    return retried(() => call(this.chain.client, { from, to, data }, block));
  }

  estimateGas({ from, to, data }: Message): Promise<Hex> {
    return this.request("eth_estimateGas", { from, to, data }, this.block);
  }

  gasPrice(): Promise<Hex | undefined> {
    return ifOffered(this.#shared("eth_gasPrice"));
  }

  /** An account that has only delegated its code (EIP-7702) still sends its own transactions. */
  async isContractWallet(account: Address): Promise<boolean> {
    const code = account === NOBODY ? "0x" : await this.#shared("eth_getCode", account, this.pinnedBlock);
    return code !== "0x" && !code.startsWith("0xef0100");
  }

  async currency(token: Address, { currencies }: Contract): Promise<Currency | undefined> {
    const ask = (): Promise<Currency | undefined> => retried(() => readCurrency(this.chain, token, this.block));
    return currencies.get(token) ?? memoryOf(this.chain).coins.share(token, ask);
  }

  /** A view that reverts reads as 0. */
  read(view: View): Promise<bigint> {
    return retried(() => readNumber(this.chain.client, callOfView(view), this.block));
  }

  /** Plans that are made side by side at one block ask each of these once. */
  #shared(method: string, ...params: unknown[]): Promise<Hex> {
    const key = JSON.stringify([this.height, method, params]);
    return memoryOf(this.chain).lookups.share(key, () => this.request(method, ...params));
  }
}
