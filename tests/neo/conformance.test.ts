import { neoSource } from "refundkit/neo";
import { describeSource } from "../conformance/source";
import { addressOf, PRICE, QUANTITY, useShop } from "./support/shop";
import { newPerson } from "./support/wallets";

const shop = useShop();

const purchaseOf = (buy, kind, quantity?) => async () => {
  const { item, buyer, ...rest } = await buy();
  const { contract, tokenId } = item;
  const stranger = newPerson(shop.chain);
  return {
    ...rest,
    item,
    source: neoSource({ rpcUrl: shop.chain.url }),
    spellings: [
      { ...item, contract: addressOf(contract), tokenId: tokenId && `0x${tokenId}` },
      { ...item, contract: contract.slice(2).toUpperCase(), tokenId: tokenId?.toUpperCase() },
    ],
    buyer: { account: buyer.address, wallet: buyer[kind] },
    stranger: { account: stranger.hash, wallet: stranger[kind] },
    price: PRICE,
    quantity,
  };
};

for (const kind of ["nep21", "invoker"]) {
  describeSource(`NEP-11 through ${kind}`, purchaseOf(shop.buyPrint, kind));
  describeSource(`NEP-17 through ${kind}`, purchaseOf(shop.buyCredits, kind, QUANTITY), { divisible: true });
}
