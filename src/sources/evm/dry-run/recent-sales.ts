import { type Address, pad, toEventSelector, zeroAddress } from "viem";
import type { Contract } from "../read/item-results.js";
import { NOBODY } from "../rpc/address.js";
import { findLogs } from "../rpc/logs.js";
import type { DryRunContext } from "./context.js";
import { memoryOf, type Sale } from "./memory.js";
import { movementsIn } from "./movements.js";
import { runInProbe } from "./probe.js";
import { viewOf } from "./scenario.js";

const TRANSFER = toEventSelector("Transfer(address,address,uint256)");
const EDITION_TRANSFERS = [
  toEventSelector("TransferSingle(address,address,address,uint256,uint256)"),
  toEventSelector("TransferBatch(address,address,address,uint256[],uint256[])"),
];
const MOST_REQUESTS = 4;
const MOST_KEPT = 200;

/** What each contract has lately minted or handed out, newest first. */
export async function recentSalesOf(run: DryRunContext, contracts: readonly Contract[]): Promise<Map<Address, Sale[]>> {
  const { sales: remembered } = memoryOf(run.chain);
  const sales = new Map(contracts.map(({ address }) => [address, remembered.get(address) ?? []]));
  const unknown = (...kinds: Contract["kind"][]): Address[] => [
    ...new Set(
      contracts
        .filter(({ kind, address }) => kinds.includes(kind) && !sales.get(address)!.length)
        .map(({ address }) => address),
    ),
  ];

  const [tokens, editions] = [unknown("erc721", "erc20"), unknown("erc1155")];
  const senders = [zeroAddress, ...tokens, ...editions].map((address) => pad(address));
  const filters = [
    { address: tokens, topics: [TRANSFER, senders] },
    { address: editions, topics: [EDITION_TRANSFERS, null, senders] },
  ].filter(({ address }) => address.length);
  if (!filters.length) return sales;

  const search = {
    filters,
    budget: { requests: MOST_REQUESTS },
    isEnough: (logs: readonly unknown[]) => logs.length > 0,
  };
  // Many nodes serve no logs at all.
  const { logs } = await findLogs(run.chain.client, search).catch(() => ({ logs: [] }));
  for (const log of logs) {
    const found = sales.get(log.address.toLowerCase() as Address);
    if (!found || found.length >= MOST_KEPT) continue;
    for (const { to, id, amount } of movementsIn([log])) if (amount) found.push({ buyer: to, id, quantity: amount });
  }

  // Most collections count their ids up from 0 or 1, and an ERC-721 token names its own holder.
  const unlogged = unknown("erc721");
  const views = unlogged.map((address) => viewOf(address, "totalSupply()"));
  const [trace] = views.length ? await runInProbe(run, [{ calls: [], views }], NOBODY) : [];
  unlogged.forEach((address, place) => {
    const supply = trace?.readings[0]!.get(views[place]!) || 1n;
    sales.set(
      address,
      [supply, supply - 1n].map((id) => ({ id, quantity: 1n })),
    );
  });
  for (const address of [...tokens, ...editions]) {
    if (sales.get(address)!.some(({ buyer }) => buyer)) remembered.set(address, sales.get(address)!);
  }
  return sales;
}
