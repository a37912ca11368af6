import { RefundError } from "../core.js";
import { HELP, parseArguments, UsageError } from "./arguments.js";
import { EXIT_CODES, jsonOf, textOf, verdictOf } from "./report.js";

export interface Streams {
  out(text: string): void;
  error(text: string): void;
}

const PROGRESS_EVERY = 2_000;

/** Runs the command, and gives its exit code. */
export async function run(args: string[], streams: Streams): Promise<number> {
  const isJson = args.includes("--json");
  const printJson = (value: object): void => {
    const text = JSON.stringify(value, (_, field: unknown) => (typeof field === "bigint" ? `${field}` : field), 2);
    streams.out(`${text}\n`);
  };
  let progress = "Reading the contract";
  const timer = setInterval(() => streams.error(`${progress}…\n`), PROGRESS_EVERY);

  try {
    const parsed = parseArguments(args);
    if (parsed === "help") return (streams.out(HELP), 0);
    // Imported here, so that help and mistakes need not wait for viem to load.
    const { check } = await import("./check.js");
    const result = await check(parsed, (text) => (progress = text));
    const verdict = verdictOf(result, parsed);
    if (isJson) printJson(jsonOf(result, verdict));
    else streams.out(textOf(result, verdict));
    return EXIT_CODES[verdict.result];
  } catch (error) {
    const summary = messageOf(error);
    if (isJson) printJson({ result: "unknown", summary });
    else streams.error(`${summary}\n`);
    return EXIT_CODES.unknown;
  } finally {
    clearInterval(timer);
  }
}

/** Only our own words are printed: viem's, and a node's, can hold the URL. */
function messageOf(error: unknown): string {
  if (error instanceof UsageError) return `${error.message} See refundkit --help.`;
  if (error instanceof RefundError && error.code !== "unreachable") return error.message;
  const causes = [error as { code?: unknown; status?: unknown; cause?: unknown } | undefined];
  while (causes.length < 8 && causes.at(-1)?.cause) causes.push(causes.at(-1)!.cause as (typeof causes)[number]);
  const status = causes.map((cause) => cause?.status).find((value) => typeof value === "number");
  const code = causes.map((cause) => cause?.code).findLast((value) => /^(-?\d+|E[A-Z_]+)$/.test(`${value}`));
  const detail = status ? ` (HTTP ${status})` : code ? ` (${code})` : "";
  return `The node gave no usable answer${detail}. Check --rpc and the node's limits.`;
}
