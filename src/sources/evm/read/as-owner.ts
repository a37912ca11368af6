import { size, slice } from "viem";
import { mapAtMost } from "../../pool.js";
import { toAddress } from "../rpc/address.js";
import { call } from "../rpc/call.js";
import { encodeCall } from "../rpc/calldata.js";
import type { Chain } from "../chain.js";
import type { Answers } from "../lens/view-call.js";
import type { Block } from "../rpc/request.js";
import { type Contract, type ItemResults, isPersonal } from "./item-results.js";
import { isOwnedByAccount, ownerOf } from "./holding.js";

/** What a contract has lately told its tokens' owners. */
interface OwnerAnswers {
  since: number;
  /** By id and owner. */
  answers: Map<string, Answers>;
  /** The tokens for which a sample spoke, by the same key. */
  passedOver: Set<string>;
  /** It has told an owner yes where it told the lens no. */
  knowsItsCaller: boolean;
}

// Where the owners of this many new tokens hear the lens's no, the rest are not asked: a free mint has thousands.
const SAMPLE = 6;
const AT_ONCE = 3;
const REMEMBERED_FOR = 300_000;

const ownerAnswers = new WeakMap<Chain, Map<string, OwnerAnswers>>();

/** A view can test `msg.sender`, and the lens owns nothing. This puts each denial again in the owner's name. */
export async function askAsOwner(itemResults: ItemResults, block: Block): Promise<Answers> {
  const { chain, address } = itemResults.contract;
  const owner = ownerOf(itemResults);
  const overturned: Answers = new Map();
  for (const viewCall of owner ? itemResults.denials() : []) {
    // An answer about the account is nothing to go by if someone else owns the token.
    if (isPersonal(viewCall) && !isOwnedByAccount(itemResults)) continue;
    const { signature, args, words, field } = viewCall;
    const from = toAddress(owner!);
    const values = args.map((arg) => (arg === "id" ? itemResults.id : from));
    const { ok, data } = await call(chain.client, { from, to: address, data: encodeCall(signature, values) }, block);
    const answer = ok && size(data) === words * 32 && BigInt(slice(data, field * 32, field * 32 + 32));
    if (answer) overturned.set(viewCall, answer);
  }
  adopt(itemResults, overturned);
  return overturned;
}

/** The same for one contract's tokens in a reading, which must not cost a request for each card. */
export async function recallOrAskAsOwners(tokens: readonly ItemResults[], block: Block): Promise<void> {
  const cached = ownerAnswersOf(tokens[0]!.contract);
  const ask = async (itemResults: ItemResults): Promise<void> => {
    const overturned = await askAsOwner(itemResults, block);
    cached.answers.set(keyOf(itemResults), overturned);
    cached.knowsItsCaller ||= overturned.size > 0;
  };
  const unasked = (): ItemResults[] => tokens.filter((itemResults) => !cached.answers.has(keyOf(itemResults)));

  const fresh = unasked().filter((itemResults) => !cached.passedOver.has(keyOf(itemResults)));
  await mapAtMost(AT_ONCE, [...new Set([...sampleOf(fresh), ...fresh.filter(isOwnedByAccount)])], ask);
  if (cached.knowsItsCaller) await mapAtMost(AT_ONCE, unasked(), ask);
  for (const itemResults of tokens) {
    const known = cached.answers.get(keyOf(itemResults));
    if (known) adopt(itemResults, known);
    else cached.passedOver.add(keyOf(itemResults));
  }
}

/** Spread from the first to the last, because tokens that were given away tend to stand together. */
function sampleOf(tokens: ItemResults[]): ItemResults[] {
  if (tokens.length <= SAMPLE) return tokens;
  return Array.from({ length: SAMPLE }, (_, step) => tokens[Math.round((step * (tokens.length - 1)) / (SAMPLE - 1))]!);
}

function keyOf(itemResults: ItemResults): string {
  return `${itemResults.id} ${ownerOf(itemResults)} ${isOwnedByAccount(itemResults)}`;
}

function adopt(itemResults: ItemResults, answers: Answers): void {
  // A copy, because the sheet's rows must go on showing what the lens was told.
  itemResults.answers = new Map([...itemResults.answers, ...answers]);
}

function ownerAnswersOf({ chain, address }: Contract): OwnerAnswers {
  const byContract = ownerAnswers.get(chain) ?? new Map<string, OwnerAnswers>();
  ownerAnswers.set(chain, byContract);
  const old = byContract.get(address);
  if (old && performance.now() - old.since < REMEMBERED_FOR) return old;
  const knowsItsCaller = !!old?.knowsItsCaller;
  const cached: OwnerAnswers = { since: performance.now(), answers: new Map(), passedOver: new Set(), knowsItsCaller };
  byContract.set(address, cached);
  return cached;
}
