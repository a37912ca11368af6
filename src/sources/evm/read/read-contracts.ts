import type { Address } from "viem";
import { RefundError } from "../../../state/error.js";
import { parseTokenId } from "../../../state/token-id.js";
import type { RefundItem } from "../../../state/types.js";
import { contractOf, NATIVE, NOBODY } from "../rpc/address.js";
import type { Chain } from "../chain.js";
import { type Currency, currencyOf, currencyOn, currencySubject } from "./currency.js";
import type { Dialect } from "../dialects/define.js";
import {
  detect,
  type Detection,
  unusableContractError,
  viewCallsOf,
  matchesDialect,
  unreadable,
} from "../dialects/detect.js";
import type { ContractResults } from "../lens/codec.js";
import { callViews, type Subject } from "../lens/call-views.js";
import type { Settings } from "../options.js";
import type { Block } from "../rpc/request.js";
import type { Moment } from "../time/clock.js";
import { type Contract, createContract, ItemResults } from "./item-results.js";

export interface ReadOptions {
  account: Address | null;
  block?: Block;
  /** Before money moves: detect each dialect afresh. */
  thorough?: boolean;
}

export interface ContractReading {
  head: Moment;
  findings: (ItemResults | RefundError)[];
}

// With no id of its own, an item borrows one for the sake of detection.
const SAMPLE_ID = 1n;

/** Gathers what each item's contract says, detecting dialects in the same requests. */
export async function readContracts(
  chain: Chain,
  items: readonly RefundItem[],
  options: ReadOptions,
): Promise<ContractReading> {
  const { account, block = "latest", thorough } = options;
  const contracts = items.map(contractOf);
  const ids = items.map(({ tokenId }) =>
    tokenId === undefined || tokenId === null ? undefined : parseTokenId(tokenId),
  );
  const plans = new Map([...new Set(contracts)].map((contract) => [contract, planFor(chain, contract, thorough)]));
  const paymentTokens = [...new Set([...plans.values()].flatMap(({ settings }) => settings.paymentToken ?? []))].filter(
    (token) => token !== NATIVE,
  );

  const subjects = contracts.map((contract, place): Subject => {
    const { address, mask } = plans.get(contract)!;
    return { address, mask, id: ids[place] ?? SAMPLE_ID };
  });
  subjects.push(...paymentTokens.map((token) => currencySubject(chain, token)));
  const { head, replies, tokens } = await callViews(chain, subjects, account ?? NOBODY, block);

  const currencies = new Map<Address, Currency | undefined>([[NATIVE, currencyOf(chain, NATIVE)]]);
  for (const [token, details] of tokens) currencies.set(token, currencyOf(chain, token, details));
  // An outage must not pass for a token that has no decimals.
  const outages = new Map<Address | undefined, RefundError>();
  paymentTokens.forEach((token, index) => {
    const reply = replies[items.length + index]!;
    if (!(reply instanceof RefundError)) currencies.set(token, currencyOn(chain, token, reply.results));
    else if (reply.code === "unreachable") outages.set(token, reply);
  });

  const outdated: number[] = [];
  const findings = contracts.map((address, place) => {
    const plan = plans.get(address)!;
    const reply = outages.get(plan.settings.paymentToken) ?? replies[place]!;
    if (reply instanceof RefundError) return reply;
    const { results, answers } = reply;
    if (!plan.contracts.has(results)) {
      const detection = identify(chain, plan, results);
      const isDetected = detection && !(detection instanceof RefundError);
      plan.contracts.set(
        results,
        isDetected ? createContract({ ...detection, ...plan, chain, results, currencies }) : detection,
      );
    }
    const contract = plan.contracts.get(results);
    if (!contract) outdated.push(place);
    return contract instanceof RefundError ? contract : new ItemResults(contract!, answers, ids[place], account);
  });

  if (!outdated.length) return { head, findings };
  const again = await readContracts(
    chain,
    outdated.map((place) => items[place]!),
    { ...options, thorough: true },
  );
  outdated.forEach((place, index) => (findings[place] = again.findings[index]!));
  return { head: again.head.number < head.number ? again.head : head, findings };
}

/** What to ask one contract. */
interface Plan {
  /** Where its views are. */
  address: Address;
  mask: bigint;
  settings: Settings;
  expected?: Dialect;
  /** What each of its sheets showed; nothing, if it no longer speaks the dialect remembered. */
  contracts: Map<ContractResults, Contract | RefundError | undefined>;
}

function planFor(chain: Chain, contract: Address, thorough?: boolean): Plan {
  const { table, detected } = chain;
  const settings = chain.settings.get(contract) ?? { contract };
  const remembered = thorough ? undefined : detected.get(contract);
  const expected = typeof settings.dialect === "object" ? settings.dialect : remembered;
  const mask = table.maskOf(expected ? viewCallsOf(expected) : table.viewCalls);
  return { address: settings.escrow ?? contract, mask, settings, expected, contracts: new Map() };
}

function identify(chain: Chain, plan: Plan, results: ContractResults): Detection | RefundError | undefined {
  const { address, settings, expected } = plan;
  const fault = unusableContractError(results, address, chain.id);
  if (fault) return fault;
  if (settings.dialect === "none") return { kind: "erc20" };
  if (expected && matchesDialect(results, expected)) return { kind: expected.token, dialect: expected };
  if (expected) return settings.dialect && unreadable(address, `lacks the views of its \`dialect\`, ${expected.name}`);

  const detection = detect(results, address, chain.dialects);
  if (!(detection instanceof RefundError) && detection.dialect) chain.detected.set(address, detection.dialect);
  else chain.detected.delete(address);
  return detection;
}
