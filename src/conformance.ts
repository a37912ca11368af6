import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { RefundError } from "./state/error.js";
import type { RefundSource } from "./state/source.js";
import type { RefundItem, RefundState } from "./state/types.js";
import { createRefundStore } from "./store/create-store.js";
import type { RefundReturn, RefundStorage, RefundStore, RefundStoreOptions } from "./store/types.js";

/** A fresh purchase with an open window, on a chain that the checks can move. Its return is one transaction. */
export interface Purchase<Wallet = unknown> {
  source: RefundSource<Wallet>;
  item: RefundItem;
  /** The same item, spelled other ways. */
  spellings: RefundItem[];
  buyer: { account: string; wallet: Wallet };
  stranger: { account: string; wallet: Wallet };
  /** What a full return pays. */
  price: bigint;
  /** Divisible items only: how much was bought, an even number of base units. */
  quantity?: bigint;
  /** All that the buyer has been refunded since the purchase, as the chain has it, fees aside. */
  refunded(): Promise<bigint>;
  passDeadline(): Promise<void>;
}

export interface SourceCheck {
  name: string;
  /** Rejects with an `AssertionError` if the source fails it. */
  run(): Promise<void>;
}

/** Opens a store on the purchase's source. It is destroyed when the check ends. */
type Open = (options?: Partial<RefundStoreOptions>) => RefundStore;
type Check = (purchase: Purchase, open: Open) => Promise<void>;

const LONGEST_WAIT = 20_000;

/**
 * What every source must do, seen through the store that the components use. Each check makes a purchase of its own.
 *
 * @example
 * for (const { name, run } of sourceChecks(buy)) test(name, run);
 */
export function sourceChecks<Wallet>(
  buy: () => Promise<Purchase<Wallet>>,
  { divisible = false }: { divisible?: boolean } = {},
): SourceCheck[] {
  return Object.entries({ ...CHECKS, ...(divisible && DIVISIBLE_CHECKS) }).map(([name, check]) => ({
    name,
    async run() {
      const purchase: Purchase = await buy();
      const stores: RefundStore[] = [];
      const { source, buyer } = purchase;
      try {
        await check(purchase, (options) => {
          // Spread, as a host that replaces one member would.
          stores.push(createRefundStore({ source: { ...source }, wallet: buyer.wallet, storage: null, ...options }));
          return stores.at(-1)!;
        });
      } finally {
        for (const store of stores) store.destroy();
      }
    },
  }));
}

const CHECKS: Record<string, Check> = {
  async "knows an item in any spelling, and refuses a bad one alone"({ source, item, spellings }, open) {
    for (const spelling of spellings) assert.equal(source.key(spelling), source.key(item));
    const bad = [{ contract: " " }, { tokenId: -1 }, { tokenId: 1.5 }].map((change) => ({ ...item, ...change }));
    const [good, ...failed] = await open().load([item, ...bad]);
    assert.equal(good?.status, "open");
    for (const result of failed) {
      assert.ok(result.error instanceof RefundError, "A bad item must fail with a RefundError.");
      assertHas(result, { status: "unavailable", error: { code: "invalid-item" } });
    }
  },

  async "shows the holder an open window, its quote, and no button before a dry run"(purchase, open) {
    const { state, now } = (await open().load([purchase.item]))[0]!;
    assertHas(state, { status: "open", isHolder: true, eligibility: "checking" });
    assert.ok(state!.window.deadline!.at > now!, "The deadline must lie ahead.");
    assert.equal(state!.returnable?.value, purchase.quantity);
    if (state!.quote) assert.equal(state!.quote.value, purchase.price);
  },

  async "gives the holder a button by dry run, and moves nothing"({ source, item, buyer, price, refunded }, open) {
    const watcher = open().watch(item);
    watcher.subscribe(() => {});
    watcher.check();
    await eventually(() => assertHas(watcher.getSnapshot().state, { eligibility: "eligible" }));
    const trials = await source.dryRun?.([{ item }, { item }], { account: source.accountKey(buyer.account) });
    // Twice the same: each offer starts from the same state.
    const paid = { holder: { payout: { value: price } } };
    if (trials) assertHas(trials, [paid, paid]);
    assert.equal(await refunded(), 0n);
  },

  async "tells nobody else that the item is theirs, or a final sale"(purchase, open) {
    const item = { ...purchase.item, terms: { days: 14 } };
    assertHas(await stateOf(open({ wallet: null }), item), { status: "open", eligibility: "not-connected" });
    const store = open({ wallet: purchase.stranger.wallet });
    assertHas(await stateOf(store, item), { status: "open", eligibility: "not-holder" });
    assertHas(await store.preview([{ item }]), { calls: [], refused: [{ reason: "not-owner" }] });
  },

  async "measures the payout without moving anything, then pays exactly that, once"({ item, price, refunded }, open) {
    const returned: RefundReturn[] = [];
    const store = open({ onReturned: (completed) => returned.push(completed) });
    const plan = await store.preview([{ item }]);
    assertHas(plan, { calls: [{ payout: { value: price } }], refused: [], warnings: [] });
    assert.equal(await refunded(), 0n);

    const completed = [{ status: "pending", step: "completed", paid: plan.calls[0]!.payout }];
    assertHas(await Promise.all([store.requestReturn(plan), store.requestReturn(plan)]), [completed, completed]);
    assert.equal(await refunded(), price);
    await eventually(() => assertHas(returned, [{ id: store.returns()[0]?.id }]));
    assertHas(await store.preview([{ item }]), { calls: [] });
    assertHas(await stateOf(store, item), { step: "completed" });
    store.dismiss(item);
    assertHas(await stateOf(store, item), { status: "non-refundable", reason: "already-used" });
  },

  async "closes the window with the chain, and sends nothing for a plan made before"(purchase, open) {
    const store = open();
    const plan = await store.preview([{ item: purchase.item }]);
    await purchase.passDeadline();
    assertHas(await stateOf(store, purchase.item), { status: "expired", window: { status: "closed" } });
    assertHas(await store.requestReturn(plan), [{ status: "rejected", reason: "expired", canRetry: false }]);
    assert.deepEqual([store.returns(), await purchase.refunded()], [[], 0n]);
  },

  async "sends nothing from a wallet that has another account"({ item, buyer, stranger, refunded }, open) {
    const store = open({ wallet: stranger.wallet, account: buyer.account });
    const endings = await store.requestReturn(await store.preview([{ item }]));
    assertHas(endings, [{ status: "rejected", reason: "wrong-account" }]);
    assert.equal(await refunded(), 0n);
  },

  "finishes a return when the page reloads after the wallet answers": (...given) => reload(...given, true),
  "finishes a return when the page reloads before the wallet answers": (...given) => reload(...given, false),
};

