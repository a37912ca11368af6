import { createRequire } from "node:module";
import { concat, custom, encodeFunctionData, parseEther, toHex } from "viem";
import {
  createBundlerClient,
  entryPoint08Abi,
  entryPoint08Address,
  formatUserOperation,
  getUserOperationTypedData,
  toPackedUserOperation,
  toSimple7702SmartAccount,
  toSmartAccount,
} from "viem/account-abstraction";
import type { TestChain } from "../../support/evm";
import { deployPublished } from "./artifacts";

const ARTIFACTS = "@account-abstraction/contracts/artifacts";
// With these the entry point gets the address that it has on every chain, which its EIP-7702 account insists on.
const CREATE2_DEPLOYER = "0x4e59b44847b379578588920ca78fbf26c0b4956c";
const SALT = "0x0a59dbff790c23c976a548690c27297883cc66b4c67024f9117b0238995e35e9";
const GAS = { callGasLimit: 2_000_000, verificationGasLimit: 2_000_000, preVerificationGas: 100_000 };

/** The published EntryPoint 0.8 with its two sample accounts, and a funded paymaster. */
export async function deployEntryPoint(evm: TestChain) {
  const published = (name) => createRequire(import.meta.url)(`${ARTIFACTS}/${name}.json`);
  const data = concat([SALT, published("EntryPoint").bytecode]);
  await evm.mined(await evm.wallet(evm.seller).sendTransaction({ to: CREATE2_DEPLOYER, data }));
  const entryPoint = evm.at(entryPoint08Abi, entryPoint08Address);
  const factory = await deployPublished(evm, `${ARTIFACTS}/SimpleAccountFactory.json`, [entryPoint.address]);
  const delegate = await deployPublished(evm, `${ARTIFACTS}/Simple7702Account.json`);
  const sponsor = await evm.deploy("Sponsor");
  await entryPoint.write("depositTo", [sponsor.address], { value: parseEther("10") });

  /** The owner's own address, which has delegated to the account's code. */
  async function delegatedAccount(owner) {
    const authorization = await evm.wallet(owner).signAuthorization({ contractAddress: delegate.address });
    await evm.mined(await evm.wallet(evm.other).sendTransaction({ to: evm.other, authorizationList: [authorization] }));
    return toSimple7702SmartAccount({ client: evm.client, owner, implementation: delegate.address });
  }

  /** A contract that its first operation deploys. It takes the same calls as the other. */
  async function simpleAccount(owner) {
    const { encodeCalls, getStubSignature } = await toSimple7702SmartAccount({ client: evm.client, owner });
    const args = [owner.address, 0n];
    const factoryData = encodeFunctionData({ abi: factory.abi, functionName: "createAccount", args });
    const sender = await factory.read("getAddress", args);
    const domain = { chainId: evm.chain.id, entryPointAddress: entryPoint.address };
    return toSmartAccount({
      client: evm.client,
      entryPoint: { abi: entryPoint08Abi, address: entryPoint.address, version: "0.8" },
      encodeCalls,
      getStubSignature,
      getAddress: async () => sender,
      getFactoryArgs: async () => ({ factory: factory.address, factoryData }),
      signUserOperation: (operation) =>
        owner.signTypedData(getUserOperationTypedData({ ...domain, userOperation: { ...operation, sender } })),
    });
  }

  /** viem's client, on a bundler played here: it gives fixed gas limits, and sends each operation by itself. */
  function connect(account, { isSponsored = false, beforeBundle = async () => {} } = {}) {
    const bundles = [];
    const sponsorship = { paymaster: sponsor.address, paymasterData: "0x" };
    const methods = {
      eth_estimateUserOperationGas: () =>
        Object.fromEntries(Object.entries(GAS).map(([key, gas]) => [key, toHex(gas)])),
      pm_getPaymasterStubData: () => ({
        ...sponsorship,
        paymasterVerificationGasLimit: toHex(100_000),
        paymasterPostOpGasLimit: toHex(1),
      }),
      pm_getPaymasterData: () => sponsorship,
      async eth_sendUserOperation(operation) {
        const packed = toPackedUserOperation(formatUserOperation(operation));
        const args = [[packed], evm.other];
        await evm.client
          .simulateContract({ ...entryPoint, functionName: "handleOps", args, account: evm.other })
          .catch(({ cause }) => {
            throw {
              code: -32500,
              message: `UserOperation reverted during simulation with reason: ${cause.data.args[1]}`,
            };
          });
        await beforeBundle();
        bundles.push(await entryPoint.write("handleOps", args, { from: evm.other }));
        return entryPoint.read("getUserOpHash", [packed]);
      },
    };
    const transport = custom(
      { request: async ({ method, params = [] }) => methods[method](...params) },
      { retryCount: 0 },
    );
    const wallet = createBundlerClient({ account, client: evm.client, transport, paymaster: isSponsored || undefined });
    return { wallet, bundles };
  }

  return { entryPoint, simpleAccount, delegatedAccount, connect };
}
