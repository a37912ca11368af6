import { type ReactElement, useMemo } from "react";
import type { WalletClient } from "viem";
import { useChains, useConfig } from "wagmi";
import { RefundProvider, type RefundProviderProps } from "../hooks/provider.js";
import type { EvmSourceOptions } from "../sources/evm/options.js";
import { evmSource } from "../sources/evm/source.js";
import { useConnected } from "./use-connected.js";

export interface WagmiRefundProviderProps
  extends RefundProviderProps<WalletClient>, Omit<EvmSourceOptions, "clients"> {}

/** A RefundProvider whose chains, account and wallet are those of the WagmiProvider around it. */
export function WagmiRefundProvider({ contracts, dialects, source, ...props }: WagmiRefundProviderProps): ReactElement {
  const config = useConfig();
  const chains = useChains();
  const connected = useConnected();

  // By value: a new source starts a new cache, which settings written inline must not cause.
  const settings = JSON.stringify([contracts, dialects], (_, value) =>
    typeof value === "bigint" ? `${value}` : value,
  );
  const chosen = useMemo(
    () =>
      source ?? evmSource({ clients: chains.map(({ id }) => config.getClient({ chainId: id })), contracts, dialects }),
    // eslint-disable-next-line react-hooks/exhaustive-deps -- `settings` stands for `contracts` and `dialects`
    [source, config, chains, settings],
  );

  // A wallet that was passed in brings its own account.
  const { wallet, account } = props.wallet === undefined ? connected : props;
  return <RefundProvider {...props} source={chosen} wallet={wallet} account={props.account ?? account} />;
}
