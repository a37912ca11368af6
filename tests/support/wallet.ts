import { EventEmitter } from "node:events";
import { type Account, type Address, createWalletClient, custom, toHex } from "viem";
import type { TestChain } from "./evm";

export const walletError = (code, message = "No") => Object.assign(new Error(message), { code });
export const DECLINED = walletError(4001, "User rejected the request.");

const PROMPTS = ["eth_sendTransaction", "wallet_sendTransaction", "wallet_sendCalls"];
const GWEI = 1_000_000_000n;

/** Sends from one of anvil's own accounts, with no estimate, and does not wait. `tip` is in gwei. */
export function broadcast(evm: TestChain, { tip = 1n, gas = 500_000n, ...transaction }) {
  const fees = { gas: toHex(gas), maxFeePerGas: toHex(10n * tip * GWEI), maxPriorityFeePerGas: toHex(tip * GWEI) };
  return evm.client.request({ method: "eth_sendTransaction", params: [{ ...transaction, ...fees }] });
}

/** An EIP-1193 wallet whose prompts stay open until the test answers them. `methods` overrides any answer. */
export function scriptedWallet(evm: TestChain, account: Address) {
  const provider = Object.assign(new EventEmitter().setMaxListeners(0), {
    async request({ method, params = [] }) {
      wallet.asked.push({ method, params });
      if (wallet.methods[method]) return wallet.methods[method](...params);
      if (!PROMPTS.includes(method)) throw walletError(4200, `${method} is not supported`);
      return new Promise((answer, fail) => wallet.prompts.push(promptFor(method, params[0], answer, fail)));
    },
  });

  function promptFor(method, request, answer, fail) {
    const { to, data } = request.calls?.[0] ?? request;
    const prompt = {
      method,
      request,
      to,
      data,
      answer,
      fail,
      /** Sends the call, and tells the page nothing. */
      send: async (changes?) => (prompt.hash = await broadcast(evm, { from: request.from, to, data, ...changes })),
      approve: async (changes?) => (answer(await prompt.send(changes)), prompt.hash),
      /** Sends at the same nonce, with a higher fee. */
      async replace(changes?) {
        const { nonce } = await evm.client.getTransaction({ hash: prompt.hash });
        return prompt.send({ nonce: toHex(nonce), tip: 5n, ...changes });
      },
      cancel: () => prompt.replace({ to: request.from, data: "0x" }),
    };
    return prompt;
  }

  const wallet = {
    provider,
    accounts: [account],
    chainId: evm.chain.id,
    asked: [],
    prompts: [],
    methods: {
      eth_accounts: () => wallet.accounts,
      eth_chainId: () => toHex(wallet.chainId),
      wallet_switchEthereumChain: ({ chainId }) => void (wallet.chainId = Number(chainId)),
    },
    /** As a page makes it: with no account of its own, unless one is given. */
    client: (own?: Address | Account) =>
      createWalletClient({ account: own, chain: evm.chain, transport: custom(provider) }),
    switchAccount(next: Address | null) {
      wallet.accounts = next ? [next] : [];
      provider.emit("accountsChanged", wallet.accounts);
    },
    /** Makes it known to the page, by EIP-6963. */
    install() {
      const announce = () =>
        window.dispatchEvent(new CustomEvent("eip6963:announceProvider", { detail: { provider } }));
      window.addEventListener("eip6963:requestProvider", announce);
      return () => window.removeEventListener("eip6963:requestProvider", announce);
    },
  };
  return wallet;
}
