/**
 * Puts a wallet at `window.ethereum` that signs through the node at `url`, and only while it is on that node's chain.
 * It refers to nothing outside itself, so that Playwright can run it in a page.
 */
export function injectWallet({ url, account, chainId = 31337, knownChains = [31337], isApproved = false }) {
  const listeners = new Set<[string, (value: unknown) => void]>();
  const emit = (event, value) => [...listeners].forEach(([name, listener]) => name === event && listener(value));
  const refuse = (code, message) => Promise.reject(Object.assign(new Error(message), { code }));
  const hex = (id) => `0x${id.toString(16)}`;

  async function askNode(method, params = []) {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const response = await fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body });
    const { result, error } = await response.json();
    return error ? refuse(error.code, error.message) : result;
  }

  const methods = {
    eth_chainId: () => hex(chainId),
    eth_accounts: () => (isApproved ? [account] : []),
    eth_requestAccounts: () => ((isApproved = true), [account]),
    wallet_addEthereumChain([chain]) {
      knownChains.push(Number(chain.chainId));
      return methods.wallet_switchEthereumChain([chain]);
    },
    wallet_switchEthereumChain([chain]) {
      if (wallet.declines) return refuse(4001, "User rejected the request.");
      if (!knownChains.includes(Number(chain.chainId))) return refuse(4902, "Unrecognized chain.");
      chainId = Number(chain.chainId);
      emit("chainChanged", hex(chainId));
      return null;
    },
  };

  const wallet = {
    asked: [] as string[],
    declines: false,
    changeAccount: (next) => emit("accountsChanged", [(account = next)]),
    on: (event, listener) => void listeners.add([event, listener]),
    removeListener: (event, listener) =>
      listeners.forEach((entry) => entry[0] === event && entry[1] === listener && listeners.delete(entry)),
    async request({ method, params }) {
      wallet.asked.push(method);
      if (methods[method]) return methods[method](params);
      if (method.startsWith("wallet_")) return refuse(4200, "Unsupported method.");
      if (hex(chainId) !== (await askNode("eth_chainId"))) return refuse(4901, "The wallet is on another chain.");
      return askNode(method, params);
    },
  };
  return Object.assign(window, { ethereum: wallet }).ethereum;
}
