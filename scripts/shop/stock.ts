import { type Address, getAddress, parseEther, parseUnits, zeroAddress } from "viem";
import type { Catalog, Collection } from "../../examples/marketplace/src/catalog";
import { DAY, startChain, type TestChain, type TestContract } from "../../tests/support/evm";
import { compile } from "../solidity.mjs";

const HOUR = 3_600;
// The shop opened this long ago and has had a block an hour since, from which a deadline in blocks gets its date.
const HOURS_OPEN = 72;
const PRICE = parseEther("0.5");
const DOLLARS = (amount: string) => parseUnits(amount, 6);

/** Starts a chain, deploys the shop's collections, and gives its people something to sell and to return. */
export async function stockChain({ port = 0 } = {}) {
  const opened = Math.floor(Date.now() / 1000) - HOURS_OPEN * HOUR;
  const evm = await startChain({ port, args: ["--timestamp", `${opened}`] });
  const { seller: studio, buyer: alice, other: bob } = evm;
  const market = await deployMarket(evm);
  const coin = await evm.deploy("Coin", ["USDX", 6]);
  for (const person of [alice, bob]) await coin.write("mint", [person, DOLLARS("5000")]);

  const collections: Collection[] = [];
  const contracts: Record<string, TestContract> = {};

  async function open(about: Omit<Collection, "address" | "price">, contract: string, args: unknown[]) {
    const sale = (contracts[about.name] = await evm.deploy(contract, args));
    collections.push({ ...about, address: sale.address, price: `${await sale.read("price")}` });
    return sale;
  }

  async function offer(sale: TestContract, from: Address = studio, price?: bigint) {
    const { tokenId } = await evm.buy(sale, from);
    await sale.write("approve", [market.address, tokenId], { from });
    await market.list(from, [sale.address, tokenId, price ?? (await sale.read("price"))]);
  }

  const dune = await open(
    { name: "Dune", hue: 32, note: "Refundable for 14 days from its mint, in ether.", terms: { days: 14 } },
    "TimedNft",
    [zeroAddress, PRICE, 14 * DAY],
  );
  await offer(dune);
  await offer(dune);
  await offer(dune, bob, parseEther("0.8"));
  await evm.buy(dune, alice);

  const mesa = await open(
    { name: "Mesa", hue: 8, note: "Its deadline is a block, so the date is an estimate." },
    "FinalNft",
    [parseEther("0.25"), 30 * 24],
  );
  await offer(mesa);

  const dusk = await open({ name: "Dusk", hue: 285, note: "Its window is in its last day." }, "TimedNft", [
    zeroAddress,
    parseEther("0.12"),
    (HOURS_OPEN + 9) * HOUR,
  ]);
  await offer(dusk);

  const basalt = await open(
    { name: "Basalt", hue: 222, note: "Sold with no right of return.", terms: "final-sale" },
    "TimedNft",
    [zeroAddress, parseEther("0.3"), 0],
  );
  await offer(basalt);

  const lagoon = { name: "Lagoon", hue: 186, note: "Paid for, and refunded, in a stablecoin." };
  await open({ ...lagoon, isPricedInCoin: true, terms: { days: 30 } }, "TimedNft", [
    coin.address,
    DOLLARS("120"),
    30 * DAY,
  ]);

  const spice = { name: "Spice", hue: 50, note: "A fungible token: return some and keep the rest." };
  await open({ ...spice, isFungible: true, terms: { days: 7 } }, "TimedToken", [
    zeroAddress,
    parseEther("0.002"),
    7 * DAY,
  ]);

  await evm.mine(HOURS_OPEN, HOUR);
  const catalog: Catalog = {
    chainId: evm.chain.id,
    rpcUrl: evm.url,
    genesis: (await evm.client.getBlock({ blockNumber: 0n })).hash,
    market: market.address,
    coin: { address: coin.address, symbol: "USDX", decimals: 6 },
    studio,
    people: [
      { name: "Alice", address: alice },
      { name: "Bob", address: bob },
    ],
    collections,
  };
  return { evm, catalog, coin, contracts };
}

async function deployMarket(evm: TestChain) {
  const { abi, bytecode } = compile("scripts/shop/Market.sol").Market;
  const { contractAddress } = await evm.mined(await evm.wallet(evm.seller).deployContract({ abi, bytecode }));
  const address = getAddress(contractAddress!);
  const list = async (from: Address, args: unknown[]) =>
    evm.mined(await evm.wallet(from).writeContract({ address, abi, functionName: "list", args }));
  return { address, list };
}
