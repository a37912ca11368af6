export * from "./abis.js";
export { defineDialect } from "./dialects/define.js";
export type {
  Dialect,
  DialectDefinition,
  DialectFunction,
  DialectView,
  DialectViews,
  TokenKind,
} from "./dialects/types.js";
export type { EvmContractSettings, EvmPaymaster, EvmSourceOptions, RevertReason } from "./options.js";
export type { EvmClient } from "./rpc/request.js";
export { evmSource } from "./source.js";
export type { DeadlineUnit } from "./time/timeline.js";
export type { EvmWallet } from "./transactions/wallet.js";
