import { useEffect, useMemo, useState } from "react";
import { type Address, type Client, createWalletClient, custom, walletActions, type WalletClient } from "viem";
import { type Connector, useAccount } from "wagmi";

interface RpcRequest {
  method: string;
  params?: unknown[];
}

/** wagmi's `useWalletClient` gives nothing on a chain that the config does not list, and then none could ask to switch. */
export function useConnected(): { account?: Address; wallet?: WalletClient } {
  const { address, chainId, connector: remembered } = useAccount();
  // While wagmi reconnects, the connector is only the name that it stored.
  const connector = remembered && "getProvider" in remembered ? remembered : undefined;
  const wallet = useMemo(() => connector && address && walletOver(connector, address), [connector, address]);
  return { account: address, wallet: useOwnClient(connector, wallet, chainId) ?? wallet };
}

/** Bound to no chain, so that it is still good after a switch in the middle of a return. */
function walletOver(connector: Connector, account: Address): WalletClient {
  async function request({ method, params }: RpcRequest): Promise<unknown> {
    // The connector knows how to add a chain that the wallet lacks.
    if (method === "wallet_switchEthereumChain" && connector.switchChain) {
      await connector.switchChain({ chainId: Number((params![0] as { chainId: string }).chainId) });
      return null;
    }
    if (method === "eth_chainId") return `0x${(await connector.getChainId()).toString(16)}`;
    const provider = (await connector.getProvider()) as { request: typeof request };
    return provider.request({ method, params });
  }
  // A retry could ask for a second signature.
  return createWalletClient({ account, transport: custom({ request }, { retryCount: 0 }) });
}

/**
 * Some connectors, such as embedded wallets, sign with a client of their own and not through their provider.
 * Such a client is bound to one chain. A return that asks for a switch goes on with the wallet that it began with,
 * so this is one object, which takes on each chain's client in turn.
 */
function useOwnClient(connector?: Connector, unbound?: WalletClient, chainId?: number): WalletClient | undefined {
  const own = useMemo(() => unbound && ({} as WalletClient), [unbound]);
  const [filled, setFilled] = useState<WalletClient>();
  useEffect(() => {
    if (!connector?.getClient || !unbound || !own) return;
    let isCurrent = true;
    connector.getClient({ chainId }).then(
      (client: Client) => {
        if (!isCurrent) return;
        const request: Client["request"] = (asked, options) =>
          (asked.method === "wallet_switchEthereumChain" ? unbound : client).request(asked as never, options);
        // Its own actions come after viem's: only its `sendTransaction` can send for a smart account.
        setFilled(Object.assign(own, walletActions(client), client, { request }));
      },
      // It has none for this chain, and the connector can still be asked to switch.
      () => {},
    );
    return () => void (isCurrent = false);
  }, [connector, unbound, own, chainId]);
  return filled === own ? own : undefined;
}
