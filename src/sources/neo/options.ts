export interface NeoSourceOptions {
  /** A Neo N3 JSON-RPC node that keeps application logs. */
  rpcUrl: string;
  /** Links to a transaction. Default: Dora on MainNet and TestNet, and no link elsewhere. */
  explorerUrl?: (hash: string) => string | undefined;
  contracts?: readonly NeoContractSettings[];
}

export interface NeoContractSettings {
  contract: string;
  /** The token that `refundOf` counts in, for a contract with no `paymentToken()` method. */
  paymentToken: string;
}
