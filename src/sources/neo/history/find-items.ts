import { RefundError } from "../../../state/error.js";
import type { RefundCollection, RefundFoundItems, RefundSample } from "../../../state/history.js";
import { itemOf } from "../../history.js";
import { callViews, readViews, unreadable } from "../call-views.js";
import type { Chain } from "../chain.js";
import { readManifests } from "../contracts.js";
import { asBytes, asHash, asInteger, asList, type StackItem } from "../encoding.js";
import { type Hash, parseItem } from "../identifiers.js";
import { balanceOf, pushBytes, pushHash, pushInteger, type Script, view } from "../script.js";
import { listTransfers } from "./transfers.js";

// Each step of an iterator costs about 0.013 GAS, and nodes allow a script 10 or more.
const MOST_LISTED = 500;

/** NEP-11 lists an account's tokens itself. More than one script can take come from the node's own index. */
export async function findItems(
  chain: Chain,
  collections: readonly RefundCollection[],
  account: Hash,
): Promise<RefundFoundItems> {
  const hashes = collections.map((collection) => parseItem(collection).contract);
  const contracts = await readManifests(chain, hashes);
  const isNft = (hash: Hash): boolean => !!(contracts.get(hash) as { isNft?: boolean }).isNft;
  const { answers } = await callViews(
    chain,
    hashes.map((contract) => ({
      contract,
      calls:
        contracts.get(contract) instanceof RefundError
          ? []
          : [
              balanceOf(contract, account),
              ...(isNft(contract) ? [firstValuesOf(view(contract, "tokensOf", pushHash(account)), MOST_LISTED)] : []),
            ],
    })),
  );

  const found: Required<RefundFoundItems> = { items: [], complete: true, errors: [] };
  for (const [place, collection] of collections.entries()) {
    const hash = hashes[place]!;
    const answer = answers[place]!;
    const balance = Array.isArray(answer) ? asInteger(answer[0]) : undefined;
    if (balance === undefined) {
      const error = [contracts.get(hash), answer].find((each) => each instanceof RefundError);
      found.errors.push({ collection, error: error ?? unreadable(hash, "gives no usable answer to balanceOf") });
      found.complete = false;
    } else if (!isNft(hash)) {
      if (balance) found.items.push(itemOf(collection));
    } else {
      const ids = idsIn((answer as StackItem[])[1]);
      if (ids.length < balance) ids.push(...(await findReceived(chain, hash, account, ids)));
      found.items.push(...ids.map((id) => itemOf(collection, `0x${id}`)));
      found.complete &&= ids.length === Number(balance);
    }
  }
  return found;
}

/** The other tokens that the account has ever received and still holds. None, on a node with no index of transfers. */
async function findReceived(chain: Chain, contract: Hash, account: Hash, known: string[]): Promise<string[]> {
  const { received = [] } = (await listTransfers(chain, "nep11", account).catch(() => undefined)) ?? {};
  const others = new Set(received.flatMap(({ assethash, tokenid }) => (assethash === contract && tokenid) || []));
  for (const id of known) others.delete(id);
  const groups = [...others].map((id) => ({ contract, calls: [view(contract, "ownerOf", pushBytes(id))] }));
  const { answers } = await callViews(chain, groups);
  return [...others].filter((_, place) => Array.isArray(answers[place]) && asHash(answers[place][0]) === account);
}

/** Only a NEP-11 token with the optional `tokens` method can name one. */
export async function findSample(chain: Chain, collection: RefundCollection): Promise<RefundSample> {
  const { contract } = parseItem(collection);
  const [, supply, list] = await readViews(
    chain,
    view(contract, "totalSupply"),
    firstValuesOf(view(contract, "tokens"), 1),
  );
  const [id] = idsIn(list);
  const holder = id === undefined ? undefined : await readOwner(chain, contract, id);
  return holder
    ? { item: itemOf(collection, `0x${id}`), holder, complete: true }
    : { complete: asInteger(supply) === 0n };
}

export async function readOwner(chain: Chain, contract: Hash, id: string): Promise<Hash | undefined> {
  return asHash((await readViews(chain, view(contract, "ownerOf", pushBytes(id))))[1]);
}

function idsIn(list: StackItem): string[] {
  return [...new Set(asList(list)?.flatMap((id) => asBytes(id) ?? []))];
}

/** Turns the iterator that a script leaves into an array of its first values. */
function firstValuesOf(iterator: Script, most: number): Script {
  const [NEWARRAY0, OVER, DUP, PUSH2, PICK, APPEND, SIZE, LT, NIP] = "c2 4b 4a 12 4d cf ca b5 46".split(" ");
  const [JMPIF, JMPIFNOT, NEXT, VALUE] = ["24", "26", "419c08ed9c", "41f354bf1d"];
  const offset = (bytes: number): string => (bytes & 0xff).toString(16).padStart(2, "0");
  const append = `${DUP}${PUSH2}${PICK}${VALUE}${APPEND}${DUP}${SIZE}${pushInteger(most)}${LT}`;
  const loop = `${OVER}${NEXT}${JMPIFNOT}${offset(append.length / 2 + 4)}${append}`;
  return `${iterator}${NEWARRAY0}${loop}${JMPIF}${offset(-loop.length / 2)}${NIP}`;
}
