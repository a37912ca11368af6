import type { Address, Hex } from "viem";
import { ifOffered } from "../attempt.js";
import type { Chain } from "../chain.js";
import { type Currency, currencyOn, currencySubject } from "../currency.js";
import { interview } from "../lens/interview.js";
import type { Contract } from "../read/evidence.js";
import { type Block, request } from "../rpc.js";
import type { Timeline } from "../time/timeline.js";

/** What all the dry runs of one plan share. Each thing is asked of the node at most once. */
export class Stage {
  readonly chain: Chain;
  readonly account: Address;
  readonly block: Block;
  /** Chain time, in milliseconds. */
  readonly now: number;
  /** The node's pending block is ahead of its head. */
  readonly knowsNextBlock: boolean;
  #gasPrice?: Promise<Hex | undefined>;
  #code?: Promise<Hex>;

  constructor(chain: Chain, account: Address, { present, block }: Timeline) {
    this.chain = chain;
    this.account = account;
    this.now = present.now * 1000;
    this.block = block;
    this.knowsNextBlock = present.live;
  }

  gasPrice(): Promise<Hex | undefined> {
    return (this.#gasPrice ??= ifOffered(request<Hex>(this.chain.client, "eth_gasPrice")));
  }

  /** An account that has only delegated its code (EIP-7702) still sends its own transactions. */
  async isContractWallet(): Promise<boolean> {
    const code = await (this.#code ??= request<Hex>(this.chain.client, "eth_getCode", this.account, "latest"));
    return code !== "0x" && !code.startsWith("0xef0100");
  }

  async currency(token: Address, { currencies }: Contract): Promise<Currency | undefined> {
    if (currencies.get(token)) return currencies.get(token);
    const { replies } = await interview(this.chain, [currencySubject(this.chain, token)], this.account, "latest");
    const reply = replies[0]!;
    currencies.set(token, reply instanceof Error ? undefined : currencyOn(this.chain, token, reply.sheet));
    return currencies.get(token);
  }
}
