import { zeroAddress } from "viem";
import { describe, expect, it } from "vitest";
import { run } from "../../src/cli/run";
import { startNode } from "../support/evm-node";
import { behave, chainForFile, PRICE, sellNft, WINDOW } from "../support/evm-shop";
import { backSale, sellShape } from "../support/shapes";

const evm = chainForFile();

async function refundkit(...args: string[]) {
  const printed = { out: "", error: "" };
  const code = await run(args, { out: (text) => (printed.out += text), error: (text) => (printed.error += text) });
  return { code, ...printed };
}

async function check({ address }: { address: string }, ...args: string[]) {
  const { code, out } = await refundkit("check", address, "--rpc", evm.url, "--json", ...args);
  return { code, ...JSON.parse(out) };
}

describe("refundkit check", () => {
  it("finds the latest token, reports on it, and sends nothing", async () => {
    const { sale } = await sellNft(evm, "TimedNft");
    await evm.buy(sale, evm.other);
    const node = await startNode(evm);
    const { code, out } = await refundkit("check", sale.address, "--rpc", node.url);
    expect(out).toMatch(
      /Token +#2\n.*Badge +Return by .*Return pays +0\.5 ETH\n.*passes to the next.*Can be paid.*PASS/s,
    );
    expect(code).toBe(0);
    expect(node.traffic.calls.filter(({ method }) => /send|sign|^(anvil|evm)_/.test(method))).toEqual([]);
    expect(await check(sale, "--account", evm.buyer)).toMatchObject({
      code: 0,
      tokenId: "1",
      payout: { value: `${PRICE}` },
    });
  });

  it("passes over a token that was returned to the seller", async () => {
    const { sale } = await sellShape(evm, "SpelledNft");
    await evm.buy(sale);
    await sale.write("returnToken", [2n], { from: evm.buyer });
    expect(await check(sale)).toMatchObject({ code: 0, tokenId: "1" });
  });

  it.each([
    ["PaysNothing", { code: 1, reason: "seller-cannot-pay" }],
    ["PaysAFifth", { code: 1, warnings: ["pays-less"], payout: { value: `${PRICE / 5n}` } }],
    ["PaysWithLittleGas", { code: 1, paysSmartAccount: false }],
    ["RefusesContracts", { code: 1, paysSmartAccount: false }],
    ["OnlyForTheBuyer", { code: 0, resale: "ends" }],
  ] as const)("sees through a contract that %s", async (behaviour, expected) => {
    const { sale } = await sellNft(evm, "TrickyNft");
    await behave(sale, behaviour);
    expect(await check(sale, "--token", "1")).toMatchObject(expected);
  });

  it("finds a holder of an edition and of a fungible token", async () => {
    const [edition, token] = [
      await evm.deploy("FinalEdition", [PRICE, 999n]),
      await evm.deploy("FinalToken", [PRICE, 999n]),
    ];
    for (const id of [7n, 8n]) await edition.write("buy", [id, 2n], { from: evm.buyer, value: 2n * PRICE });
    await token.write("buy", [10n ** 6n], { from: evm.buyer, value: PRICE });
    const holder = evm.buyer.toLowerCase();
    expect(await check(edition)).toMatchObject({ code: 0, holder, tokenId: "8", detected: { deadlineUnit: "blocks" } });
    expect(await check(edition, "--token", "7")).toMatchObject({ code: 0, holder, tokenId: "7" });
    expect(await check(token)).toMatchObject({ code: 0, holder, payout: { value: `${PRICE}` } });
  });

  it("says what it cannot tell", async () => {
    const unsold = await evm.deploy("TimedNft", [zeroAddress, PRICE, WINDOW]);
    const unknown = (words: string) => ({ code: 2, summary: expect.stringContaining(words) });
    expect(await check(unsold)).toMatchObject(unknown("Nothing is minted"));
    expect(await check({ address: evm.other })).toMatchObject(unknown("no contract"));
    const raise = await backSale(evm, "Presale");
    expect(await check(raise.sale)).toMatchObject(unknown("Pass --account"));
    await raise.missGoal();
    expect(await check(raise.sale, "--account", evm.buyer)).toMatchObject({ code: 0 });
  });

  it("gives the setting to paste for a contract that it does not know", async () => {
    const nft = await evm.deploy("OddlyNamedNft", [zeroAddress, PRICE]);
    await evm.buy(nft);
    expect(await check(nft)).toMatchObject({
      code: 2,
      error: { code: "needs-setting", message: expect.stringContaining("dialect") },
    });
  });

  it("has no default node, and prints no secret from a URL or a misplaced argument", async () => {
    const down = await startNode(evm, () => ({ error: { code: -32000, message: "bad key SECRET" } }));
    const url = `${down.url.replace("//", "//user:SECRET@")}/v2/SECRET?key=SECRET`;
    for (const args of [
      [evm.other],
      [evm.other, "--rpc", url],
      [evm.other, "--rpc", url, "--json"],
      [url, "--rpc", url],
      [evm.other, url],
      [evm.other, "--rpc", "SECRET"],
      [evm.other, "--rpc", url, "--key=SECRET"],
      [evm.other, "--rpc", url, "--account", "SECRET"],
      [evm.other, "--rpc", evm.url, "--dialect", url],
      [evm.other, "--rpc", evm.url, "--deadline-unit", url],
    ]) {
      const { code, out, error } = await refundkit("check", ...args);
      expect([code, out + error]).toEqual([2, expect.stringMatching(/^(?!.*SECRET).+/s)]);
    }
    expect(await refundkit("--help")).toMatchObject({ code: 0, out: expect.stringContaining("--rpc <url>") });
  });
});
