import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { parseAbi } from "viem";
import { createConfig, http, useSimulateContract, WagmiProvider } from "wagmi";
import { chainOf, idsUpTo, timeRender } from "./stopwatch.js";

const abi = parseAbi(["function refund(uint256)"]);

function Button({ address, id, account }) {
  const { data } = useSimulateContract({ address, abi, functionName: "refund", args: [BigInt(id)], account });
  return data ? <button data-kind="request">Request return</button> : <span>Checking your return</span>;
}

/** A button for each call that does not revert. It knows the contract beforehand, and measures no payout. */
window.show = ({ chainId, contract, count, account, until }) =>
  timeRender(until, count, () => {
    const chain = chainOf(chainId);
    const transports = { [chain.id]: http(chain.rpcUrls.default.http[0], { batch: true }) };
    const config = createConfig({ chains: [chain], transports, storage: null, multiInjectedProviderDiscovery: false });
    return (
      <WagmiProvider config={config} reconnectOnMount={false}>
        <QueryClientProvider client={new QueryClient()}>
          <div className="grid">
            {idsUpTo(count).map((id) => (
              <Button key={id} address={contract} id={id} account={account} />
            ))}
          </div>
        </QueryClientProvider>
      </WagmiProvider>
    );
  });
