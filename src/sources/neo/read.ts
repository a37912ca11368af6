import { RefundError } from "../../state/error.js";
import type { RefundFacts } from "../../state/source.js";
import type { RefundItem, RefundWindow } from "../../state/types.js";
import { ask, type Head, unreadable } from "./ask.js";
import { askUntil, type Chain, type Contract } from "./chain.js";
import { readContracts } from "./contracts.js";
import { type Hash, type Subject, subjectOf } from "./identity.js";
import { pushBytes, pushHash, type Script, view } from "./script.js";
import { asHash, asInteger, type StackItem } from "./stack.js";
import { amountOf } from "./units.js";

/** An item's facts, with what a dry run needs besides. */
export interface Finding extends Subject {
  abi: Contract;
  facts: RefundFacts;
  holder?: Hash;
  /** In the payment token, which may not be known yet. */
  quote?: bigint;
}

const NO_WINDOW: RefundWindow = { status: "none", deadline: null };
// In milliseconds this is 1973, so anything less counts seconds or blocks.
const EARLIEST_DATE = 1e11;
const LATEST_DATE = 8.64e15;

/** With `height`, throws if the node stays behind that block. */
export async function readItems(
  chain: Chain,
  items: readonly RefundItem[],
  account: Hash | null,
  height?: number,
): Promise<{ head: Head; findings: (Finding | RefundError)[] }> {
  const subjects = items.map(subjectOf);
  const contracts = await readContracts(
    chain,
    subjects.map(({ contract }) => contract),
  );
  const questions = subjects.map((subject) => ({
    ...subject,
    calls: callsFor(subject, contracts.get(subject.contract)!, account),
  }));
  const { head, answers } = await askUntil(
    height,
    () => ask(chain, questions),
    (answer) => answer.head.height,
  );
  const findings = subjects.map((subject, index) => {
    const abi = contracts.get(subject.contract)!;
    const answer = answers[index]!;
    if (abi instanceof RefundError) return abi;
    return answer instanceof RefundError ? answer : findingOf(chain, { ...subject, abi }, answer, account, head.now);
  });
  return { head, findings };
}

/** Who holds it or how much, then the deadline, then the quote. */
function callsFor({ contract, id }: Subject, abi: Contract | RefundError, account: Hash | null): Script[] {
  if (abi instanceof RefundError) return [];
  const key = abi.isNft ? id !== undefined && pushBytes(id) : account && pushHash(account);
  const methods = [abi.isNft ? "ownerOf" : "balanceOf", abi.refunds && "refundDeadlineOf", abi.quotes && "refundOf"];
  return key ? methods.flatMap((method) => (method ? view(contract, method, key) : [])) : [];
}

function findingOf(
  chain: Chain,
  subject: Subject & { abi: Contract },
  answer: StackItem[],
  account: Hash | null,
  now: number,
): Finding | RefundError {
  const { contract, id, abi } = subject;
  const { isNft, refunds, paymentToken } = abi;
  if (!isNft && id !== undefined) return new RefundError("invalid-item", `${contract} is NEP-17. Leave out tokenId.`);

  const [held, deadline, quote] = answer.map(asInteger);
  const owner = isNft ? asHash(answer[0]) : held && held > 0n ? account! : undefined;
  const holder = owner === contract || !Number(owner) ? undefined : owner;
  const facts: RefundFacts = { window: refunds ? null : NO_WINDOW, isHolder: holder === account };
  const finding = { ...subject, facts, holder, quote };
  if (!refunds) return { ...finding, facts: { ...facts, noRefundCall: true } };
  if (!isNft) facts.personal = true;
  const isUnanswered = isNft ? !answer.some(Boolean) : held === undefined;
  if (answer.length && isUnanswered) return unreadable(contract, "gave no usable answer");

  if (!holder) {
    // A burned token reads like one never sold. Only a record that outlives the holding shows a return.
    if (deadline && (isNft ? owner === contract : quote === 0n)) {
      facts.window = NO_WINDOW;
      facts.used = true;
    }
    return finding;
  }
  const at = Number(deadline);
  if (at !== 0 && !(at >= EARLIEST_DATE)) return unreadable(contract, "gave no usable deadline");
  // The deadline's own millisecond counts, but the next block is later than the head.
  const status = at > now ? "open" : "closed";
  const isWorthless = status === "open" && quote === 0n;
  facts.window =
    !at || isWorthless ? NO_WINDOW : { status, deadline: at > LATEST_DATE ? null : { at, estimated: false } };
  if (facts.window === NO_WINDOW) return finding;

  if (!isNft) {
    facts.returnable = amountOf(chain, contract, held);
    if (!facts.returnable) return unreadable(contract, "gave no usable symbol");
  }
  facts.quote = amountOf(chain, paymentToken, quote);
  if (facts.quote && facts.returnable) facts.quote.quantity = facts.returnable;
  return finding;
}
