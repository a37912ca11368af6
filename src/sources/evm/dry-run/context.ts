import type { Address, Hex } from "viem";
import { ifOffered } from "../rpc/call.js";
import type { Chain } from "../chain.js";
import { type Currency, currencyOn, currencySubject } from "../read/currency.js";
import { callViews } from "../lens/call-views.js";
import type { Contract } from "../read/item-results.js";
import { type Block, request } from "../rpc/request.js";
import type { Timeline } from "../time/timeline.js";

/** The buttons of a page each have a plan, and these are the same for one account at one block. */
interface Lookups {
  occasion: string;
  since: number;
  gasPrice?: Promise<Hex | undefined>;
  code?: Promise<Hex>;
}

const SHARED_FOR = 2_000;
const latestLookups = new WeakMap<Chain, Lookups>();

/** What all the dry runs of one plan share. Each thing is asked of the node at most once. */
export class DryRunContext {
  readonly chain: Chain;
  readonly account: Address;
  readonly block: Block;
  /** Chain time, in milliseconds. */
  readonly now: number;
  /** The block that was read, as contracts count it. */
  readonly height: number;
  /** The node's pending block is ahead of its head. */
  readonly knowsNextBlock: boolean;
  readonly #lookups: Lookups;

  constructor(chain: Chain, account: Address, { present, block }: Timeline) {
    this.chain = chain;
    this.account = account;
    this.now = present.now * 1000;
    this.height = present.head.number;
    this.block = block;
    this.knowsNextBlock = present.live;
    this.#lookups = lookupsFor(chain, `${account} ${this.height}`);
  }

  gasPrice(): Promise<Hex | undefined> {
    return (this.#lookups.gasPrice ??= this.#shared(ifOffered(request<Hex>(this.chain.client, "eth_gasPrice"))));
  }

  /** An account that has only delegated its code (EIP-7702) still sends its own transactions. */
  async isContractWallet(): Promise<boolean> {
    const { client } = this.chain;
    const code = await (this.#lookups.code ??= this.#shared(
      request<Hex>(client, "eth_getCode", this.account, "latest"),
    ));
    return code !== "0x" && !code.startsWith("0xef0100");
  }

  async currency(token: Address, { currencies }: Contract): Promise<Currency | undefined> {
    if (currencies.get(token)) return currencies.get(token);
    const { replies } = await callViews(this.chain, [currencySubject(this.chain, token)], this.account, "latest");
    const reply = replies[0]!;
    currencies.set(token, reply instanceof Error ? undefined : currencyOn(this.chain, token, reply.results));
    return currencies.get(token);
  }

  /** A failure must not be the next plan's too. */
  #shared<Answer>(answer: Promise<Answer>): Promise<Answer> {
    answer.catch(() => latestLookups.delete(this.chain));
    return answer;
  }
}

function lookupsFor(chain: Chain, occasion: string): Lookups {
  const last = latestLookups.get(chain);
  if (last?.occasion === occasion && performance.now() - last.since < SHARED_FOR) return last;
  const lookups = { occasion, since: performance.now() };
  latestLookups.set(chain, lookups);
  return lookups;
}
