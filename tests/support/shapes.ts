import { createRequire } from "node:module";
import { type Address, concat, type Hex, parseEther, zeroAddress } from "viem";
import { DAY, type TestChain, type TestContract } from "./evm";

export const SHAPE_PRICE = parseEther("0.5");
const COIN_SUPPLY = SHAPE_PRICE * 1000n;

/** With a `coin` it is priced in that, and otherwise in ether. */
interface Pricing {
  coin?: TestContract;
  price?: bigint;
}

/** Calls a payable function as `from`, who is first given the coins, if it is priced in them. */
async function pay(sale: TestContract, name: string, args: unknown[], from: Address, { coin, price }: Pricing) {
  await coin?.write("mint", [from, price]);
  await coin?.write("approve", [sale.address, price], { from });
  await sale.write(name, args, { from, value: coin ? 0n : price });
}

/** An NFT of Shapes.sol, whose first token the buyer holds. `more` are its constructor's arguments after the price. */
export async function sellShape(
  evm: TestChain,
  name: string,
  { coin, price = SHAPE_PRICE, more = [] }: Pricing & { more?: unknown[] } = {},
) {
  const sale = await evm.deploy(name, [coin?.address ?? zeroAddress, price, ...more]);
  await pay(sale, "buy", [], evm.buyer, { coin, price });
  return { sale, item: sale.item(1n) };
}

/** A sale with no token, to which the buyer has paid `price`. `missGoal` runs its time out. */
export async function backSale(
  evm: TestChain,
  name: string,
  {
    coin,
    price = SHAPE_PRICE,
    goal = price * 10n,
    duration = 7 * DAY,
  }: Pricing & { goal?: bigint; duration?: number } = {},
) {
  const sale = await evm.deploy(name, [coin?.address ?? zeroAddress, goal, duration]);
  await pay(sale, "contribute", [price], evm.buyer, { coin, price });
  async function missGoal(): Promise<void> {
    await evm.travel(duration + 1);
    if (name === "Crowdsale") await sale.write("finalize");
  }
  return { sale, item: sale.item(), missGoal };
}

/** A token with no refund of its own, and a funded desk. The buyer holds NFT 1, five of edition 1, or five tokens. */
export async function sellWithDesk(
  evm: TestChain,
  kind: "erc721" | "erc1155" | "erc20",
  { coin, price = SHAPE_PRICE }: Pricing = {},
) {
  const token =
    kind === "erc721"
      ? (await sellShape(evm, "BareNft", { coin, price })).sale
      : await evm.deploy(kind === "erc1155" ? "BareEdition" : "BareToken");
  if (kind === "erc1155") await token.write("mint", [evm.buyer, 1n, 5n]);
  if (kind === "erc20") await token.write("mint", [evm.buyer, parseEther("5")]);

  const name = { erc721: "NftDesk", erc1155: "EditionDesk", erc20: "TokenDesk" }[kind];
  const desk = await evm.deploy(name, [token.address, coin?.address ?? zeroAddress, price]);
  if (coin) await coin.write("mint", [desk.address, COIN_SUPPLY]);
  else await evm.mined(await evm.wallet(evm.seller).sendTransaction({ to: desk.address, value: price * 10n }));
  const contracts = [{ contract: token.address, refundContract: desk.address }];
  return { token, desk, contracts, item: token.item(kind === "erc20" ? undefined : 1n) };
}

/** Deploys an EIP-1167 clone of the code at `target`. */
export async function deployClone(evm: TestChain, target: Address): Promise<Address> {
  const data = concat(["0x3d602d80600a3d3981f3363d3d373d3d3d363d73", target, "0x5af43d82803e903d91602b57fd5bf3"]);
  return (await evm.mined(await evm.wallet(evm.seller).sendTransaction({ data }))).contractAddress!;
}

/** A lock of Unlock Protocol, from its published bytecode. Its penalty is a tenth of the price. The buyer has key 1. */
export async function sellUnlockKey(
  evm: TestChain,
  {
    coin,
    price = SHAPE_PRICE,
    duration = 30 * DAY,
    version = 15,
  }: Pricing & { duration?: number; version?: number } = {},
) {
  const path = `@unlock-protocol/contracts/dist/abis/PublicLock/PublicLockV${version}.json`;
  const { abi, bytecode } = createRequire(import.meta.url)(path) as { abi: TestContract["abi"]; bytecode: Hex };
  const { contractAddress } = await evm.mined(await evm.wallet(evm.seller).deployContract({ abi, bytecode }));
  const lock = evm.at(abi, await deployClone(evm, contractAddress!));

  // A lock reports each purchase to whoever set it up, which must be a contract.
  const factory = await evm.deploy("LockFactory");
  await factory.write("setUp", [lock.address, evm.seller, duration, coin?.address ?? zeroAddress, price]);
  const buyKey = (from: Address) =>
    pay(lock, "purchase", [[price], [from], [zeroAddress], [zeroAddress], ["0x"]], from, { coin, price });
  await buyKey(evm.buyer);
  return { sale: lock, item: lock.item(1n), buyKey };
}
