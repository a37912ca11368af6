import { randomBytes } from "node:crypto";
import { wallet } from "@cityofzion/neon-core";
import { createRefundStore } from "refundkit/core";
import { neoSource } from "refundkit/neo";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { bytes, GAS, hash160, integer, invocation, startChain } from "./chain";
import { newPerson } from "./wallets";

export const PRICE = 5_00000000n;
export const QUANTITY = 10_00n;
export const DAY = 86_400_000;
export const addressOf = (hash) => wallet.getAddressFromScriptHash(hash.slice(2));

/** A chain for the test file, with both contracts on it. The fields are set once the tests begin. */
export function useShop(options?) {
  const shop = { buyPrint, buyCredits, open, stateOf, chain: undefined, prints: "", credits: "" };
  beforeAll(async () => {
    shop.chain = await startChain(options);
    [shop.prints, shop.credits] = await Promise.all(["prints", "credits"].map((name) => shop.chain.deploy(name)));
  });
  afterAll(() => shop.chain?.stop());

  async function buy({ contract, sale, key, buyer, escrow, currency = GAS, gas = 10e8 }) {
    const { chain } = shop;
    await chain.run(sale, chain.fund(buyer.hash, gas), ...(escrow ? [chain.fund(contract, escrow, currency)] : []));
    return {
      buyer,
      async refunded() {
        const { received } = await chain.request("getnep17transfers", buyer.address, 0, Date.now() + DAY);
        const refunds = received.filter(({ transferaddress }) => transferaddress === addressOf(contract));
        return refunds.reduce((sum, { amount }) => sum + BigInt(amount), 0n);
      },
      async passDeadline() {
        const deadline = (await chain.now()) + 500;
        await chain.run(invocation(contract, "setDeadline", key, integer(deadline)));
        await expect.poll(chain.now).toBeGreaterThan(deadline);
      },
    };
  }

  async function buyPrint({
    contract = shop.prints,
    buyer = newPerson(shop.chain),
    tokenId = `ab${randomBytes(7).toString("hex")}`,
    deadline = Date.now() + 14 * DAY,
    price = PRICE,
    escrow = price,
    currency = GAS,
    quirk = "",
    gas = undefined,
  } = {}) {
    const key = bytes(tokenId);
    const terms = [hash160(currency), integer(price), integer(deadline), quirk];
    const sale = invocation(contract, "sell", hash160(buyer.hash), key, ...terms);
    const item = { chainId: shop.chain.magic, contract, tokenId };
    return { item, deadline, ...(await buy({ contract, sale, key, buyer, escrow, currency, gas })) };
  }

  async function buyCredits({ contract = shop.credits, buyer = newPerson(shop.chain), escrow = PRICE } = {}) {
    const key = hash160(buyer.hash);
    const sale = invocation(contract, "sell", key, integer(QUANTITY), integer(PRICE), integer(Date.now() + 14 * DAY));
    return { item: { chainId: shop.chain.magic, contract }, ...(await buy({ contract, sale, key, buyer, escrow })) };
  }

  function open(person?, more = {}) {
    const source = neoSource({ rpcUrl: shop.chain.url });
    const store = createRefundStore({ source, wallet: person?.nep21, storage: null, ...more });
    onTestFinished(store.destroy);
    return store;
  }

  async function stateOf(item, person?, more?) {
    const [{ state, error }] = await open(person, more).load([item]);
    return state ?? error;
  }

  return shop;
}
