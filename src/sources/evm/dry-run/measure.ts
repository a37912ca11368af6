import type { Address } from "viem";
import { NATIVE } from "../address.js";
import { ifOffered } from "../attempt.js";
import { balanceOfCall } from "../calldata.js";
import { isGivenUp, type Stake } from "../payload.js";
import { type Message, request } from "../rpc.js";
import type { Candidate } from "./candidate.js";
import { type Gauge, probeCall, type Readings } from "./probe.js";
import { simulate } from "./simulate.js";
import type { Stage } from "./stage.js";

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
  givenUp: Stake[];
  /** A currency that was sent to some other address. */
  diverted?: Address;
  /** No currency but these can have reached the account. */
  isComplete: boolean;
}

export interface Trial {
  message: Required<Message>;
  candidate: Candidate;
  stakes: Stake[];
}

const MOST_CURRENCIES = 24;

/** What a call would move in the next block. `undefined`: this node cannot show it. */
export async function measureBySimulation(
  stage: Stage,
  trial: Trial,
  prelude?: readonly Message[],
): Promise<Measurement | "reverted" | undefined> {
  const { message, candidate } = trial;
  const expected = currenciesAmong(candidate, []);
  const first = await simulate(stage, message, gaugesFor(trial, expected), prelude);
  if (typeof first !== "object") return first;

  const incoming = first.transfers.filter(({ to }) => to === message.from).map(({ token }) => token);
  // Before concluding that nothing is paid, look for a token that moves without a log.
  const leads = incoming.length ? incoming : await touchedBy(stage, message);
  const tokens = currenciesAmong(candidate, leads ?? []);
  const last =
    tokens.length > expected.length ? await simulate(stage, message, gaugesFor(trial, tokens), prelude) : first;
  if (typeof last !== "object") return last;
  const outgoing = last.transfers.find(({ token, to }) => to !== message.from && mayBeCurrency(candidate, token));
  return { ...interpret(trial, tokens, last), diverted: outgoing?.token, isComplete: true };
}

/** A probe sees only the currencies it is told of, so it is told of every contract that the call touches. */
export async function measureByProbe(stage: Stage, trial: Trial): Promise<Measurement | undefined> {
  const { message, candidate } = trial;
  const touched = await touchedBy(stage, message);
  const tokens = currenciesAmong(candidate, touched ?? []);
  const readings = await probeCall(stage, message, gaugesFor(trial, tokens));
  if (typeof readings !== "object") return undefined;

  const { flows, givenUp } = interpret(trial, tokens, readings);
  const isComplete = candidate.quote.isNamed || (!!touched && tokens.length < MOST_CURRENCIES);
  return { flows, givenUp, diverted: flows.find(({ released }) => released > 0n)?.token, isComplete };
}

async function touchedBy({ chain, block }: Stage, message: Message): Promise<Address[] | undefined> {
  type Touched = { accessList?: { address: Address }[]; error?: string } | null;
  const touched = await ifOffered(request<Touched>(chain.client, "eth_createAccessList", message, block));
  return touched?.error ? undefined : touched?.accessList?.map(({ address }) => address.toLowerCase() as Address);
}

function currenciesAmong(candidate: Candidate, leads: readonly Address[]): Address[] {
  const tokens = new Set([candidate.quote.currency ?? NATIVE, NATIVE, ...leads]);
  return [...tokens].filter((token) => mayBeCurrency(candidate, token)).slice(0, MOST_CURRENCIES);
}

/** The token that is being returned moves too, and is no payment. */
function mayBeCurrency({ evidence, quote }: Candidate, token: Address): boolean {
  const { address, settings } = evidence.contract;
  return token === quote.currency || (token !== address && token !== settings.contract);
}

/** The account's and the contract's balance in each currency, then the stakes. */
function gaugesFor({ message, candidate, stakes }: Trial, tokens: readonly Address[]): Gauge[] {
  const holders = [message.from, candidate.evidence.contract.address];
  const balances = tokens.flatMap((token) =>
    holders.map((holder): Gauge =>
      token === NATIVE ? { target: holder, data: "0x" } : { target: token, data: balanceOfCall(holder) },
    ),
  );
  return [...balances, ...stakes.map(({ to, data }) => ({ target: to, data }))];
}

function interpret(
  { stakes }: Trial,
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
