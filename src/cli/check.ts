import { type Chain, createClient, http } from "viem";
import * as knownChains from "viem/chains";
import {
  compareByDeadline,
  createRefundStore,
  type RefundCollection,
  type RefundExplanation,
  RefundError,
  type RefundSample,
  type RefundStore,
} from "../core.js";
import { evmSource } from "../sources/evm/index.js";
import type { CheckArguments } from "./arguments.js";

export interface CheckResult {
  chainId: number;
  chainName?: string;
  contract: string;
  /** With no `item`, no token was found to try, and the explanation is of the collection as a whole. */
  sample: RefundSample;
  explanation: RefundExplanation;
}

export async function check(args: CheckArguments, onProgress: (text: string) => void): Promise<CheckResult> {
  const { contract, rpc, settings, fromBlock } = args;
  const transport = http(rpc, { timeout: 30_000 });
  const chainId = Number(await createClient({ transport }).request({ method: "eth_chainId" }));
  if (!chainId) throw new RefundError("unreachable", "The node gave no chain id. Check that --rpc is an EVM node.");

  // Only its name and its currency are taken from viem's list: every request goes to the node that was named.
  const known = (Object.values(knownChains) as Chain[]).find(({ id }) => id === chainId);
  const chain = {
    id: chainId,
    name: known?.name ?? `${chainId}`,
    nativeCurrency: known?.nativeCurrency ?? { name: "Native", symbol: "native", decimals: 18 },
    rpcUrls: { default: { http: [rpc] } },
  };
  const source = evmSource({ clients: [createClient({ chain, transport })], contracts: [{ contract, ...settings }] });
  const store = createRefundStore({ source, account: args.account, storage: null });
  try {
    const sample = await chooseToken(store, { chainId, contract, fromBlock }, args, onProgress);
    const account = args.account ?? sample.holder;
    const explanation = await store.explain(sample.item ?? { chainId, contract }, { account });
    return { chainId, chainName: known?.name, contract, sample, explanation };
  } finally {
    store.destroy();
  }
}

async function chooseToken(
  store: RefundStore,
  collection: RefundCollection,
  { token, account }: CheckArguments,
  onProgress: (text: string) => void,
): Promise<RefundSample> {
  const { chainId, contract } = collection;
  if (token !== undefined) {
    const item = { chainId, contract, tokenId: token };
    // An ERC-1155 does not name its holders, so one has to be found.
    const isNamed = account || (await store.explain(item)).detected.token !== "erc1155";
    const { holder } = isNamed ? { holder: undefined } : await findSample(store, collection, onProgress, token);
    return { item, holder, complete: true };
  }
  if (!account) return findSample(store, collection, onProgress);

  onProgress("Looking for the account's tokens");
  const { items, complete } = await store.findItems([collection]);
  const results = await store.load(items);
  const soonest = results.indexOf([...results].sort(compareByDeadline)[0]!);
  return { item: items[soonest], complete };
}

function findSample(
  store: RefundStore,
  collection: RefundCollection,
  onProgress: (text: string) => void,
  tokenId?: string,
): Promise<RefundSample> {
  onProgress("Looking for a token");
  return store.findSample(collection, {
    tokenId,
    budget: 1_000,
    onProgress: ({ calls }) => onProgress(`Looking for a token: ${calls} calls to the node so far`),
  });
}
