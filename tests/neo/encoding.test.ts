import { sc, wallet } from "@cityofzion/neon-core";
import fc from "fast-check";
import { neoSource } from "refundkit/neo";
import { describe, expect, it } from "vitest";
import { scriptOf } from "../../src/sources/neo/invocation";
import { bytes, GAS, hash160, integer, invocation } from "./support/chain";

const source = neoSource({ rpcUrl: "http://127.0.0.1:1" });
const item = { chainId: 860833102, contract: GAS };
const hex = (minLength, maxLength = minLength) =>
  fc.uint8Array({ minLength, maxLength, size: "max" }).map((array) => Buffer.from(array).toString("hex"));
const holds = (...args) => fc.assert(fc.property(...args), { numRuns: 300 });
const refusal = (code) => expect.objectContaining({ code });

describe("names", () => {
  it("reads an address and its script hash as one account", () => {
    holds(hex(20), (hash) => {
      const spellings = [wallet.getAddressFromScriptHash(hash), hash, ` 0X${hash.toUpperCase()} `];
      expect(spellings.map(source.accountKey)).toEqual(spellings.map(() => `0x${hash}`));
    });
  });

  it("refuses an address with a typo, or of Neo Legacy", () => {
    holds(hex(20), fc.nat(33), fc.constantFrom(..."19AZaz0l"), (hash, at, char) => {
      const address = wallet.getAddressFromScriptHash(hash);
      fc.pre(address[at] !== char);
      const typo = address.slice(0, at) + char + address.slice(at + 1);
      for (const bad of [typo, wallet.getAddressFromScriptHash(hash, 0x17)]) {
        expect(() => source.accountKey(bad)).toThrow(refusal("invalid-account"));
      }
    });
  });

  it("tells ids apart by their bytes, and items by their network", () => {
    const keys = [undefined, "0x", "00", "01", "0100", "0001"].map((tokenId) => source.key({ ...item, tokenId }));
    expect(new Set([...keys, source.key({ ...item, chainId: 1 })]).size).toBe(7);
  });

  it.for([42, 42n, "", "1", "0xzz", "00".repeat(65), null])("refuses the id %o", (tokenId) => {
    expect(() => source.key({ ...item, tokenId })).toThrow(refusal("invalid-item"));
  });

  it.for([-1, 1.5, 2 ** 32, "1", 1n, undefined])("refuses the network %o", (chainId) => {
    expect(() => source.key({ ...item, chainId })).toThrow(refusal("invalid-item"));
  });

  it.for([{}, { rpcUrl: "ws://127.0.0.1:1" }, { rpcUrl: "/rpc", contracts: [{ contract: GAS, paymentToken: "GAS" }] }])(
    "refuses the options %o",
    (options) => expect(() => neoSource(options)).toThrow(refusal("invalid-option")),
  );
});

describe("a return's script", () => {
  const call = { contract: GAS, account: `0x${"0a1b".repeat(10)}` };
  const neon = (...args) => sc.createScript(invocation(GAS, "refund", ...args));

  it("is neon-core's, byte for byte, for any id", () => {
    holds(hex(1, 64), (id) => scriptOf({ ...call, id }) === neon(bytes(id)));
  });

  it("is neon-core's for a quantity of any width", () => {
    for (let bits = 1n; bits < 255n; bits++) {
      for (const quantity of [`${2n ** bits - 1n}`, `${2n ** bits}`]) {
        expect(scriptOf({ ...call, quantity, namesBuyer: true })).toBe(neon(hash160(call.account), integer(quantity)));
      }
    }
  });
});
