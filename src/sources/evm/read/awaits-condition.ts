import { type Hex, toHex } from "viem";
import { LOCKS, TOKEN_VIEWS } from "../dialects/token-views.js";
import { BLANK_ID, type ViewCall } from "../lens/view-call.js";
import { accessListOf, call, ifOffered } from "../rpc/call.js";
import { type Message, request } from "../rpc/request.js";
import { NOBODY } from "../rpc/values.js";
import { YEAR } from "../time/timeline.js";
import type { ItemResults } from "./item-results.js";
import { encodeView, targetOf } from "./refund-call.js";
import type { Simulation } from "./scanner.js";

// A variable's slot is a small number, and a mapping's is a hash.
const MOST_VARIABLES = 2n ** 32n;

/**
 * Tells a crowdfund's 0 before its milestone from that of a token sold with no refund, by what the view reads.
 * The first depends on the time or on a variable of the whole sale. The second is a blank in the token's own record.
 */
export async function awaitsCondition(simulation: Simulation, token: ItemResults, view: ViewCall): Promise<boolean> {
  const { chain, block, time } = simulation;
  const { contract, account } = token;
  const key = `condition ${contract.address} ${contract.results.fingerprint} ${token.id ?? account}`;
  const known = chain.memory.get<boolean>(key);
  if (known !== undefined) return known;

  const to = targetOf(contract);
  const messageFor = (asked: ViewCall, isBlank?: boolean): Message => ({
    to,
    data: isBlank ? encodeView(asked, BLANK_ID, NOBODY) : encodeView(asked, token.id, account ?? NOBODY),
  });
  const slotsOf = async (asked: ViewCall, isBlank?: boolean): Promise<Hex[]> => {
    const list = await accessListOf(chain.client, messageFor(asked, isBlank), block);
    return list?.touched.find(({ address }) => address === to)?.storageKeys ?? [];
  };
  const locks = LOCKS.filter((lock) => contract.results.present.has(lock));
  const [own, blank, unrelated, later] = await Promise.all([
    slotsOf(view),
    slotsOf(view, true),
    // Neither who has the token nor a lock is such a condition.
    Promise.all([TOKEN_VIEWS[contract.kind][0]!, ...locks].map((each) => slotsOf(each))),
    ifOffered(call(chain.client, messageFor(view), block, {}, { time: toHex(time + YEAR) })),
  ]);

  const read = own.filter((slot) => !unrelated.flat().includes(slot));
  const ofToken = read.filter((slot) => BigInt(slot) >= MOST_VARIABLES && !blank.includes(slot));
  const hasRecord = async (): Promise<boolean> =>
    BigInt(await request<Hex>(chain.client, "eth_getStorageAt", to, ofToken[0], block)) > 0n;
  const changesWithTime = !!later?.ok && view.words === 1 && /[1-9a-f]/.test(later.data);
  const awaits = changesWithTime || (read.length > ofToken.length && (!ofToken.length || (await hasRecord())));
  chain.memory.set(key, awaits);
  return awaits;
}
