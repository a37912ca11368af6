export type { NeoContractSettings, NeoSourceOptions } from "./chain.js";
export { neoSource } from "./source.js";
export type { Neo3InvokerWallet, NeoWallet, Nep21Wallet } from "./wallets.js";
