import type { Address } from "viem";
import { RefundError, toRefundError } from "../../../state/error.js";
import type { RefundItem } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import {
  detect,
  type Detection,
  isRequest,
  matchesDialect,
  unreadable,
  unusableContractError,
  viewCallsOf,
} from "../dialects/detect.js";
import { COMMON_CALLS, IS_ERC1155, IS_ERC721, TOKEN_VIEWS } from "../dialects/token-views.js";
import { callViews, type ViewTarget } from "../lens/call-views.js";
import type { ContractResults } from "../lens/codec.js";
import type { Answers, ViewCall } from "../lens/view-call.js";
import type { Settings } from "../options.js";
import type { Block } from "../rpc/request.js";
import { contractOf, idOf, NATIVE, NOBODY } from "../rpc/values.js";
import type { Moment } from "../time/clock.js";
import { type Currency, currencyOf, currencyOn, currencyTarget } from "./currency.js";
import { type Contract, createContract, ItemResults, SAMPLE_ID } from "./item-results.js";

export interface ReadOptions {
  account: Address | null;
  block?: Block;
  /** Before money moves: also find which refund call a contract has, where that takes a scan of its code. */
  thorough?: boolean;
}

export interface ContractReading {
  head: Moment;
  findings: (ItemResults | RefundError)[];
}

/** What to ask one contract. */
interface ContractQuery {
  /** Where its views are. */
  address: Address;
  mask: bigint;
  settings: Settings;
  /** What each request showed of it. */
  contracts: Map<ContractResults, Contract | RefundError>;
}

// With this many new contracts some are surely proxies that need a scan, so their storage is read beside their views.
const MANY_CONTRACTS = 12;

const ABOUT_TOKEN = new Set<ViewCall>([IS_ERC721, IS_ERC1155, ...Object.values(TOKEN_VIEWS).flat()]);

/** Gathers what each item's contract says. Its dialect is detected afresh each time, since a proxy can be upgraded. */
export async function readContracts(
  chain: Chain,
  items: readonly RefundItem[],
  options: ReadOptions,
): Promise<ContractReading> {
  const { account, block = "latest", thorough } = options;
  const addresses = items.map(contractOf);
  const ids = items.map(idOf);
  const queries = new Map([...new Set(addresses)].map((address) => [address, queryFor(chain, address)]));
  const paymentTokens = [
    ...new Set([...queries.values()].flatMap(({ settings }) => settings.paymentToken ?? [])),
  ].filter((token) => token !== NATIVE);

  const targets = addresses.map((contract, place): ViewTarget => {
    const { address, mask } = queries.get(contract)!;
    return { address, mask, id: ids[place] ?? SAMPLE_ID };
  });
  targets.push(...paymentTokens.map((token) => currencyTarget(chain, token)));
  const secondPlaces = addresses.map((contract, place) => {
    const address = queries.get(contract)!.settings.refundContract;
    return address && targets.push({ ...targets[place]!, address }) - 1;
  });
  const pointers = readPointersAhead(chain, [...queries.values()], block);
  const { head, replies, tokens } = await callViews(chain, targets, account ?? NOBODY, block);
  if (block !== "pending") chain.memory.observe(head);

  const currencies = new Map<Address, Currency | undefined>([[NATIVE, currencyOf(chain, NATIVE)]]);
  for (const [token, details] of tokens) currencies.set(token, currencyOf(chain, token, details));
  // An outage must not pass for a token that has no decimals.
  const outages = new Map<Address | undefined, RefundError>();
  paymentTokens.forEach((token, index) => {
    const reply = replies[items.length + index]!;
    if (!(reply instanceof RefundError)) currencies.set(token, currencyOn(chain, token, reply.results));
    else if (reply.code === "unreachable") outages.set(token, reply);
  });

  const findings = addresses.map((address, place) => {
    const query = queries.get(address)!;
    const second = secondPlaces[place] === undefined ? undefined : replies[secondPlaces[place]];
    const reply = outages.get(query.settings.paymentToken) ?? replies[place]!;
    if (reply instanceof RefundError) return reply;
    if (second instanceof RefundError) return second;
    if (!query.contracts.has(reply.results)) {
      const results = second ? joinResults(reply.results, second.results) : reply.results;
      const detection =
        (second && unusableContractError(second.results, query.settings.refundContract!, chain.id)) ??
        identify(chain, query, results);
      const found =
        detection instanceof RefundError
          ? detection
          : createContract({ ...detection, ...query, chain, results, currencies });
      query.contracts.set(reply.results, found);
    }
    const contract = query.contracts.get(reply.results)!;
    if (contract instanceof RefundError) return contract;
    const itemResults = new ItemResults(
      contract,
      second ? joinAnswers(reply.answers, second.answers) : reply.answers,
      ids[place],
      account,
    );
    itemResults.terms = items[place]!.terms;
    return itemResults;
  });

  const unsettled = findings.filter((finding): finding is ItemResults => needsCode(finding, thorough));
  if (!unsettled.length) return { head, findings };
  const simulation = { chain, account, block, time: head.timestamp + 1 };
  const settled = await import("./follow-up.js")
    .then(async ({ identifyByCode }) => identifyByCode(simulation, unsettled, await pointers))
    .catch(toRefundError);
  return {
    head,
    findings: findings.map((finding) => {
      if (!needsCode(finding, thorough)) return finding;
      const contract = settled instanceof RefundError ? settled : settled.get((finding as ItemResults).contract)!;
      return contract instanceof RefundError ? contract : Object.assign(finding, { contract });
    }),
  };
}

