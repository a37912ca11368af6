import { RefundError } from "../../state/error.js";
import type { RefundFacts } from "../../state/source.js";
import type { RefundItem } from "../../state/types.js";
import { NO_WINDOW } from "../../state/window.js";
import { callViews, type Head, unreadable } from "./call-views.js";
import { type Chain, type Manifest, retryUntilHeight } from "./chain.js";
import { amountOf, readManifests } from "./contracts.js";
import { asHash, asInteger, type StackItem } from "./encoding.js";
import { type Hash, parseItem, type TokenRef } from "./identifiers.js";
import { pushBytes, pushHash, type Script, view } from "./script.js";

/** An item's facts, with what a dry run needs besides. */
export interface ItemReading extends TokenRef {
  manifest: Manifest;
  facts: RefundFacts;
  holder?: Hash;
  /** In the payment token, which may not be known yet. */
  quote?: bigint;
}

// In milliseconds this is 1973, so anything less counts seconds or blocks.
const EARLIEST_DATE = 1e11;
const LATEST_DATE = 8.64e15;

/** With `height`, throws if the node stays behind that block. */
export async function readItems(
  chain: Chain,
  items: readonly RefundItem[],
  account: Hash | null,
  height?: number,
): Promise<{ head: Head; readings: (ItemReading | RefundError)[] }> {
  const tokens = items.map(parseItem);
  const contracts = await readManifests(
    chain,
    tokens.map(({ contract }) => contract),
  );
  const groups = tokens.map((token) => ({
    ...token,
    calls: callsFor(token, contracts.get(token.contract)!, account),
  }));
  const { head, answers } = await retryUntilHeight(
    height,
    () => callViews(chain, groups),
    (answer) => answer.head.height,
  );
  const readings = tokens.map((token, index) => {
    const manifest = contracts.get(token.contract)!;
    const answer = answers[index]!;
    if (manifest instanceof RefundError) return manifest;
    return answer instanceof RefundError ? answer : readingOf(chain, { ...token, manifest }, answer, account, head.now);
  });
  return { head, readings };
}

/** Who holds it or how much, then the deadline, then the quote. */
function callsFor({ contract, id }: TokenRef, manifest: Manifest | RefundError, account: Hash | null): Script[] {
  if (manifest instanceof RefundError) return [];
  const key = manifest.isNft ? id !== undefined && pushBytes(id) : account && pushHash(account);
  const methods = [
    manifest.isNft ? "ownerOf" : "balanceOf",
    manifest.refunds && "refundDeadlineOf",
    manifest.quotes && "refundOf",
  ];
  return key ? methods.flatMap((method) => (method ? view(contract, method, key) : [])) : [];
}

function readingOf(
  chain: Chain,
  token: TokenRef & { manifest: Manifest },
  answer: StackItem[],
  account: Hash | null,
  now: number,
): ItemReading | RefundError {
  const { contract, id, manifest } = token;
  const { isNft, refunds, paymentToken } = manifest;
  if (!isNft && id !== undefined) return new RefundError("invalid-item", `${contract} is NEP-17. Leave out tokenId.`);

  const [held, deadline, quote] = answer.map(asInteger);
  const owner = isNft ? asHash(answer[0]) : held && held > 0n ? account! : undefined;
  const holder = owner === contract || !Number(owner) ? undefined : owner;
  const facts: RefundFacts = { window: refunds ? null : NO_WINDOW, isHolder: holder === account };
  const reading = { ...token, facts, holder, quote };
  if (!refunds) return { ...reading, facts: { ...facts, noRefundCall: true } };
  if (!isNft) facts.personal = true;
  const isUnanswered = isNft ? !answer.some(Boolean) : held === undefined;
  if (answer.length && isUnanswered) return unreadable(contract, "gave no usable answer");

  if (!holder) {
    // A burned token reads like one never sold. Only a record that outlives the holding shows a return.
    if (deadline && (isNft ? owner === contract : quote === 0n)) {
      facts.window = NO_WINDOW;
      facts.used = true;
    }
    return reading;
  }
  const at = Number(deadline);
  if (at !== 0 && !(at >= EARLIEST_DATE)) return unreadable(contract, "gave no usable deadline");
  // The deadline's own millisecond counts, but the next block is later than the head.
  const status = at > now ? "open" : "closed";
  const isWorthless = status === "open" && quote === 0n;
  facts.window =
    !at || isWorthless ? NO_WINDOW : { status, deadline: at > LATEST_DATE ? null : { at, estimated: false } };
  if (facts.window === NO_WINDOW) return reading;

  if (!isNft) {
    facts.returnable = amountOf(chain, contract, held);
    if (!facts.returnable) return unreadable(contract, "gave no usable symbol");
  }
  facts.quote = amountOf(chain, paymentToken, quote);
  if (facts.quote && facts.returnable) facts.quote.quantity = facts.returnable;
  return reading;
}
