import { SafeAppProvider } from "@safe-global/safe-apps-provider";
import SafeAppsSDK from "@safe-global/safe-apps-sdk";
import { concat, createWalletClient, custom, encodeFunctionData, encodePacked, getAddress } from "viem";
import { parseEventLogs, size, zeroAddress } from "viem";
import type { TestChain, TestContract } from "../../support/evm";
import { deployPublished } from "./artifacts";
import { keyOf } from "./geth";

const ARTIFACTS = "@safe-global/safe-smart-account/build/artifacts/contracts";
// A Safe wants its signatures in this order.
const OWNERS = ["first owner", "second owner"]
  .map(keyOf)
  .sort((a, b) => (BigInt(a.address) < BigInt(b.address) ? -1 : 1));

/** Safe's published contracts, and a way to make Safes that need both of two owners. */
export async function deploySafeContracts(evm: TestChain) {
  const deploy = (folder, name) => deployPublished(evm, `${ARTIFACTS}/${folder}${name}.sol/${name}.json`);
  const singleton = await deploy("", "Safe");
  const factory = await deploy("proxies/", "SafeProxyFactory");
  const handler = await deploy("handler/", "CompatibilityFallbackHandler");
  const multiSend = await deploy("libraries/", "MultiSendCallOnly");
  let salt = 0n;

  async function createSafe(): Promise<TestContract> {
    const owners = OWNERS.map(({ address }) => address);
    const args = [owners, 2n, zeroAddress, "0x", handler.address, zeroAddress, 0n, zeroAddress];
    const setup = encodeFunctionData({ abi: singleton.abi, functionName: "setup", args });
    const { logs } = await factory.write("createProxyWithNonce", [singleton.address, setup, salt++]);
    const [created] = parseEventLogs({ abi: factory.abi, eventName: "ProxyCreation", logs });
    return evm.at(singleton.abi, getAddress(created.args.proxy));
  }
  return { createSafe, multiSend };
}

/**
 * Safe's own provider and SDK, in a page that `stubPage` has made. The frame around them, which queues proposals and
 * collects signatures, is played here.
 */
export function openSafeApp(evm: TestChain, safe: TestContract, multiSend: TestContract) {
  const proposals = [];

  async function propose(calls) {
    const packed = calls.map(({ to, data }) =>
      encodePacked(["uint8", "address", "uint256", "uint256", "bytes"], [0, to, 0n, BigInt(size(data)), data]),
    );
    const batch = encodeFunctionData({ abi: multiSend.abi, functionName: "multiSend", args: [concat(packed)] });
    const call = calls.length > 1 ? [multiSend.address, 0n, batch, 1] : [calls[0].to, 0n, calls[0].data, 0];
    // With gas of its own, a call that fails is reported, and does not revert the transaction.
    const fields = [...call, 1_000_000n, 0n, 0n, zeroAddress, zeroAddress];
    const safeTxHash = await safe.read("getTransactionHash", [...fields, await safe.read("nonce")]);
    const proposal = {
      calls,
      safeTxHash,
      details: { txStatus: "AWAITING_CONFIRMATIONS", txHash: undefined },
      async execute() {
        const signatures = concat(await Promise.all(OWNERS.map((owner) => owner.sign({ hash: safeTxHash }))));
        const { logs, transactionHash } = await safe.write("execTransaction", [...fields, signatures], {
          from: evm.other,
        });
        const hasWorked = parseEventLogs({ abi: safe.abi, eventName: "ExecutionSuccess", logs }).length;
        proposal.details = { txStatus: hasWorked ? "SUCCESS" : "FAILED", txHash: transactionHash };
        return transactionHash;
      },
    };
    proposals.push(proposal);
    return proposal;
  }

  const methods = {
    async sendTransactions({ txs }) {
      if (app.declines) throw new Error("Transaction was rejected");
      const proposal = await propose(txs);
      if (app.executesAtOnce) await proposal.execute();
      return { safeTxHash: proposal.safeTxHash };
    },
    getTxBySafeTxHash: ({ safeTxHash }) => proposals.find((each) => each.safeTxHash === safeTxHash).details,
    rpcCall: ({ call, params }) => evm.client.request({ method: call, params }),
  };
  const parent = {
    async postMessage({ id, method, params }) {
      const answer = await Promise.resolve()
        .then(() => methods[method](params))
        .then(
          (data) => ({ success: true, data }),
          (error) => ({ success: false, error: error.message }),
        );
      page.dispatchEvent(
        Object.assign(new Event("message"), { source: parent, data: { id, version: "9.1.0", ...answer } }),
      );
    },
  };
  const page = Object.assign(window, { parent, crypto });

  const provider = new SafeAppProvider({ safeAddress: safe.address, chainId: evm.chain.id }, new SafeAppsSDK());
  const wallet = createWalletClient({ chain: evm.chain, transport: custom(provider) });
  const app = { wallet, proposals, declines: false, executesAtOnce: false };
  return app;
}
