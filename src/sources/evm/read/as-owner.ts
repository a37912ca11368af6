import { type Hex, size, slice } from "viem";
import { RefundError } from "../../../state/error.js";
import { mapAtMost } from "../../pool.js";
import type { Answers, ViewCall } from "../lens/view-call.js";
import { call } from "../rpc/call.js";
import type { Block } from "../rpc/request.js";
import { toAddress } from "../rpc/values.js";
import { isOwnedByAccount, isPersonal, type ItemResults, ownerOf } from "./item-results.js";
import { encodeView } from "./refund-call.js";
import { type HolderCall, type Simulation, tryCalls } from "./scanner.js";

interface OwnerCall extends HolderCall {
  viewCall: ViewCall;
}

// Without state overrides each token costs a request, and a free mint has thousands.
const MOST_ASKED_SINGLY = 24;
const AT_ONCE = 3;

/** A view can test `msg.sender`, and the lens owns nothing. This puts each denial again in the owner's name. */
export async function askAsOwner(itemResults: ItemResults, block: Block): Promise<Answers> {
  const calls = ownerCallsOf(itemResults);
  const replies = await mapAtMost(1, calls, async ({ from, to, data }) => {
    const result = await call(itemResults.contract.chain.client, { from, to, data }, block);
    return result.ok ? result.data : undefined;
  });
  return adopt(itemResults, overturnedBy(calls, replies));
}

/** The same for all the tokens of a reading, in a few requests. One that could not be asked gets an error. */
export async function askAsOwners(simulation: Simulation, tokens: readonly ItemResults[]): Promise<void> {
  const { memory } = simulation.chain;
  const unasked = tokens.filter((token) => {
    const known = memory.get<Answers>(keyOf(token));
    return !known || !adopt(token, known);
  });
  const calls = unasked.map(ownerCallsOf);
  const outcomes = await tryCalls(simulation, calls.flat());

  let next = 0;
  const left = unasked.filter((token, place) => {
    const own = outcomes.slice(next, (next += calls[place]!.length));
    if (own.includes(undefined)) return true;
    const replies = own.map((outcome) => (outcome!.passed ? outcome!.reply : undefined));
    memory.set(keyOf(token), adopt(token, overturnedBy(calls[place]!, replies)));
  });
  left.sort((a, b) => Number(isOwnedByAccount(b)) - Number(isOwnedByAccount(a)));
  await mapAtMost(AT_ONCE, left.splice(0, MOST_ASKED_SINGLY), async (token) =>
    memory.set(keyOf(token), await askAsOwner(token, simulation.block)),
  );
  for (const token of left) {
    const message = "The node has no state overrides, so only a few tokens at a time can be read as their owners.";
    token.error = new RefundError("unreachable", `${message} Use a node that has them.`);
  }
}

function ownerCallsOf(itemResults: ItemResults): OwnerCall[] {
  const owner = ownerOf(itemResults);
  if (!owner) return [];
  const from = toAddress(owner);
  const { address, settings } = itemResults.contract;
  return itemResults.denials().flatMap((viewCall) => {
    // An answer about the account is nothing to go by if someone else owns the token.
    if (isPersonal(viewCall) && !isOwnedByAccount(itemResults)) return [];
    return { viewCall, from, to: settings.refundContract ?? address, data: encodeView(viewCall, itemResults.id, from) };
  });
}

function overturnedBy(calls: readonly OwnerCall[], replies: readonly (Hex | undefined)[]): Answers {
  const overturned: Answers = new Map();
  calls.forEach(({ viewCall }, place) => {
    const { words, field } = viewCall;
    const reply = replies[place];
    const answer = reply && size(reply) === words * 32 && BigInt(slice(reply, field * 32, field * 32 + 32));
    if (answer) overturned.set(viewCall, answer);
  });
  return overturned;
}

function keyOf(token: ItemResults): string {
  return `as owner ${token.contract.address} ${token.id} ${ownerOf(token)} ${isOwnedByAccount(token)}`;
}

function adopt(itemResults: ItemResults, answers: Answers): Answers {
  // A copy, because the contract's rows must go on showing what the lens was told.
  itemResults.answers = new Map([...itemResults.answers, ...answers]);
  return answers;
}
