import type { Hash } from "viem";
import type { Chain } from "../chain.js";

export function explorerUrlOf({ client }: Chain, hash: Hash): string | undefined {
  const explorer = client.chain?.blockExplorers?.default.url;
  return explorer && `${explorer.replace(/\/$/, "")}/tx/${hash}`;
}