function queryFor({ table, settings: all }: Chain, contract: Address): ContractQuery {
  const settings = all.get(contract) ?? { contract };
  const views =
    typeof settings.dialect === "object" ? [...viewCallsOf(settings.dialect), ...COMMON_CALLS] : table.viewCalls;
  return { address: settings.escrow ?? contract, mask: table.maskOf(views), settings, contracts: new Map() };
}

function identify(
  chain: Chain,
  { address, settings }: ContractQuery,
  results: ContractResults,
): Detection | RefundError {
  const { dialect } = settings;
  const fault = unusableContractError(results, address, chain.id);
  if (fault) return fault;
  if (dialect === "none") return { kind: "erc20" };
  if (dialect && !matchesDialect(results, dialect))
    return unreadable(address, `lacks the views of its \`dialect\`, ${dialect.name}`);
  const detection = dialect ? { kind: dialect.token, dialect } : detect(results, address, chain.dialects);
  if (detection instanceof RefundError || !detection.dialect) return detection;

  // A call can look absent, so the dialect's usual one stays behind those that were seen.
  const seen = detection.dialect.refund.filter((call) => callsSeenIn(results).includes(call));
  const refund = [...new Set([...seen, detection.dialect.refund[0]!])];
  return seen.length ? { ...detection, dialect: { ...detection.dialect, refund } } : detection;
}

/** No views show a refund; or they do, and the call that goes with them is not the usual one. */
function needsCode(finding: ItemResults | RefundError, thorough?: boolean): boolean {
  if (finding instanceof RefundError) return false;
  const { dialect, settings, results } = finding.contract;
  if (!dialect) return !settings.dialect;
  if (!dialect.isBuiltIn || dialect.item || dialect.token === "escrow") return false;
  const seen = callsSeenIn(results);
  return seen.some(isRequest) || (!!thorough && !seen.length);
}

function callsSeenIn({ present }: ContractResults): string[] {
  return COMMON_CALLS.flatMap((call) => (present.has(call) ? call.signature : []));
}

function readPointersAhead(
  chain: Chain,
  queries: ContractQuery[],
  block: Block,
): Promise<Map<Address, Address[]> | undefined> | undefined {
  const fresh = queries.flatMap(({ address, settings }) =>
    settings.dialect || chain.memory.get(`met ${address}`) ? [] : address,
  );
  if (fresh.length < MANY_CONTRACTS) return undefined;
  return import("./follow-up.js")
    .then(async ({ readPointers }) => {
      const pointers = await readPointers({ chain, account: null, block, time: 0 }, fresh);
      for (const address of fresh) chain.memory.set(`met ${address}`, true);
      return new Map(fresh.map((address, place) => [address, pointers[place]!]));
    })
    .catch(() => undefined);
}

/** Where a second contract makes the refund, what it says comes first, except about the token itself. */
function joinAnswers(token: Answers, second: Answers = new Map()): Answers {
  return new Map([...token, ...[...second].filter(([view]) => !ABOUT_TOKEN.has(view))]);
}

function joinResults(token: ContractResults, second: ContractResults): ContractResults {
  const rows = token.rows.map((answers, place) => joinAnswers(answers, second.rows[place]));
  const present = [
    ...[...token.present].filter((view) => !COMMON_CALLS.includes(view)),
    ...[...second.present].filter((view) => !ABOUT_TOKEN.has(view)),
  ];
  return { ...token, fingerprint: second.fingerprint, rows, present: new Set(present) };
}
