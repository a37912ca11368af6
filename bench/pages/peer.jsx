import * as Tooltip from "@radix-ui/react-tooltip";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { memo, useMemo, useState } from "react";
import countdown from "react-countdown";
import { formatEther, parseAbi } from "viem";
import { createConfig, http, useReadContracts, WagmiProvider } from "wagmi";
import "./hand-built.css";
import { chainOf, idsUpTo, timeRender } from "./stopwatch.js";

const Countdown = countdown.default ?? countdown;
const HOUR = 3_600_000;
// One function to an ABI, so that viem has nothing to search.
const VIEWS = [
  "function refundDeadlineOf(uint256) view returns (uint64)",
  "function refundOf(uint256) view returns (uint256)",
  "function ownerOf(uint256) view returns (address)",
].map((signature) => parseAbi([signature]));
let dates;

function Terms({ deadline, quote }) {
  return `Return it by ${new Date(deadline).toLocaleString()} for ${formatEther(quote)} ETH.`;
}

function timeLeft({ days, hours, minutes, seconds }) {
  const text = days
    ? `${days} days ${hours} hours`
    : hours
      ? `${hours} hr ${minutes} min`
      : `${minutes} min ${seconds} sec`;
  return <span className="countdown">{`${text} left`}</span>;
}

/** Ticks as seldom as its text allows. */
function TimeLeft({ deadline }) {
  const [left] = useState(() => deadline - Date.now());
  const interval = left > 24 * HOUR ? HOUR : left > HOUR ? 60_000 : 1_000;
  return <Countdown date={deadline} intervalDelay={interval} renderer={timeLeft} />;
}

const Card = memo(function Card({ id, deadline, quote, owner }) {
  dates ??= new Intl.DateTimeFormat("en", { dateStyle: "medium" });
  return (
    <div className="card">
      <b>{`Dune #${id}`}</b>
      {owner ? (
        <>
          <Tooltip.Root>
            <Tooltip.Trigger className="badge" data-status="open">
              {`Refundable until ${dates.format(deadline)}`}
            </Tooltip.Trigger>
            <Tooltip.Portal>
              <Tooltip.Content className="tooltip">
                <Terms deadline={deadline} quote={quote} />
              </Tooltip.Content>
            </Tooltip.Portal>
          </Tooltip.Root>
          <TimeLeft deadline={deadline} />
        </>
      ) : (
        <span className="badge">Checking return terms</span>
      )}
    </div>
  );
});

function Grid({ ids, address }) {
  const contracts = useMemo(
    () => ids.flatMap((id) => VIEWS.map((abi) => ({ address, abi, functionName: abi[0].name, args: [BigInt(id)] }))),
    [ids, address],
  );
  const { data } = useReadContracts({
    contracts,
    batchSize: 32_768,
    query: { staleTime: Infinity, structuralSharing: false },
  });
  return (
    <div className="grid">
      {ids.map((id, index) => {
        const [deadline, quote, owner] = data?.slice(index * 3, index * 3 + 3).map(({ result }) => result) ?? [];
        return <Card key={id} id={id} deadline={deadline && Number(deadline) * 1000} quote={quote} owner={owner} />;
      })}
    </div>
  );
}

/** The best that a team would build by hand. It reads once, and never refreshes. */
window.show = ({ count, contract, multicall }) =>
  timeRender(".badge[data-status=open]", count, () => {
    const chain = chainOf(31337, { contracts: { multicall3: { address: multicall } } });
    const transports = { [chain.id]: http(chain.rpcUrls.default.http[0], { timeout: 60_000 }) };
    const config = createConfig({ chains: [chain], transports, storage: null, multiInjectedProviderDiscovery: false });
    return (
      <WagmiProvider config={config} reconnectOnMount={false}>
        <QueryClientProvider client={new QueryClient()}>
          <Tooltip.Provider>
            <Grid ids={idsUpTo(count)} address={contract} />
          </Tooltip.Provider>
        </QueryClientProvider>
      </WagmiProvider>
    );
  });
