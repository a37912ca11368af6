import { type Address, getAddress, parseEther, parseUnits } from "viem";
import type { Catalog, Collection } from "../../examples/marketplace/src/catalog";
import { startChain, type TestChain, type TestContract } from "../../tests/support/evm";
import { compile } from "../solidity.mjs";
import { dune, HOUR, HOURS_OPEN, otherCollections, type Stocked } from "./collections";
import { SHAPE_PRICE, stockShapes } from "./shapes";

const COIN = { symbol: "USDX", decimals: 6 };

/** Starts a chain, deploys the shop's collections, and gives its people something to sell and to return. */
export async function stockChain({ port = 0 } = {}) {
  const opened = Math.floor(Date.now() / 1000) - HOURS_OPEN * HOUR;
  const evm = await startChain({ port, args: ["--timestamp", `${opened}`] });
  const accounts = { studio: evm.seller, Alice: evm.buyer, Bob: evm.other };
  const people = (["Alice", "Bob"] as const).map((name) => ({ name, address: accounts[name] }));

  const contracts: Record<string, TestContract> = {};
  const deployCollection = async ({ name, deploy: [contract, ...args] }: Stocked) =>
    void (contracts[name] = await evm.deploy(contract, args));

  await deployCollection(dune);
  const market = await deployMarket(evm);
  const coin = await evm.deploy("Coin", [COIN.symbol, COIN.decimals]);
  for (const { address } of people) await coin.write("mint", [address, parseUnits("5000", COIN.decimals)]);
  const others = otherCollections(coin.address);
  for (const collection of others) await deployCollection(collection);

  const collections: Collection[] = [];
  for (const { deploy, tokens = [], thenSeller, ...about } of [dune, ...others]) {
    const sale = contracts[about.name]!;
    for (const [holder, price] of tokens) {
      const { tokenId } = await evm.buy(sale, accounts[holder]);
      if (price) await market.list(accounts[holder], sale, tokenId, parseEther(price));
    }
    if (thenSeller) await sale.write(thenSeller[0], thenSeller.slice(1));
    collections.push({ ...about, address: sale.address, price: `${await sale.read("price")}` });
  }
  const { shapes, afterOpening } = await stockShapes(evm);
  for (const { sale, ...about } of shapes) {
    contracts[about.name] = sale;
    collections.push({ ...about, address: sale.address, price: `${SHAPE_PRICE}` });
  }
  await evm.mine(HOURS_OPEN, HOUR);
  await afterOpening();

  const catalog: Catalog = {
    chainId: evm.chain.id,
    rpcUrl: evm.url,
    genesis: (await evm.client.getBlock({ blockNumber: 0n })).hash,
    market: market.address,
    coin: { address: coin.address, ...COIN },
    studio: accounts.studio,
    people,
    collections,
  };
  return { evm, catalog, coin, contracts };
}

async function deployMarket(evm: TestChain) {
  const { abi, bytecode } = compile("scripts/shop/Market.sol").Market;
  const { contractAddress } = await evm.mined(await evm.wallet(evm.seller).deployContract({ abi, bytecode }));
  const address = getAddress(contractAddress!);

  async function list(from: Address, sale: TestContract, id: unknown, price: bigint): Promise<void> {
    await sale.write("approve", [address, id], { from });
    const args = [sale.address, id, price];
    await evm.mined(await evm.wallet(from).writeContract({ address, abi, functionName: "list", args }));
  }
  return { address, list };
}
