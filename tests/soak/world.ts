import { encodeFunctionData, parseEther, parseEventLogs, zeroAddress } from "viem";
import { DAY, type TestChain } from "../support/evm";
import { PRICE } from "../support/evm-shop";
import { callAs } from "../support/wallet-accounts";

const LOT = parseEther("10");
const WINDOW = 365 * DAY;
const KINDS = ["plain", "plain", "plain", "plain", "plain", "plain", "plain", "safe", "bundled", "bundled"];
export const BUYERS = KINDS.length;
export const CLAIM_DELAY = 3_600;

/** Every fourth round is of returns that take several transactions. */
export const hasSteps = (round: number) => round % 4 === 3;

/** The sales, and ten buyers who each own enough of every one for all the rounds. */
export async function buildWorld(evm: TestChain, rounds: number) {
  const count = BigInt(rounds);
  const coin = await evm.deploy("Coin", ["USDC", 6]);
  const sales = {
    "NFT for ether": await evm.deploy("TimedNft", [zeroAddress, PRICE, WINDOW]),
    "NFT for a token": await evm.deploy("TimedNft", [coin.address, PRICE, WINDOW]),
    "part of a holding": await evm.deploy("TimedToken", [zeroAddress, PRICE / 10n, WINDOW]),
  };
  const stepCount = count / 4n + 1n;
  const stepSales = {
    "approve, return": await evm.deploy("BareNft", [zeroAddress, PRICE]),
    "approve all, return, take back": await evm.deploy("BareEdition"),
    "credit, withdraw": await evm.deploy("CreditNft", [coin.address, PRICE, WINDOW]),
    "request, wait, claim": await evm.deploy("RequestNft", [coin.address, PRICE, CLAIM_DELAY, true]),
  };
  const [nft, edition, ...inCoin] = Object.values(stepSales);
  const nftDesk = await evm.deploy("NftDesk", [nft.address, zeroAddress, PRICE]);
  const editionDesk = await evm.deploy("EditionDesk", [edition.address, coin.address, PRICE]);
  await evm.test.setBalance({ address: nftDesk.address, value: PRICE * count * BigInt(BUYERS) });
  await coin.write("mint", [editionDesk.address, PRICE * count * BigInt(BUYERS)]);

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
    if (kind === "plain") {
      await call(nft, "buyMany", [stepCount], PRICE * stepCount);
      await edition.write("mint", [address, 1n, stepCount + 1n]);
      await coin.write("mint", [address, 2n * PRICE * stepCount]);
      for (const sale of inCoin) {
        await call(coin, "approve", [sale.address, PRICE * stepCount]);
        await call(sale, "buyMany", [stepCount]);
      }
    }
    buyers.push({ index, kind, contract, address, relayer: evm.accounts[3 + BUYERS + index] });
  }

  return {
    sales,
    stepSales,
    contracts: [
      { contract: nft.address, refundContract: nftDesk.address },
      { contract: edition.address, refundContract: editionDesk.address },
    ],
    buyers,
    entryPoint: await evm.deploy("BundleEntryPoint"),
    lineOf: (goods, buyer, round) =>
      goods === "part of a holding"
        ? { item: sales[goods].item(), quantity: LOT }
        : { item: sales[goods].item(buyer.index * rounds + round + 1) },
    stepLineOf: (sale, buyer, round) =>
      sale === edition
        ? { item: sale.item(1n), quantity: 1n }
        : { item: sale.item(buyer.index * Number(stepCount) + Math.floor(round / 4) + 1) },
    async isApproved(sale, { address, line }) {
      if (sale === edition) return edition.read<boolean>("isApprovedForAll", [address, editionDesk.address]);
      return sale === nft && (await nft.read<string>("getApproved", [line.item.tokenId])) !== zeroAddress;
    },
    giftOf: (sale, { address }, { tokenId }) =>
      encodeFunctionData({ abi: sale.abi, functionName: "transferFrom", args: [address, evm.other, tokenId] }),

    /**
     * The truth, straight from anvil: the contracts' own `Refund` events, which refundkit never decodes. The sales of
     * several steps have none, so there it is the coin's transfer, or that of the NFT for which the desk pays ether.
     */
    async refundsSince(block: bigint, round: number) {
      const logs = await evm.client.getLogs({ fromBlock: block });
      const eventsOf = ({ abi, address }, eventName, party) =>
        parseEventLogs({ abi, eventName, logs: logs.filter((log) => log.address === address.toLowerCase()) }).map(
          ({ args, transactionHash }) => ({
            buyer: args[party].toLowerCase(),
            hash: transactionHash,
          }),
        );
      return hasSteps(round)
        ? [...eventsOf(coin, "Transfer", "to"), ...eventsOf(nft, "Transfer", "from")]
        : Object.values(sales).flatMap((sale) => eventsOf(sale, "Refund", "buyer"));
    },
  };
}
