import { type ReactElement, useMemo } from "react";
import type { WalletClient } from "viem";
import { useChains, useConfig } from "wagmi";
import { RefundProvider, type RefundProviderProps } from "../hooks/provider.js";
import { byValue } from "../hooks/react-utils.js";
import type { EvmSourceOptions } from "../sources/evm/options.js";
import { evmSource } from "../sources/evm/source.js";
import { useConnected } from "./use-connected.js";

export interface WagmiRefundProviderProps<Wallet = WalletClient>
  extends RefundProviderProps<Wallet>, Omit<EvmSourceOptions, "clients"> {}

/**
 * A RefundProvider whose chains, account and wallet are those of the WagmiProvider around it.
 * A `source` and `wallet` of your own, such as the demo's in a test, take their place.
 *
 * @example
 * <WagmiRefundProvider onConnect={openConnectModal}>{children}</WagmiRefundProvider>
 */
export function WagmiRefundProvider<Wallet = WalletClient>(props: WagmiRefundProviderProps<Wallet>): ReactElement {
  const { contracts, dialects, paymasters, source: given, ...rest } = props;
  const config = useConfig();
  const chains = useChains();
  const connected = useConnected();

  const options = { contracts, dialects, paymasters };
  const spelledOut = byValue(options);
  const source = useMemo(
    () => given ?? evmSource({ ...options, clients: chains.map(({ id }) => config.getClient({ chainId: id })) }),
    // eslint-disable-next-line react-hooks/exhaustive-deps -- by value, so that options written inline keep their cache
    [given, config, chains, spelledOut],
  );

  // A wallet that was passed in brings its own account.
  const { wallet, account } = props.wallet === undefined ? connected : props;
  return <RefundProvider<unknown> {...rest} source={source} wallet={wallet} account={props.account ?? account} />;
}
