"use client";

export { WagmiRefundProvider, type WagmiRefundProviderProps } from "./provider.js";
