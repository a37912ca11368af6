import type { Address } from "viem";
import { NATIVE } from "../rpc/address.js";
import { ifOffered } from "../rpc/call.js";
import { balanceOfCall } from "../rpc/calldata.js";
import { isGivenUp, type HoldingCheck } from "./payload.js";
import { type Message, request } from "../rpc/request.js";
import type { Candidate } from "./candidate.js";
import { type BalanceQuery, probeCall, type Readings } from "./probe.js";
import { simulate } from "./simulate.js";
import type { DryRunContext } from "./context.js";

/** What one currency did during a call. */
export interface Flow {
  token: Address;
  received: bigint;
  /** What the contract held beforehand, and how much of it left. */
  escrowed: bigint;
  released: bigint;
}

export interface Measurement {
  /** The expected currency first, then the chain's own. */
  flows: Flow[];
  givenUp: HoldingCheck[];
  /** A currency that was sent to some other address. */
  diverted?: Address;
  /** No currency but these can have reached the account. */
  isComplete: boolean;
}

export interface DryRunCall {
  message: Required<Message>;
  candidate: Candidate;
  stakes: HoldingCheck[];
}

const MOST_CURRENCIES = 24;

/** What a call would move in the next block. `undefined`: this node cannot show it. */
export async function measureBySimulation(
  run: DryRunContext,
  dryRunCall: DryRunCall,
  prelude?: readonly Message[],
): Promise<Measurement | "reverted" | undefined> {
  const { message, candidate } = dryRunCall;
  const expected = currenciesAmong(candidate, []);
  const first = await simulate(run, message, balanceQueriesFor(dryRunCall, expected), prelude);
  if (typeof first !== "object") return first;

  const incoming = first.transfers.filter(({ to }) => to === message.from).map(({ token }) => token);
  // Before concluding that nothing is paid, look for a token that moves without a log.
  const leads = incoming.length ? incoming : await touchedBy(run, message);
  const tokens = currenciesAmong(candidate, leads ?? []);
  const last =
    tokens.length > expected.length
      ? await simulate(run, message, balanceQueriesFor(dryRunCall, tokens), prelude)
      : first;
  if (typeof last !== "object") return last;
  const outgoing = last.transfers.find(({ token, to }) => to !== message.from && mayBeCurrency(candidate, token));
  return { ...interpret(dryRunCall, tokens, last), diverted: outgoing?.token, isComplete: true };
}

/** A probe sees only the currencies it is told of, so it is told of every contract that the call touches. */
export async function measureByProbe(run: DryRunContext, dryRunCall: DryRunCall): Promise<Measurement | undefined> {
  const { message, candidate } = dryRunCall;
  const touched = await touchedBy(run, message);
  const tokens = currenciesAmong(candidate, touched ?? []);
  const readings = await probeCall(run, message, balanceQueriesFor(dryRunCall, tokens));
  if (typeof readings !== "object") return undefined;

  const { flows, givenUp } = interpret(dryRunCall, tokens, readings);
  const isComplete = candidate.quote.isNamed || (!!touched && tokens.length < MOST_CURRENCIES);
  return { flows, givenUp, diverted: flows.find(({ released }) => released > 0n)?.token, isComplete };
}

async function touchedBy({ chain, block }: DryRunContext, message: Message): Promise<Address[] | undefined> {
  type Touched = { accessList?: { address: Address }[]; error?: string } | null;
  const touched = await ifOffered(request<Touched>(chain.client, "eth_createAccessList", message, block));
  return touched?.error ? undefined : touched?.accessList?.map(({ address }) => address.toLowerCase() as Address);
}

function currenciesAmong(candidate: Candidate, leads: readonly Address[]): Address[] {
  const tokens = new Set([candidate.quote.currency ?? NATIVE, NATIVE, ...leads]);
  return [...tokens].filter((token) => mayBeCurrency(candidate, token)).slice(0, MOST_CURRENCIES);
}

/** The token that is being returned moves too, and is no payment. */
function mayBeCurrency({ itemResults, quote }: Candidate, token: Address): boolean {
  const { address, settings } = itemResults.contract;
  return token === quote.currency || (token !== address && token !== settings.contract);
}

/** The account's and the contract's balance in each currency, then the stakes. */
function balanceQueriesFor({ message, candidate, stakes }: DryRunCall, tokens: readonly Address[]): BalanceQuery[] {
  const holders = [message.from, candidate.itemResults.contract.address];
  const balances = tokens.flatMap((token) =>
    holders.map((holder): BalanceQuery =>
      token === NATIVE ? { target: holder, data: "0x" } : { target: token, data: balanceOfCall(holder) },
    ),
  );
  return [...balances, ...stakes.map(({ to, data }) => ({ target: to, data }))];
}

function interpret(
  { stakes }: DryRunCall,
  tokens: readonly Address[],
  { before, after }: Readings,
): Pick<Measurement, "flows" | "givenUp"> {
  const gain = (index: number): bigint => after[index]! - before[index]!;
  return {
    flows: tokens.map((token, index) => ({
      token,
      received: gain(2 * index),
      escrowed: before[2 * index + 1]!,
      released: -gain(2 * index + 1),
    })),
    givenUp: stakes.filter((stake, index) => isGivenUp(stake, after[2 * tokens.length + index]!)),
  };
}
