"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { RefundData } from "refundkit/core";
import { WagmiRefundProvider } from "refundkit/wagmi";
import { type State, WagmiProvider } from "wagmi";
import { connect } from "wagmi/actions";
import { createWagmiConfig } from "../lib/wagmi";

interface ProvidersProps {
  wagmiState: State | undefined;
  refundData: RefundData;
  children: ReactNode;
}

export function Providers({ wagmiState, refundData, children }: ProvidersProps) {
  const [config] = useState(createWagmiConfig);
  const [queries] = useState(() => new QueryClient());
  const onConnect = () => connect(config, { connector: config.connectors[0]! }).catch(console.error);
  return (
    <WagmiProvider config={config} initialState={wagmiState}>
      <QueryClientProvider client={queries}>
        <WagmiRefundProvider theme="light" initialData={refundData} onConnect={onConnect}>
          {children}
        </WagmiRefundProvider>
      </QueryClientProvider>
    </WagmiProvider>
  );
}
