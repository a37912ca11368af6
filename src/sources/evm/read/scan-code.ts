import type { Address, Hex } from "viem";
import { mapAtMost } from "../../pool.js";
import { REFUND_CALLS } from "../dialects/calls.js";
import { BALANCE_OF_ID, TOKEN_VIEWS, WITHDRAW_CALLS } from "../dialects/token-views.js";
import { accessListOf, balanceOfCall, encodeCall, selectorOf } from "../rpc/call.js";
import { NOBODY } from "../rpc/values.js";
import { sampleHolders } from "./holders.js";
import type { Contract, ItemResults } from "./item-results.js";
import { targetOf } from "./refund-call.js";
import { coinsPaidBy, type Holder, readPointers, scanContracts, type ScanResult, type Simulation } from "./scanner.js";

/** What a contract's code showed. */
export interface Scan {
  /** False: some of the code behind it could not be found. */
  isResolved: boolean;
  selectors: ReadonlySet<string>;
  /** The selectors of the calls that take a holder's token and pay for it, or may. */
  buybacks: string[];
  /** Those of the calls that refuse every holder in words about a refund. */
  refusers: string[];
  /** The tokens that the samples were drawn from. A free mint's refusal says nothing of a token that is read later. */
  ids: Set<bigint | undefined>;
}

interface ScanTarget {
  key: string;
  contract: Contract;
  target: Address;
  candidates: Address[];
  holders: Holder[];
  ids: (bigint | undefined)[];
  /** What an earlier scan showed. */
  known?: Scan;
  /** One for each holder, or one in all if there is none. Empty if any could not be made. */
  scanResults: ScanResult[];
}

const SAMPLES = 3;
const AT_ONCE = 6;
const BURNS = ["burn(uint256)", "burn(address,uint256,uint256)", "burnFrom(address,uint256)"].map(selectorOf);

/**
 * Scans the contract of each group of items. It gives nothing for one that the node will not scan.
 * `pointers` are what was read ahead of the contracts' storage, if anything.
 */
export async function scanCode(
  simulation: Simulation,
  groups: readonly ItemResults[][],
  pointers?: ReadonlyMap<Address, Address[]>,
): Promise<(Scan | undefined)[]> {
  const { memory } = simulation.chain;
  const targets = new Set(groups.map(([first]) => targetOf(first!.contract)));
  const subjects = groups.map((items) => scanTargetOf(items, targets, pointers));
  const fresh = subjects.filter(({ known, holders }) => !known || holders.length);
  const scans = new Map(subjects.map(({ key, known }) => [key, known]));

  await scanAll(simulation, fresh, pointers);
  const buybacks = await findBuybacks(simulation, fresh);
  for (const subject of fresh.filter(({ scanResults }) => scanResults.length)) {
    const { scanResults } = subject;
    const { selectors } = scanResults[0]!;
    const refusers = [...new Set(scanResults[0]!.refusers)].filter((call) =>
      scanResults.every((each) => each.refusers.includes(call)),
    );
    const { known, ids, key } = subject;
    const found = { buybacks: [...buybacks.get(subject)!], refusers };
    // The first scan's age stands for all, so that nothing is kept past its time.
    const scan = known
      ? Object.assign(known, found)
      : { ...found, isResolved: isResolved(subject), selectors, ids: new Set(ids) };
    for (const id of ids) scan.ids.add(id);
    scans.set(key, scan);
    if (scan.isResolved && !known) memory.set(key, scan);
  }
  return subjects.map(({ key }) => scans.get(key));
}

function scanTargetOf(
  items: ItemResults[],
  targets: Set<Address>,
  pointers?: ReadonlyMap<Address, Address[]>,
): ScanTarget {
  const { contract, account } = items[0]!;
  const target = targetOf(contract);
  // Where the views are known or the refund is made elsewhere, only the names of the calls are wanted.
  const isOnlyNames = contract.dialect || contract.settings.refundContract;
  // Acting in a holder's name hides its code, which must not be code that is being scanned.
  const holdersOf = (some: ItemResults[]): Holder[] =>
    (isOnlyNames ? [] : sampleHolders(some, SAMPLES)).filter((holder) => !targets.has(holder.account));
  const all = holdersOf(items);
  const triedAs = all.some((holder) => holder.account === account) ? account : all.length > 0;
  const key = `scan ${target} ${contract.results.fingerprint} ${triedAs}`;
  const known = contract.chain.memory.get<Scan>(key);
  const untried = known && showsRefund(known, contract) ? [] : items.filter(({ id }) => !known?.ids.has(id));
  const holders = known ? holdersOf(untried) : all;
  const ids = untried.map(({ id }) => id);
  return { key, contract, target, holders, ids, known, scanResults: [], candidates: pointers?.get(target) ?? [] };
}

