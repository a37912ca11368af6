import { size, slice } from "viem";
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
  /** It has told an owner yes where it told the lens no. */
  knowsItsCaller: boolean;
}

// Where this many owners hear the same no as the lens, the rest are not asked: a free mint has thousands.
const SAMPLE = 6;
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

/** The same for a poll, which must not cost a request for each card. */
export async function recallOrAskAsOwner(evidence: Evidence, block: Block): Promise<void> {
  const hearing = hearingOf(evidence.contract);
  const isOwn = isOwnedByAccount(evidence);
  const key = `${evidence.id} ${ownerOf(evidence)} ${isOwn}`;
  const known = hearing.answers.get(key);
  if (known) return adopt(evidence, known);
  if (!hearing.knowsItsCaller && !isOwn && hearing.answers.size >= SAMPLE) return;
  const overturned = await askAsOwner(evidence, block);
  hearing.answers.set(key, overturned);
  hearing.knowsItsCaller ||= overturned.size > 0;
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
  const hearing = { since: performance.now(), answers: new Map(), knowsItsCaller: !!old?.knowsItsCaller };
  byContract.set(address, hearing);
  return hearing;
}
