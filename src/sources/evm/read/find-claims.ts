import { type Hex, pad, type RpcLog, toHex } from "viem";
import type { RefundFacts } from "../../../state/source.js";
import { firstPassing } from "../../lists.js";
import { BALANCE, BALANCE_OF_ID, OWNER } from "../dialects/token-views.js";
import { call, ifOffered } from "../rpc/call.js";
import { EDITION_TRANSFERS, findLogs, movementsIn, TRANSFER } from "../rpc/logs.js";
import { request } from "../rpc/request.js";
import { NATIVE } from "../rpc/values.js";
import { isRefundTransaction } from "./find-returned.js";
import { isOwnedByAccount, isPaidLater, type ItemResults, ownerOf } from "./item-results.js";
import { refundMessage } from "./refund-call.js";
import { type HolderCall, paymentsOf, type Simulation, SOME_COINS } from "./scanner.js";

type Claim = NonNullable<RefundFacts["claim"]>;

/** A call that may collect money, and the items that it would be for. */
interface ClaimCall extends HolderCall {
  items: ItemResults[];
  namesItem: boolean;
}

interface Payment {
  call: ClaimCall;
  value: bigint;
  isNative: boolean;
}

const DAY = 86_400;
// A claim may lapse as well as ripen, so more than one day is tried.
const DAYS_AHEAD = [1, 8, 31, 366];
// Not for long, since the seller too can make a claim pass.
const NO_REQUEST_STANDS_FOR = 60_000;
const SHORT_LIST = 24;
const MOST_LOG_REQUESTS = 12;
// Finding a date takes about 20 calls. Later readings find the rest.
const MOST_DATES_SEARCHED = 2;

/** The refunds that the account has asked for and not collected, found by trying the claim now and in days to come. */
export async function findClaims(
  simulation: Simulation,
  items: readonly ItemResults[],
): Promise<Map<ItemResults, Claim>> {
  const { memory } = simulation.chain;
  const nonce = items.some(({ contract }) => isPaidLater(contract)) ? await plainNonceOf(simulation) : undefined;
  const unknown = items.filter((item) => {
    if (!isPaidLater(item.contract)) return !memory.get(keyOf(item));
    // A request may leave the holding as it was, but a plain account needs a transaction to make one.
    return !nonce || memory.get<{ nonce?: Hex }>(keyOf(item), NO_REQUEST_STANDS_FOR)?.nonce !== nonce;
  });
  // A request seldom leaves a token with a third party, so in a long list those are passed over.
  const isLikely = (item: ItemResults): boolean =>
    isOwnedByAccount(item) || (!ownerOf(item) && item.wasReturned !== false);
  const calls = claimCallsOf(unknown.length > SHORT_LIST ? unknown.filter(isLikely) : unknown);
  const claims = new Map<ItemResults, Claim>();
  const budget = { searches: MOST_DATES_SEARCHED };
  const note = async (payments: Payment[], at: Simulation): Promise<void> => {
    for (const payment of payments) {
      const open = payment.call.items.filter((item) => !claims.has(item));
      const owed = payment.call.namesItem || !open.length ? open : await causesOf(simulation, at, payment.call, open);
      for (const item of owed) {
        const currency = payment.isNative && owed.length === 1 && item.contract.currencies.get(NATIVE);
        const seconds =
          at.isAhead &&
          (Number(item.value("claimAt")) || (await firstSecondOf(simulation, at.time, payment.call, budget)));
        claims.set(item, {
          ready: !at.isAhead,
          ...(seconds && { at: { at: seconds * 1000, estimated: false } }),
          ...(currency && { amount: { value: payment.value, ...currency } }),
        });
      }
    }
  };

  const later = calls.filter(({ items: [first] }) => isPaidLater(first!.contract));
  const delays = new Set(
    later.flatMap(({ items: [first] }) => first!.contract.dialect!.claimDelay ?? DAYS_AHEAD.map((days) => days * DAY)),
  );
  const ahead = [...delays]
    .sort((a, b) => a - b)
    .map((delay) => ({ ...simulation, time: simulation.time + delay, isAhead: true }));
  const moments = [simulation, ...ahead];
  const payments = await Promise.all(moments.map((at) => payingAmong(at, at.isAhead ? later : calls)));
  for (const [place, at] of moments.entries()) await note(payments[place]!, at);

  for (const item of calls.flatMap((each) => each.items)) if (!claims.has(item)) memory.set(keyOf(item), { nonce });
  return claims;
}

/** A credit comes only with a return, so no credit is looked for twice while the holding stays as it is. */
function keyOf(item: ItemResults): string {
  const holding = [OWNER, BALANCE, BALANCE_OF_ID].map((view) => item.answer(view));
  return `no claim ${item.contract.address} ${item.id} ${item.account} ${holding} ${item.sale?.isHolder}`;
}