function showsRefund({ buybacks, refusers, selectors }: Scan, { kind }: Contract): boolean {
  return buybacks.length + refusers.length > 0 || REFUND_CALLS[kind].some((call) => selectors.has(selectorOf(call)));
}

/** Code that forwards its calls is scanned again, with ever costlier searches for the code behind it. */
async function scanAll(
  simulation: Simulation,
  all: ScanTarget[],
  pointers?: ReadonlyMap<Address, Address[]>,
): Promise<void> {
  const run = async (subjects: ScanTarget[]): Promise<void> => {
    const jobs = subjects.map((subject) =>
      (subject.holders.length ? subject.holders : [undefined]).map((holder) => ({ ...subject, holder })),
    );
    const scanResults = await scanContracts(simulation, jobs.flat());
    subjects.forEach((subject, place) => {
      const own = scanResults.splice(0, jobs[place]!.length);
      subject.scanResults = own.every((each) => !!each) ? own : [];
    });
  };
  const retry = async (subjects: ScanTarget[], candidates: Address[][]): Promise<void> => {
    subjects.forEach((subject, place) => subject.candidates.push(...candidates[place]!));
    await run(subjects.filter((_, place) => candidates[place]!.length));
  };
  const unresolved = (): ScanTarget[] => all.filter((subject) => subject.scanResults.length && !isResolved(subject));

  await run(all);
  const unread = unresolved().filter(({ target }) => !pointers?.has(target));
  await retry(
    unread,
    await readPointers(
      simulation,
      unread.map(({ target }) => target),
    ),
  );
  const rest = unresolved();
  const touched = await mapAtMost(AT_ONCE, rest, async ({ target, contract }) => {
    // A node may give no list for a call that reverts.
    const data =
      contract.kind === "erc1155" ? encodeCall(BALANCE_OF_ID.signature, [NOBODY, 0n]) : balanceOfCall(NOBODY);
    const list = await accessListOf(simulation.chain.client, { to: target, data }, simulation.block);
    return list?.touched.map(({ address }) => address) ?? [];
  });
  await retry(rest, touched);
}

/** A list that lacks a function which the token plainly has is not the whole list. */
function isResolved({ contract, scanResults: [found] }: ScanTarget): boolean {
  const basic = basicSelectorOf(contract);
  return !!found?.isResolved && (!basic || found.selectors.has(basic));
}

function basicSelectorOf({ kind, settings }: Contract): Hex | undefined {
  const [view] = settings.refundContract ? [] : TOKEN_VIEWS[kind];
  return view && selectorOf(view.signature);
}

/** A call that takes the token and brings no ether is a burn, unless it pays in an ERC-20 or gives a credit. */
async function findBuybacks(simulation: Simulation, subjects: ScanTarget[]): Promise<Map<ScanTarget, Set<string>>> {
  const buybacks = new Map(subjects.map((subject) => [subject, new Set<string>()]));
  const doubtful = subjects.flatMap((subject) => {
    const takers = subject.scanResults.flatMap((found, place) =>
      found.takers.map((taker) => ({ ...taker, holder: subject.holders[place]! })),
    );
    for (const { pays, data } of takers) if (pays) buybacks.get(subject)!.add(data.slice(0, 10));
    const calls = takers.map(({ holder, data }) => {
      const claims = BURNS.some((burn) => data.startsWith(burn)) ? [] : claimsOf(subject, holder);
      return { subject, from: holder.account, to: subject.target, data, claims };
    });
    return buybacks.get(subject)!.size ? [] : calls;
  });
  const paid = await coinsPaidBy(simulation, doubtful);
  doubtful.forEach(({ subject, data }, place) => {
    const selector = data.slice(0, 10) as Hex;
    if (paid[place] ?? !BURNS.includes(selector)) buybacks.get(subject)!.add(selector);
  });
  return buybacks;
}

function claimsOf({ scanResults: [found] }: ScanTarget, { account }: Holder): Hex[] {
  const present = WITHDRAW_CALLS.filter((signature) => found!.selectors.has(selectorOf(signature)));
  return present.map((signature) => encodeCall(signature, signature.endsWith("()") ? [] : [account]));
}
