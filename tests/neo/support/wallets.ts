import { EventEmitter } from "node:events";
import { sc, tx, wallet } from "@cityofzion/neon-core";
import { bytes } from "./chain";

/** A key with both kinds of wallet. They build the script from the request, sign it and hand it to `relay`. */
export function newPerson(chain) {
  const key = new wallet.Account();
  const signAndRelay = async (calls, signers) => {
    person.signers = signers;
    const scoped = signers.map((signer) => tx.Signer.fromJson(signer));
    person.transaction = await chain.sign(calls, key, scoped, person.signing);
    return person.relay(person.transaction);
  };
  const person = {
    address: key.address,
    hash: `0x${key.scriptHash}`,
    signing: {},
    signers: undefined,
    transaction: undefined,
    relay: (transaction) => chain.client.sendRawTransaction(transaction),

    nep21: Object.assign(new EventEmitter(), {
      network: chain.magic,
      connected: true,
      getAccounts: async () => [{ address: key.address, hash: person.hash }],
      invoke: (invocations, signers) => {
        const toCall = ({ hash, operation, args }) => ({
          scriptHash: hash,
          operation,
          args: args.map(sc.ContractParam.fromJson),
        });
        return signAndRelay(invocations.map(toCall), signers);
      },
    }),

    invoker: {
      options: { account: key, networkMagic: chain.magic },
      invokeFunction: ({ invocations, signers }) => {
        const toParam = (arg) => (arg.type === "ByteArray" ? bytes(arg.value) : sc.ContractParam.fromJson(arg));
        return signAndRelay(
          invocations.map((call) => ({ ...call, args: call.args.map(toParam) })),
          signers,
        );
      },
    },
  };
  return person;
}
