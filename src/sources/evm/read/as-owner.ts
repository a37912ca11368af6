import { size, slice } from "viem";
import { mapAtMost } from "../../pool.js";
import { toAddress } from "../address.js";
import { call } from "../attempt.js";
import { encodeCall } from "../calldata.js";
import type { Chain } from "../chain.js";
import type { Answers } from "../lens/question.js";
import type { Block } from "../rpc.js";
import { type Contract, type Evidence, isPersonal } from "./evidence.js";
import { isOwnedByAccount, ownerOf } from "./holding.js";

/** What a contract has lately told its tokens' owners. */
interface Hearing {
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

const hearings = new WeakMap<Chain, Map<string, Hearing>>();

/** A view can test `msg.sender`, and the lens owns nothing. This puts each denial again in the owner's name. */
export async function askAsOwner(evidence: Evidence, block: Block): Promise<Answers> {
  const { chain, address } = evidence.contract;
  const owner = ownerOf(evidence);
  const overturned: Answers = new Map();
  for (const question of owner ? evidence.denials() : []) {
    // An answer about the account is nothing to go by if someone else owns the token.
    if (isPersonal(question) && !isOwnedByAccount(evidence)) continue;
    const { signature, args, words, field } = question;
    const from = toAddress(owner!);
    const values = args.map((arg) => (arg === "id" ? evidence.id : from));
    const { ok, data } = await call(chain.client, { from, to: address, data: encodeCall(signature, values) }, block);
    const answer = ok && size(data) === words * 32 && BigInt(slice(data, field * 32, field * 32 + 32));
    if (answer) overturned.set(question, answer);
  }
  adopt(evidence, overturned);
  return overturned;
}

/** The same for one contract's tokens in a reading, which must not cost a request for each card. */
export async function recallOrAskAsOwners(tokens: readonly Evidence[], block: Block): Promise<void> {
  const hearing = hearingOf(tokens[0]!.contract);
  const ask = async (evidence: Evidence): Promise<void> => {
    const overturned = await askAsOwner(evidence, block);
    hearing.answers.set(keyOf(evidence), overturned);
    hearing.knowsItsCaller ||= overturned.size > 0;
  };
  const unasked = (): Evidence[] => tokens.filter((evidence) => !hearing.answers.has(keyOf(evidence)));

  const fresh = unasked().filter((evidence) => !hearing.passedOver.has(keyOf(evidence)));
  await mapAtMost(AT_ONCE, [...new Set([...sampleOf(fresh), ...fresh.filter(isOwnedByAccount)])], ask);
  if (hearing.knowsItsCaller) await mapAtMost(AT_ONCE, unasked(), ask);
  for (const evidence of tokens) {
    const known = hearing.answers.get(keyOf(evidence));
    if (known) adopt(evidence, known);
    else hearing.passedOver.add(keyOf(evidence));
  }
}

/** Spread from the first to the last, because tokens that were given away tend to stand together. */
function sampleOf(tokens: Evidence[]): Evidence[] {
  if (tokens.length <= SAMPLE) return tokens;
  return Array.from({ length: SAMPLE }, (_, step) => tokens[Math.round((step * (tokens.length - 1)) / (SAMPLE - 1))]!);
}

function keyOf(evidence: Evidence): string {
  return `${evidence.id} ${ownerOf(evidence)} ${isOwnedByAccount(evidence)}`;
}

function adopt(evidence: Evidence, answers: Answers): void {
  // A copy, because the sheet's rows must go on showing what the lens was told.
  evidence.answers = new Map([...evidence.answers, ...answers]);
}

function hearingOf({ chain, address }: Contract): Hearing {
  const byContract = hearings.get(chain) ?? new Map<string, Hearing>();
  hearings.set(chain, byContract);
  const old = byContract.get(address);
  if (old && performance.now() - old.since < REMEMBERED_FOR) return old;
  const knowsItsCaller = !!old?.knowsItsCaller;
  const hearing: Hearing = { since: performance.now(), answers: new Map(), passedOver: new Set(), knowsItsCaller };
  byContract.set(address, hearing);
  return hearing;
}
