import type { WalletClient } from "viem";
import type { RefundSending } from "../../../state/source.js";
import type { RefundCall, RefundReason } from "../../../state/types.js";
import { ifOffered } from "../rpc/call.js";
import type { Chain, ChainFinder } from "../chain.js";
import type { EvmSourceOptions } from "../options.js";
import type { Payload } from "../dry-run/payload.js";
import { briefly, callsRequest } from "./calls.js";
import { readHead, readNonce } from "./past-blocks.js";
import { lookUp } from "./candidates.js";
import { explorerUrlOf } from "./progress.js";
import { reasonOf } from "./reason.js";
import { submit, UnsignedError } from "./submit.js";
import { isOnChain, switchChain } from "./switch-chain.js";
import { readTicket, type Ticket, writeTicket } from "./ticket.js";
import { classifyWalletError } from "./wallet-errors.js";
import { readAccount } from "./wallet.js";

const LOOK_UP_FOR = 1_000;

/** Notes where the chain and the account stand, so that the call can be found even if the wallet is never heard. */
export async function intend(chainOf: ChainFinder, call: RefundCall): Promise<string> {
  const payload = call.payload as Payload;
  const { client } = chainOf(payload.chainId);
  const [block, nonce, waiting = 0] = await Promise.all([
    readHead(client),
    readNonce(client, payload.account, "latest"),
    ifOffered(readNonce(client, payload.account, "pending")),
  ]);
  return writeTicket({ version: 1, ...payload, start: { block, nonce }, firstNonce: Math.max(nonce, waiting) });
}

export async function send(
  chainOf: ChainFinder,
  call: RefundCall & { ticket: string },
  wallet: WalletClient,
  paymasters?: EvmSourceOptions["paymasters"],
): Promise<RefundSending> {
  const ticket = readTicket(call.ticket);
  const chain = chainOf(ticket.chainId);
  const definition = chain.client.chain!;

  // Until the call is handed over, any failure is certain.
  let obstacle: RefundReason = "no-connection";
  let calls: object | undefined;
  try {
    if (!(await isOnChain(wallet, definition))) {
      obstacle = "wrong-chain";
      await switchChain(wallet, definition);
    }
    obstacle = "no-connection";
    const signsElsewhere = !wallet.account || wallet.account.type === "json-rpc";
    if (signsElsewhere) calls = await callsRequest(wallet, ticket, paymasters?.[chain.id]);
    // Last of all, since either can change while the wallet is being asked the above.
    const [isThere, account] = await Promise.all([isOnChain(wallet, definition), readAccount(wallet, ticket.account)]);
    if (!isThere || account !== ticket.account) return { unsent: isThere ? "wrong-account" : "wrong-chain" };
  } catch (cause) {
    return classifyWalletError(cause) === "declined" ? "declined" : { unsent: obstacle, cause };
  }

  try {
    Object.assign(ticket, await submit(wallet, definition, ticket, calls), { sentAt: Date.now() });
  } catch (cause) {
    return refusalOf(chain, ticket, cause);
  }
  // Now, since the page may close before the first check, and a replaced transaction is soon forgotten.
  await briefly(lookUp(chain.client, ticket), LOOK_UP_FOR);
  return { ticket: writeTicket(ticket), explorerUrl: explorerUrlOf(chain, ticket) };
}

/** Throws the error again unless it proves that nothing went out. */
async function refusalOf(chain: Chain, ticket: Ticket, cause: unknown): Promise<RefundSending> {
  const fault = classifyWalletError(cause);
  if (fault === "declined") return fault;
  if (fault === "reverted") return { unsent: await reasonOf(chain, ticket).catch(() => "unknown" as const), cause };
  if (fault) return { unsent: fault === "unsupported" || fault === "busy" ? "unknown" : fault, cause };
  if (cause instanceof UnsignedError) return { unsent: "no-connection", cause };
  throw cause;
}