const DIVISIBLE_CHECKS: Record<string, Check> = {
  async "returns half, and leaves the rest open"({ item, price, quantity, refunded }, open) {
    assert.ok(quantity, "A divisible purchase must give its `quantity`.");
    const store = open();
    assertHas(await store.preview([{ item, quantity: quantity + 1n }]), { refused: [{ reason: "too-many" }] });
    const plan = await store.preview([{ item, quantity: quantity / 2n }]);
    const endings = await store.requestReturn(plan);
    const paid = { value: price / 2n };
    assertHas(endings, [{ step: "completed", paid }]);
    assert.deepEqual(await store.requestReturn(plan), endings);
    assert.equal(await refunded(), paid.value);
    const rest = { status: "open", returnable: { value: quantity / 2n }, lastReturn: { paid } };
    assertHas(store.watch(item).getSnapshot().state, rest);
  },
};

async function reload({ source, item, price, refunded }: Purchase, open: Open, isAnswered: boolean): Promise<void> {
  const values = new Map<string, string>();
  const storage: RefundStorage = {
    get length() {
      return values.size;
    },
    key: (index) => [...values.keys()][index] ?? null,
    getItem: (key) => values.get(key) ?? null,
    setItem: (key, value) => void values.set(key, value),
    removeItem: (key) => void values.delete(key),
  };
  const send: RefundSource["send"] = async (call, wallet) => {
    const answer = await source.send(call, wallet);
    first.destroy();
    return isAnswered ? answer : new Promise(() => {});
  };
  const first = open({ storage, source: { ...source, send } });
  await first.requestReturn(await first.preview([{ item }]));

  const second = open({ storage });
  await eventually(() => assertHas(second.returns(), [{ state: { step: "completed" } }]));
  assert.equal(await refunded(), price);
}

async function stateOf(store: RefundStore, item: RefundItem): Promise<RefundState | undefined> {
  return (await store.load([item]))[0]?.state;
}

/** Compares only the fields that `expected` names. Arrays must be of one length. */
function assertHas(actual: unknown, expected: object): void {
  const pick = (from: unknown, shape: unknown): unknown => {
    if (!(from instanceof Object && shape instanceof Object)) return from;
    const field = (of: object, name: PropertyKey): unknown => Reflect.get(of, name);
    if (Array.isArray(from)) return from.map((each, index) => pick(each, field(shape, index)));
    return Object.fromEntries(Object.keys(shape).map((name) => [name, pick(field(from, name), field(shape, name))]));
  };
  assert.deepEqual(pick(actual, expected), expected);
}

async function eventually(assertion: () => void): Promise<void> {
  for (const end = performance.now() + LONGEST_WAIT; ; await pause(20)) {
    try {
      return assertion();
    } catch (error) {
      if (performance.now() > end) throw error;
    }
  }
}
