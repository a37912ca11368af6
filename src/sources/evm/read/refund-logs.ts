import { type Address, type Hex, keccak256, stringToBytes } from "viem";
import type { Chain } from "../chain.js";
import { request } from "../rpc/request.js";
import type { Contract } from "./item-results.js";

/** The events that tell of an NFT's return, each with the topic that holds its id. */
const ID_TOPICS = new Map(
  Object.entries({
    "Refund(uint256,address,uint256)": 1,
    "Refund(address,uint256)": 2,
    "Refund(address,uint256,uint256)": 2,
  }).map(([event, place]) => [keccak256(stringToBytes(event)), place]),
);

// A search of all history is costly: the tokens of one reading share one, and no token is searched for twice.
const searches = new WeakMap<Contract, Promise<Set<bigint>>>();
const verdicts = new WeakMap<Chain, Map<string, boolean>>();

/** False too where the node will not search so far back. */
export async function isReturnLogged(contract: Contract, id: bigint): Promise<boolean> {
  const { chain, address } = contract;
  if (!verdicts.has(chain)) verdicts.set(chain, new Map());
  const known = verdicts.get(chain)!;
  const key = `${address}:${id}`;
  if (!known.has(key)) {
    if (!searches.has(contract)) searches.set(contract, search(chain, address));
    known.set(key, (await searches.get(contract)!).has(id));
  }
  return known.get(key)!;
}

async function search({ client }: Chain, address: Address): Promise<Set<bigint>> {
  const filter = { address, topics: [[...ID_TOPICS.keys()]], fromBlock: "earliest" };
  const logs = await request<{ topics: Hex[] }[] | null>(client, "eth_getLogs", filter).catch(() => null);
  return new Set(logs?.flatMap(({ topics }) => topics[ID_TOPICS.get(topics[0]!)!] ?? []).map(BigInt));
}
