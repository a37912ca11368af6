import { createRefundStore, type RefundItem, type RefundLine } from "refundkit/core";
import { type EvmClient, evmSource, type EvmSourceOptions } from "refundkit/evm";
import { type Address, parseEther, type WalletClient, zeroAddress } from "viem";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { DAY, startChain, type TestChain, type TestContract } from "./evm";

export const PRICE = parseEther("0.5");
export const WINDOW = 14 * DAY;

/** One anvil for the whole file. The object is filled in before the first test. */
export function chainForFile(options?: Parameters<typeof startChain>[0]): TestChain {
  const evm = {} as TestChain;
  beforeAll(async () => void Object.assign(evm, await startChain(options)));
  afterAll(() => evm.stop());
  return evm;
}

export interface ShopOptions extends Omit<EvmSourceOptions, "clients"> {
  /** Default: the buyer. */
  account?: Address | null;
  client?: EvmClient;
  /** Default: the node signs for the account. */
  wallet?: WalletClient;
}

/** A store on `evmSource`, as a marketplace would make it. It ends with the test. */
export function openShop(
  evm: TestChain,
  { account = evm.buyer, client = evm.client, wallet, ...options }: ShopOptions = {},
) {
  const source = evmSource({ clients: [client], ...options });
  const store = createRefundStore({
    source,
    wallet: wallet ?? (account ? evm.wallet(account) : undefined),
    storage: null,
  });
  onTestFinished(store.destroy);
  const look = async (item: RefundItem) => (await store.load([item]))[0]!;

  /** Returns the lines for real. `received` is the account's gain on the chain, fees aside. */
  async function giveBack(lines: RefundLine[], coin?: TestContract) {
    const plan = await store.preview(lines);
    const received = await watchIncome(evm, account!, coin);
    const endings = await store.requestReturn(plan, { acknowledged: true });
    return { plan, endings, received: await received() };
  }

  return {
    source,
    store,
    look,
    giveBack,
    state: async (item: RefundItem) => (await look(item)).state,
    plan: (item: RefundItem, quantity?: bigint) => store.preview([{ item, quantity }]),
    refusal: async (item: RefundItem, quantity?: bigint) =>
      (await store.preview([{ item, quantity }])).refused[0]?.reason,
  };
}

/** Gives a function that tells what the account has gained since, with its network fees put back. */
export async function watchIncome(evm: TestChain, account: Address, coin?: TestContract) {
  const balance = () => (coin ? coin.read("balanceOf", [account]) : evm.balance(account));
  const [before, start] = await Promise.all([balance(), evm.client.getBlockNumber()]);

  return async (): Promise<bigint> => {
    let gain = (await balance()) - before;
    const end = coin ? start : await evm.client.getBlockNumber();
    for (let blockNumber = start + 1n; blockNumber <= end; blockNumber++) {
      for (const hash of (await evm.client.getBlock({ blockNumber })).transactions) {
        const { from, gasUsed, effectiveGasPrice } = await evm.client.getTransactionReceipt({ hash });
        if (from.toLowerCase() === account.toLowerCase()) gain += gasUsed * effectiveGasPrice;
      }
    }
    return gain;
  };
}

/** Deploys a sale whose constructor takes a currency, a price and a window, and buys its first token. */
export async function sellNft(
  evm: TestChain,
  name: string,
  { coin = undefined as TestContract | undefined, price = PRICE, more = [] as unknown[] } = {},
) {
  const sale = await evm.deploy(name, [coin?.address ?? zeroAddress, price, WINDOW, ...more]);
  if (coin) await fund(evm, coin, sale, price * 100n);
  await sale.write("buy", [], { from: evm.buyer, value: coin ? 0n : price });
  return { sale, item: sale.item(1n) };
}

/** Gives the buyer coins, and lets the sale take them. */
export async function fund(evm: TestChain, coin: TestContract, sale: TestContract, amount: bigint): Promise<void> {
  await coin.write("mint", [evm.buyer, amount]);
  await coin.write("approve", [sale.address, amount], { from: evm.buyer });
}

// prettier-ignore
const BEHAVIOURS = [
  "Honest", "PaysNothing", "SkipsInSilence", "PaysAFifth", "PaysTheSeller", "PaysWithLittleGas", "RefusesContracts",
  "OnlyForTheBuyer",
] as const;

/** Sets what a `TrickyNft` really does with a return. */
export async function behave(sale: TestContract, behaviour: (typeof BEHAVIOURS)[number]): Promise<void> {
  await sale.write("behave", [BEHAVIOURS.indexOf(behaviour)]);
}
