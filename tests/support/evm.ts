import { createPublicClient, createTestClient, createWalletClient, defineChain, http, withRetry } from "viem";
import type { Abi, Account, Address, Chain, Hash, TransactionReceipt, Transport, WalletClient } from "viem";
import { startAnvil } from "../../scripts/anvil.mjs";
import { artifact } from "../../scripts/solidity.mjs";

export const DAY = 86_400;

export interface TestContract {
  address: Address;
  abi: Abi;
  read<Result = bigint>(name: string, args?: unknown[]): Promise<Result>;
  /** Mined before it resolves, and sent by the seller unless `from` is given. Throws if it reverts. */
  write(name: string, args?: unknown[], options?: { from?: Address; value?: bigint }): Promise<TransactionReceipt>;
  /** The refundkit item for one of its ids, or for the contract as a whole. */
  item(tokenId?: bigint | number): { chainId: number; contract: Address; tokenId?: bigint | number };
}

interface ChainOptions {
  chainId?: number;
  port?: number;
  args?: string[];
  /** A running node to use in anvil's place, and the funded accounts that sign for themselves on it. */
  node?: { url: string; stop(): Promise<void> };
  signers?: Account[];
}

export type TestChain = Awaited<ReturnType<typeof startChain>>;

/** A fresh anvil with clients, funded accounts and a clock to move. Share one per test file, and `stop` it. */
export async function startChain({ chainId = 31337, port = 0, args = [], node, signers }: ChainOptions = {}) {
  const { url, stop } = node ?? (await startAnvil({ port, args: ["--chain-id", String(chainId), ...args] }));
  const chain = defineChain({
    id: chainId,
    name: "Anvil",
    nativeCurrency: { name: "Ether", symbol: "ETH", decimals: 18 },
    rpcUrls: { default: { http: [url] } },
    blockExplorers: { default: { name: "Explorer", url: "https://explorer.test" } },
  });
  const config = { chain, transport: http(url, { retryCount: 0, timeout: 60_000 }), pollingInterval: 10, cacheTime: 0 };
  const client = createPublicClient(config);
  const test = createTestClient({ ...config, mode: "anvil" });
  const accounts = signers?.map(({ address }) => address) ?? (await createWalletClient(config).getAddresses());
  const [seller, buyer, other] = accounts as [Address, Address, Address];

  /** An address signs through the node, as with a browser wallet; a local account signs for itself. */
  function wallet(account: Address | Account): WalletClient<Transport, Chain, Account> {
    return createWalletClient({ ...config, account: signers?.find(({ address }) => address === account) ?? account });
  }

  async function mined(hash: Hash): Promise<TransactionReceipt> {
    // viem's own wait asks once for each block, and anvil mines no later one to wake it.
    const receipt = await withRetry(() => client.getTransactionReceipt({ hash }), { delay: 10, retryCount: 6_000 });
    if (receipt.status !== "success") throw new Error(`Transaction ${hash} reverted.`);
    return receipt;
  }

  function at(nameOrAbi: string | Abi, address: Address): TestContract {
    const abi = typeof nameOrAbi === "string" ? artifact(nameOrAbi).abi : nameOrAbi;
    return {
      address,
      abi,
      read: (functionName, args) => client.readContract({ address, abi, functionName, args }) as Promise<never>,
      write: async (functionName, args, { from = seller, value } = {}) =>
        mined(await wallet(from).writeContract({ address, abi, functionName, args, value })),
      item: (tokenId) => ({ chainId, contract: address, ...(tokenId === undefined ? {} : { tokenId }) }),
    };
  }

  /** Deploys a contract of tests/contracts by name, as the seller. */
  async function deploy(name: string, args: unknown[] = []): Promise<TestContract> {
    const { abi, bytecode } = artifact(name);
    const { contractAddress } = await mined(await wallet(seller).deployContract({ abi, bytecode, args }));
    return at(name, contractAddress!);
  }

  /** Buys the next id of an `NftSale` that is priced in ether. */
  async function buy(sale: TestContract, from: Address = buyer): Promise<ReturnType<TestContract["item"]>> {
    await sale.write("buy", [], { from, value: await sale.read("price") });
    return sale.item(await sale.read("totalMinted"));
  }

  /** Moves the clock on and mines one block. */
  async function travel(seconds: number): Promise<void> {
    await test.increaseTime({ seconds });
    await test.mine({ blocks: 1 });
  }

  return {
    url,
    stop,
    chain,
    client,
    test,
    accounts,
    seller,
    buyer,
    other,
    wallet,
    mined,
    at,
    deploy,
    buy,
    travel,
    /** Mines `blocks` blocks, `interval` seconds apart. */
    mine: (blocks = 1, interval?: number) => test.mine({ blocks, interval }),
    /** The head's timestamp, in seconds. */
    now: async () => Number((await client.getBlock()).timestamp),
    balance: (address: Address) => client.getBalance({ address }),
  };
}
