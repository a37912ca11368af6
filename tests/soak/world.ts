import { encodeFunctionData, parseEther, parseEventLogs, zeroAddress } from "viem";
import { DAY, type TestChain } from "../support/evm";
import { PRICE } from "../support/evm-shop";
import { callAs } from "../support/wallet-accounts";

const LOT = parseEther("10");
const WINDOW = 365 * DAY;
const KINDS = ["plain", "plain", "plain", "plain", "plain", "plain", "plain", "safe", "bundled", "bundled"];
export const BUYERS = KINDS.length;

/** Three sales, and ten buyers who each own enough of every one for all the rounds. */
export async function buildWorld(evm: TestChain, rounds: number) {
  const count = BigInt(rounds);
  const coin = await evm.deploy("Coin", ["USDC", 6]);
  const sales = {
    "NFT for ether": await evm.deploy("TimedNft", [zeroAddress, PRICE, WINDOW]),
    "NFT for a token": await evm.deploy("TimedNft", [coin.address, PRICE, WINDOW]),
    "part of a holding": await evm.deploy("TimedToken", [zeroAddress, PRICE / 10n, WINDOW]),
  };
  const buyers = [];
  for (const [index, kind] of KINDS.entries()) {
    const contract = kind !== "plain" && (await evm.deploy(kind === "safe" ? "SafeAccount" : "SmartAccount"));
    const address = contract ? contract.address : evm.accounts[3 + index];
    const call = (target, name, args, value = 0n) =>
      contract ? callAs(contract, target, name, args, value) : target.write(name, args, { from: address, value });
    await coin.write("mint", [address, PRICE * count]);
    await call(coin, "approve", [sales["NFT for a token"].address, PRICE * count]);
    await call(sales["NFT for ether"], "buyMany", [count], PRICE * count);
    await call(sales["NFT for a token"], "buyMany", [count]);
    await call(sales["part of a holding"], "buy", [LOT * (count + 1n)], PRICE * (count + 1n));
    buyers.push({ index, kind, contract, address, relayer: evm.accounts[3 + BUYERS + index] });
  }

  return {
    sales,
    buyers,
    entryPoint: await evm.deploy("BundleEntryPoint"),
    lineOf: (goods, buyer, round) =>
      goods === "part of a holding"
        ? { item: sales[goods].item(), quantity: LOT }
        : { item: sales[goods].item(buyer.index * rounds + round + 1) },
    giftOf: (sale, { address }, { tokenId }) =>
      encodeFunctionData({ abi: sale.abi, functionName: "transferFrom", args: [address, evm.other, tokenId] }),

    /** The truth: the contracts' own `Refund` events, which refundkit never decodes, straight from anvil. */
    async refundsSince(block: bigint) {
      const abi = Object.values(sales).flatMap((sale) => sale.abi);
      const logs = await evm.client.getLogs({ fromBlock: block });
      return parseEventLogs({ abi, logs, eventName: "Refund" }).map(({ args, transactionHash }) => ({
        buyer: args.buyer.toLowerCase(),
        hash: transactionHash,
      }));
    },
  };
}
