import type { Address } from "viem";
import { quoted, RefundError } from "../../state/error.js";
import { builtInDialects } from "./dialects/built-in.js";
import { identifyingViewsOf, viewCallsOf } from "./dialects/detect.js";
import { BALANCE_OF_ID, COMMON_CALLS, ESCROW_CALL, IS_ERC1155, IS_ERC721, OWNER } from "./dialects/token-views.js";
import type { Dialect } from "./dialects/types.js";
import type { LensChain } from "./lens/call-views.js";
import { createTable, MOST_VIEWS, type ViewTable } from "./lens/codec.js";
import { checkOptions, type EvmSourceOptions, parseSettings, type Settings } from "./options.js";
import { Memory } from "./memory.js";
import { type BlockDates, NodeClock } from "./time/clock.js";

/** One chain: how to reach it, and what has been learnt about it. */
export interface Chain extends LensChain {
  dialects: readonly Dialect[];
  settings: ReadonlyMap<Address, Settings>;
  memory: Memory;
  clock: NodeClock;
  blockDates: BlockDates;
}

/** Throws for a chain with no client. */
export type ChainFinder = (chainId: number) => Chain;

export function createChains(options: EvmSourceOptions): ChainFinder {
  checkOptions(options);
  const dialects = [...(options.dialects ?? []), ...builtInDialects()];
  const settings = (options.contracts ?? []).map((given) => parseSettings(given, dialects));
  const table = tableFor([
    ...dialects,
    ...settings.flatMap(({ dialect }) => (typeof dialect === "object" ? dialect : [])),
  ]);

  const chains = new Map<number, Chain>();
  for (const client of options.clients) {
    const { id } = client.chain!;
    // Settings for this chain come last, and so win over those for every chain.
    const own = [undefined, id].flatMap((chainId) => settings.filter((each) => each.chainId === chainId));
    chains.set(id, {
      id,
      client,
      dialects,
      table,
      settings: new Map(own.map((each) => [each.contract, each])),
      memory: new Memory(),
      capacity: {},
      clock: new NodeClock(client),
      blockDates: {},
    });
  }

  return (chainId) => {
    const chain = chains.get(chainId);
    if (chain) return chain;
    const problem =
      typeof chainId === "number"
        ? `No client for chainId ${chainId}. Add one to evmSource({ clients }), or pass`
        : `chainId ${quoted(chainId)} is of type ${typeof chainId}, not a number. Pass`;
    throw new RefundError("unknown-chain", `${problem} one of these numbers: ${[...chains.keys()].join(", ")}.`);
  };
}

function tableFor(dialects: readonly Dialect[]): ViewTable {
  // The owner comes first: if it reverts with no reason, only the cost of its cold read shows that it exists.
  const general = [OWNER, IS_ERC721, IS_ERC1155, ESCROW_CALL, ...COMMON_CALLS];
  const table = createTable([...general, ...dialects.flatMap(viewCallsOf)], dialects.flatMap(identifyingViewsOf), [
    OWNER,
    BALANCE_OF_ID,
  ]);
  if (table.viewCalls.length <= MOST_VIEWS) return table;
  throw new RefundError("limit-exceeded", `Dialects may use ${MOST_VIEWS} views in all. Pass fewer \`dialects\`.`);
}
