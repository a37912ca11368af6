import { parseArgs } from "node:util";

export const HELP = `Checks what a buyer of a contract's token would be shown, and what a return would pay.
It only reads and simulates: it sends nothing and takes no key.

Usage
  refundkit check <contract> --rpc <url> [options]

Options
  --rpc <url>            An http(s) node of the contract's EVM chain. It is never printed.
  --token <id>           The token to try. Default: one that was sold lately.
  --account <address>    Whose return to try. Default: the token's holder.
  --from-block <number>  Search no further back than this block.
  --json                 Print the result as JSON.
  -h, --help             Print this.

Settings, as in evmSource({ contracts })
  --dialect <name>  --deadline-unit <unit>  --payment-token <address>  --escrow <address>  --refund-contract <address>

Exit code
  0  All that was tried reads true and pays.
  1  It does not.
  2  It could not be told.
`;

export interface CheckArguments {
  contract: string;
  rpc: string;
  token?: string;
  account?: string;
  fromBlock?: number;
  settings: Record<string, string>;
}

/** A mistake on the command line. Its message repeats no value, since one in the wrong place may be a secret. */
export class UsageError extends Error {}

const SETTINGS = {
  dialect: "dialect",
  "deadline-unit": "deadlineUnit",
  "payment-token": "paymentToken",
  escrow: "escrow",
  "refund-contract": "refundContract",
};
const TEXT_OPTIONS = ["rpc", "token", "account", "from-block", ...Object.keys(SETTINGS)];
const ADDRESS = /^0x[\da-f]{40}$/i;

export function parseArguments(args: string[]): CheckArguments | "help" {
  const { values, positionals, tokens } = parseArgs({
    args,
    options: {
      ...Object.fromEntries(TEXT_OPTIONS.map((name) => [name, { type: "string" } as const])),
      json: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
    strict: false,
    tokens: true,
  });
  if (values.help || positionals[0] === "help") return "help";
  for (const token of tokens) {
    if (token.kind !== "option" || token.name === "json") continue;
    ensure(TEXT_OPTIONS.includes(token.name), `There is no option ${/^[\w-]{1,24}/.exec(token.rawName)?.[0]}.`);
    ensure(token.value && !token.value.startsWith("--"), `--${token.name} needs a value.`);
  }

  const text = (name: string): string | undefined => (values as Record<string, string | undefined>)[name]?.trim();
  const [command, contract = "", ...extra] = positionals.map((positional) => positional.trim());
  const [rpc = "", token, account, fromBlock] = ["rpc", "token", "account", "from-block"].map(text);
  ensure(command === "check", "The only command is `check`.");
  ensure(ADDRESS.test(contract), "Name the contract after `check`, as 0x and 40 hex digits.");
  ensure(!extra.length, "Name one contract. Everything else goes after an option, such as --rpc.");
  ensure(rpc, "Name a node with --rpc <url>. There is no default.");
  ensure(/^https?:\/\//i.test(rpc) && URL.canParse(rpc), "--rpc must be a URL that starts with http:// or https://.");
  ensure(!token || /^#?(\d+|0x[\da-f]+)$/i.test(token), "--token must be a whole number, such as 42 or 0x2a.");
  ensure(!fromBlock || /^\d+$/.test(fromBlock), "--from-block must be a block number.");
  for (const name of ["account", "payment-token", "escrow", "refund-contract"]) {
    ensure(!text(name) || ADDRESS.test(text(name)!), `--${name} must be an address: 0x and 40 hex digits.`);
  }
  for (const name of ["dialect", "deadline-unit"]) {
    ensure(/^[\w-]{0,24}$/.test(text(name) ?? ""), `--${name} must be a name, as in evmSource({ contracts }).`);
  }

  const settings = Object.entries(SETTINGS).flatMap(([option, setting]) =>
    text(option) ? [[setting, text(option)]] : [],
  );
  return {
    contract,
    rpc,
    token: token?.replace("#", ""),
    account,
    fromBlock: fromBlock ? Number(fromBlock) : undefined,
    settings: Object.fromEntries(settings) as Record<string, string>,
  };
}

function ensure(condition: unknown, message: string): void {
  if (!condition) throw new UsageError(message);
}
