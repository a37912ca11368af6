import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CONST, rpc, sc, tx, u, wallet } from "@cityofzion/neon-core";
import { vi } from "vitest";
import { neoCache } from "../../../scripts/neo-build.mjs";
import { startNeoGo } from "../../../scripts/neo-node.mjs";

export const GAS = `0x${CONST.NATIVE_CONTRACT_HASH.GasToken}`;
export const NEO = `0x${CONST.NATIVE_CONTRACT_HASH.NeoToken}`;
const MANAGEMENT = CONST.NATIVE_CONTRACT_HASH.ManagementContract;

export const hash160 = (hash) => sc.ContractParam.hash160(hash);
export const bytes = (hex) => sc.ContractParam.byteArray(u.hex2base64(hex));
export const integer = (value) => sc.ContractParam.integer(String(value));
export const invocation = (scriptHash, operation, ...args) => ({ scriptHash, operation, args });

/** A real chain, driven through neon-core, which shares no code with the source under test. */
export async function startChain(options?) {
  const node = await startNeoGo(options);
  const client = new rpc.RPCClient(node.url);
  const request = (method, ...params) => client.execute(new rpc.Query({ method, params }));
  const committee = wallet.Account.createMultiSig(1, [node.validator.publicKey]);

  /** Builds and signs as a wallet does: the system fee from a dry run, unless it is given. */
  async function sign(calls, key, signers, { systemFee, validFor = 90, script: verification } = {}) {
    const script = u.HexString.fromHex(sc.createScript(...calls));
    const trial = await client.invokeScript(
      script,
      signers.map((signer) => new tx.Signer(signer)),
    );
    if (trial.state !== "HALT" && !systemFee)
      throw new Error(`Execution state is FAULT. Exception: ${trial.exception}`);
    const verificationScript = verification ?? u.base642hex(key.contract.script);
    const transaction = new tx.Transaction({
      script,
      signers,
      systemFee: systemFee ?? trial.gasconsumed,
      validUntilBlock: (await client.getBlockCount()) + validFor,
      witnesses: [{ invocationScript: "", verificationScript }],
    });
    transaction.networkFee = u.BigInteger.fromNumber(await client.calculateNetworkFee(transaction));
    const signature = wallet.sign(transaction.getMessageForSigning(node.magic), key.privateKey);
    transaction.witnesses = [new tx.Witness({ invocationScript: `0c40${signature}`, verificationScript })];
    return transaction;
  }

  const mined = async (hash) =>
    (await vi.waitFor(() => client.getApplicationLog(hash), { interval: 30, timeout: 30_000 })).executions[0];

  /** Runs calls in one transaction from the account that holds the genesis supply. */
  async function run(...calls) {
    const signers = [{ account: committee.scriptHash, scopes: tx.WitnessScope.Global }];
    const script = u.base642hex(committee.contract.script);
    const transaction = await sign(calls, node.validator, signers, { script, systemFee: 500e8 });
    const execution = await mined(await client.sendRawTransaction(transaction));
    if (execution.vmstate !== "HALT") throw new Error(execution.exception);
    return execution;
  }

  let deployments = 0;
  /** `without` leaves methods out of the manifest, each as "name/arity". */
  async function deploy(name, { without = [], symbol = "CREDIT" } = {}) {
    const manifest = JSON.parse(readFileSync(join(neoCache, `${name}.json`), "utf8"));
    manifest.name += deployments++;
    manifest.abi.methods = manifest.abi.methods.filter(
      ({ name, parameters }) => !without.includes(`${name}/${parameters.length}`),
    );
    const nef = bytes(readFileSync(join(neoCache, `${name}.nef`), "hex"));
    const { notifications } = await run(invocation(MANAGEMENT, "deploy", nef, JSON.stringify(manifest), symbol));
    return `0x${u.reverseHex(u.base642hex(notifications.at(-1).state.value[0].value))}`;
  }

  const now = async () => (await request("getblockheader", await client.getBestBlockHash(), 1)).time;
  const fund = (to, amount, token = GAS) =>
    invocation(
      token,
      "transfer",
      hash160(committee.scriptHash),
      hash160(to),
      integer(amount),
      sc.ContractParam.any(null),
    );
  const balanceOf = async (account, token = GAS) =>
    BigInt((await client.invokeFunction(token, "balanceOf", [hash160(account)])).stack[0].value);

  return { ...node, client, request, sign, mined, run, deploy, now, fund, balanceOf };
}
