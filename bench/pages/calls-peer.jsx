import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { parseAbi } from "viem";
import { createConfig, http, useReadContracts, useSimulateContract, WagmiProvider } from "wagmi";
import { chainOf, idsUpTo, timeRender } from "./stopwatch.js";

const abi = parseAbi(["function refund(uint256)", "function refundDeadlineOf(uint256) view returns (uint64)"]);

function Button({ address, id, account, enabled }) {
  const { data } = useSimulateContract({
    address,
    abi,
    functionName: "refund",
    args: [id],
    account,
    query: { enabled },
  });
  return data ? <button data-kind="request">Request return</button> : <span>Checking your return</span>;
}

function Buttons({ address, count, account, readsFirst }) {
  const ids = idsUpTo(count).map(BigInt);
  const contracts = ids.map((id) => ({ address, abi, functionName: "refundDeadlineOf", args: [id] }));
  const { data } = useReadContracts({ contracts, query: { enabled: readsFirst } });
  return ids.map((id) => (
    <Button key={id} address={address} id={id} account={account} enabled={!readsFirst || !!data} />
  ));
}

/** A button for each call that does not revert. It knows the contract beforehand, and measures no payout. */
window.show = ({ chainId, contract, count, account, until, multicall, readsFirst }) =>
  timeRender(until, count, () => {
    const chain = chainOf(chainId, { contracts: { multicall3: { address: multicall } } });
    const transports = { [chain.id]: http(chain.rpcUrls.default.http[0], { batch: true }) };
    const config = createConfig({ chains: [chain], transports, storage: null, multiInjectedProviderDiscovery: false });
    return (
      <WagmiProvider config={config} reconnectOnMount={false}>
        <QueryClientProvider client={new QueryClient()}>
          <div className="grid">
            <Buttons address={contract} count={count} account={account} readsFirst={readsFirst} />
          </div>
        </QueryClientProvider>
      </WagmiProvider>
    );
  });