/** Nothing for an account with code, which others can send for. */
async function plainNonceOf({ chain, account, block }: Simulation): Promise<Hex | undefined> {
  const ask = (method: string): Promise<Hex> => request(chain.client, method, account, block);
  const [code, nonce] = await Promise.all([ask("eth_getCode"), ask("eth_getTransactionCount")]);
  return code === "0x" ? nonce : undefined;
}

function claimCallsOf(items: readonly ItemResults[]): ClaimCall[] {
  const calls = new Map<string, ClaimCall>();
  for (const itemResults of items) {
    for (const signature of itemResults.contract.dialect!.claim) {
      // With no quantity to give, a call that wants one cannot be tried.
      const numbers = signature.match(/\buint\d/g)?.length ?? 0;
      if (numbers > (itemResults.id === undefined ? 0 : 1)) continue;
      const message = refundMessage(signature, [{ itemResults }], itemResults.account!);
      if (!message) continue;
      const key = `${itemResults.contract.address} ${message.data}`;
      if (!calls.has(key)) calls.set(key, { ...message, items: [], namesItem: numbers > 0 });
      calls.get(key)!.items.push(itemResults);
    }
  }
  return [...calls.values()];
}

async function payingAmong(simulation: Simulation, calls: readonly ClaimCall[]): Promise<Payment[]> {
  const payments = await paymentsOf(simulation, calls);
  return payments.flatMap(({ value, isNative }, place) => (value ? { call: calls[place]!, value, isNative } : []));
}

/**
 * A call that names no item may as well pay out a seller's takings or a rebate. It counts for the returns that
 * caused it.
 */
async function causesOf(
  now: Simulation,
  at: Simulation,
  claim: ClaimCall,
  items: ItemResults[],
): Promise<ItemResults[]> {
  const { contract, account } = items[0]!;
  const isRequested = async (itemResults: ItemResults): Promise<boolean> => {
    const message = refundMessage(contract.dialect!.refund[0]!, [{ itemResults, quantity: 1n }], account!);
    return !!message && !(await call(now.chain.client, message, now.block)).ok;
  };
  // These leave no transfer to look for.
  const stays = (item: ItemResults): boolean => isOwnedByAccount(item) || contract.kind === "sale";
  const causes: ItemResults[] = [];
  if (isPaidLater(contract)) for (const item of items.filter(stays)) if (await isRequested(item)) causes.push(item);

  const gone = items.filter((item) => !stays(item));
  const from = pad(account!);
  const topics = contract.kind === "erc1155" ? [EDITION_TRANSFERS, null, from] : [TRANSFER, from];
  const logOf = (item: ItemResults, logs: readonly RpcLog[]): RpcLog | undefined =>
    logs.find((log) => movementsIn([log]).some(({ id }) => id === item.id));
  if (!gone.length) return causes;
  const { logs } = await findLogs(now.chain.client, {
    filters: [{ address: contract.address, topics }],
    budget: { requests: MOST_LOG_REQUESTS },
    isEnough: (found) => gone.every((item) => logOf(item, found)),
  });
  for (const item of gone) {
    const log = logOf(item, logs);
    if (log && (await isRefundTransaction(contract, log)) && (await raised(at, claim, log.blockNumber!)))
      causes.push(item);
  }
  return causes;
}

/** Whether the claim paid more after this block than before it. True too where the node has not kept that state. */
async function raised(simulation: Simulation, claim: ClaimCall, block: Hex): Promise<boolean> {
  const blocks = [toHex(BigInt(block) - 1n), block];
  const paid = await ifOffered(Promise.all(blocks.map((each) => payingAmong({ ...simulation, block: each }, [claim]))));
  const [before = 0n, after] = paid?.map(([payment]) => payment?.value) ?? [];
  return after === undefined || after > before || after === SOME_COINS;
}

/** When a claim that is refused now starts to pass, by halving the time until it is known to. */
async function firstSecondOf(
  { chain, block, time }: Simulation,
  latest: number,
  { from, to, data }: HolderCall,
  budget: { searches: number },
): Promise<number | undefined> {
  const passesAt = async (second: number): Promise<boolean> =>
    (await call(chain.client, { from, to, data }, block, {}, { time: toHex(second) })).ok;
  const key = `claim at ${from} ${to} ${data}`;
  const known = chain.memory.get<number>(key);
  if (known && known > time && known <= latest) return known;
  if (budget.searches-- <= 0 || (await passesAt(time))) return undefined;

  const first = await firstPassing(time, latest, passesAt);
  chain.memory.set(key, first);
  return first;
}
