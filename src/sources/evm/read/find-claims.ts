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

/** What is remembered of an item with no claim. */
interface NoClaim {
  nonce?: Hex;
  /** Found twice at this nonce. The first time, the calls may have reached a node that lags. */
  isConfirmed: boolean;
}

interface Sums {
  before: bigint;
  after: bigint;
}

const DAY = 86_400;
// A claim may lapse as well as ripen, so more than one day is tried.
const DAYS_AHEAD = [1, 8, 31, 366];
// Not for long, since the seller too can make a claim pass.
const NO_REQUEST_STANDS_FOR = 60_000;
const SHORT_LIST = 24;
const MOST_LOG_REQUESTS = 12;
// The latest transfers of other items, which may show that a credit was collected since.
const MOST_OTHER_TRANSFERS = 4;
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
    const known = memory.get<NoClaim>(keyOf(item), NO_REQUEST_STANDS_FOR);
    return !nonce || known?.nonce !== nonce || !known.isConfirmed;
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

  // A token that has gone is owed for, though its escrow may be empty for now. The sum and the date are then not known.
  const unpaid = later.filter(({ namesItem, items: [first] }) => namesItem && !ownerOf(first!) && !claims.has(first!));
  const funded = unpaid.map((each) => ({ ...each, isFunded: true }));
  const owed = await Promise.all([simulation, ...ahead.slice(-1)].map((at) => payingAmong(at, funded)));
  for (const [place, found] of owed.entries()) {
    for (const item of found.flatMap(({ call }) => call.items))
      if (!claims.has(item)) claims.set(item, { ready: !place });
  }

  for (const item of new Set(calls.flatMap((each) => each.items))) {
    const isConfirmed = memory.get<NoClaim>(keyOf(item))?.nonce === nonce;
    if (!claims.has(item)) memory.set(keyOf(item), { nonce, isConfirmed } satisfies NoClaim);
  }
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
  // Each item's latest transfer.
  const logsOf = (logs: readonly RpcLog[]): (RpcLog | undefined)[] => {
    const latest = new Map(logs.flatMap((log) => movementsIn([log]).map(({ id }) => [id, log] as const)).reverse());
    return gone.map(({ id }) => latest.get(id));
  };
  if (!gone.length) return causes;
  const { logs } = await findLogs(now.chain.client, {
    filters: [{ address: contract.address, topics }],
    budget: { requests: MOST_LOG_REQUESTS },
    isEnough: (found) => logsOf(found).every(Boolean),
  });
  const own = logsOf(logs);
  const sinceOldest = logs.slice(0, logs.findLastIndex((log) => own.includes(log)) + 1);
  const telling = sinceOldest.filter((log, place) => place < MOST_OTHER_TRANSFERS || own.includes(log));
  const isCredited = await creditedBlocksOf(at, claim, telling);
  for (const [place, log] of own.entries()) {
    if (log && isCredited(log.blockNumber!) && (await isRefundTransaction(contract, log))) causes.push(gone[place]!);
  }
  return causes;
}

/**
 * Tells the blocks whose returns raised what the claim pays, since it was last collected. `logs` are the account's
 * transfers, newest first. From the first block that shows nothing, they all count.
 */
async function creditedBlocksOf(
  simulation: Simulation,
  claim: ClaimCall,
  logs: readonly RpcLog[],
): Promise<(block: Hex) => boolean | undefined> {
  const isCredited = new Map<Hex, boolean>();
  for (const log of logs) {
    const block = log.blockNumber!;
    if (isCredited.has(block) || !(await isRefundTransaction(claim.items[0]!.contract, log))) continue;
    const sums = await sumsAround(simulation, claim, block);
    if (!sums) return (each) => isCredited.get(each) ?? true;
    isCredited.set(block, sums.after > sums.before || sums.after === SOME_COINS);
    // Nothing was owed before, or it was collected here, or the call pays out what a return takes from.
    if (!sums.before || sums.after < sums.before) break;
  }
  return (block) => isCredited.get(block);
}

/** What the claim paid just before this block, and just after it. Nothing, where the node has not kept that state. */
async function sumsAround(simulation: Simulation, claim: ClaimCall, block: Hex): Promise<Sums | undefined> {
  const { memory } = simulation.chain;
  const key = `sums ${claim.from} ${claim.to} ${claim.data} ${block} ${simulation.isAhead}`;
  const known = memory.get<{ sums?: Sums }>(key);
  if (known) return known.sums;
  const tries = [toHex(BigInt(block) - 1n), block].map((at) => paymentsOf({ ...simulation, block: at }, [claim]));
  const [before, after] = (await ifOffered(Promise.all(tries)))?.flat() ?? [];
  // A claim that is refused after a return may be too early, or find the escrow empty.
  const isTold = before?.value !== undefined && after?.passed && after.value !== undefined;
  const sums = isTold ? { before: before.value!, after: after.value! } : undefined;
  memory.set(key, { sums });
  return sums;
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
