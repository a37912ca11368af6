import { type Address, zeroAddress } from "viem";
import { RefundError } from "../../../state/error.js";
import type { RefundCollection, RefundSample, RefundSampleOptions } from "../../../state/history.js";
import { parseTokenId } from "../../../state/token-id.js";
import { DEFAULT_BUDGET, itemOf } from "../../history.js";
import type { Chain } from "../chain.js";
import { BALANCE, OWNER } from "../dialects/token-views.js";
import { read } from "../read/read.js";
import { encodeCall } from "../rpc/call.js";
import { movementsIn } from "../rpc/logs.js";
import { toAddress } from "../rpc/values.js";
import { holdingScan, scan, type Scan } from "./scan.js";
import { type Collection, isBuyer, type Search, spend, startSearchOf } from "./search.js";
import { transfersFilter } from "./transfers.js";
import { hasSeenAll, type LogCursor, walkLogs } from "./walk-logs.js";

/** A token that somebody may hold. An ERC-721 names its own holder. */
interface Guess {
  id?: bigint;
  holder?: Address;
}

const MOST_GUESSES = 50;
const MOST_ROUNDS = 12;

/** The latest purchases come first, since theirs are the windows most likely to be open. */
export async function findSample(
  chain: Chain,
  given: RefundCollection,
  options: RefundSampleOptions = {},
): Promise<RefundSample> {
  const { search, collection } = await startSearchOf(chain, given, options);
  // Nothing lists who has paid in to a sale that has no token.
  if (!collection.standard) return { complete: false };

  const byId =
    collection.standard === "erc721" && (await confirm(search, collection, await highestIds(search, collection)));
  if (byId) return byId;
  if (collection.supply === 0n) return { complete: true };
  const sought = options.tokenId === undefined ? undefined : parseTokenId(options.tokenId);
  const cursor: LogCursor = {};
  for await (const logs of walkLogs(search, [collection], [transfersFilter([collection])], cursor)) {
    options.onProgress?.({ calls: (options.budget ?? DEFAULT_BUDGET) - search.budget.requests });
    const movements = movementsIn(logs).filter(({ id, to }) => isBuyer(collection, to) && (sought ?? id) === id);
    const mintsFirst = [true, false].flatMap((isMint) =>
      movements.filter(({ from }) => (from === zeroAddress) === isMint),
    );
    const guesses = mintsFirst.map(({ id, to }) => ({ id, holder: to }));
    for (let start = 0; start < guesses.length; start += MOST_GUESSES) {
      if (start && search.budget.requests <= 0) return { complete: false };
      const sample = await confirm(search, collection, guesses.slice(start, start + MOST_GUESSES));
      if (sample) return sample;
    }
  }
  return { complete: hasSeenAll(cursor, search) };
}

/** Finds where the ids end by asking about 257 at a time: further apart while the last exists, then closer together. */
async function highestIds(search: Search, { address, idLimit }: Collection): Promise<Guess[]> {
  const data = encodeCall(OWNER.signature, [0n]);
  let [first, step] = [0n, BigInt(Math.ceil(idLimit / 256))];
  let found: bigint[] = [];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const ids = Array.from({ length: 257 }, (_, place) => first + BigInt(place) * step);
    found = (await scan(search, [{ target: address, data, keep: "non-zero", ids }]))[0]!.kept;
    const highest = found.at(-1) ?? first;
    if (highest === ids.at(-1)) [first, step] = [highest, step * 16n];
    else if (step === 1n) break;
    else if (step > 128n) [first, step] = [highest, step / 128n];
    else [first, step] = [highest > 128n ? highest - 128n : 0n, 1n];
  }
  return found.reverse().map((id) => ({ id }));
}

async function confirm(search: Search, collection: Collection, guesses: Guess[]): Promise<RefundSample | undefined> {
  const { address: target, standard } = collection;
  const asked = guesses.slice(0, MOST_GUESSES);
  const scanOf = ({ id, holder }: Guess): Scan => {
    if (standard === "erc721")
      return { target, data: encodeCall(OWNER.signature, [0n]), keep: "answers", ids: [id ?? 0n] };
    if (standard === "erc1155") return holdingScan(collection, holder!, [id ?? 0n]);
    return { target, data: encodeCall(BALANCE.signature, [zeroAddress]), keep: "non-zero", ids: [BigInt(holder!)] };
  };
  const results = await scan(search, asked.map(scanOf));
  const held = asked.flatMap(({ id, holder: guessed }, place) => {
    const [answer] = results[place]!.kept;
    const holder = answer === undefined ? undefined : standard === "erc721" ? toAddress(answer) : guessed;
    return holder && isBuyer(collection, holder) ? { item: itemOf(collection, id), holder, complete: true } : [];
  });
  if (standard !== "erc721" || held.length < 2) return held[0];

  // A returned token may still have a holder: the seller.
  spend(search);
  const { facts } = await read(
    search.chain,
    held.map(({ item }) => item),
    null,
  );
  return held[facts.findIndex((known) => known instanceof RefundError || !known.used)] ?? held[0];
}
