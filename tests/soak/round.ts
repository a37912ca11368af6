import { setTimeout as pause } from "node:timers/promises";
import { without } from "../support/evm-node";
import { blindToPending, chained, lagging, logsLimitedTo, outages, when } from "../support/proxy-faults";
import { wake } from "../support/wallet-page";
import { dice } from "./dice";
import { FATES, reorganise } from "./fates";
import { agrees, faultsOf, recordsOf, summaryOf } from "./judge";

let wokenAt = 0;

/** Every store hears a wake, so however many shoppers are waiting, they share one. */
function wakeSometimes() {
  if (performance.now() - wokenAt < 400) return;
  wokenAt = performance.now();
  wake();
}

/** Keeps the stores looking until the condition holds. Gives up quietly: the judge will say what is wrong. */
export async function eventually(condition, patience) {
  const end = performance.now() + patience;
  for (let turn = 0; !condition() && performance.now() < end; turn++) {
    if (turn >= 25) wakeSometimes();
    await pause(10);
  }
}

function drawReturn(world, shopper, round, { pick }) {
  const goods = pick(Object.keys(world.sales));
  const line = world.lineOf(goods, shopper, round);
  const fate = pick(FATES.filter(({ suits }) => suits?.(shopper, line) ?? true));
  return { goods, sale: world.sales[goods], line, fate };
}

/** Draws one shopper's return, node and tabs for the round. */
export function newScene({ evm, world, seed, count }, shopper, round, draw = drawReturn) {
  const { pick, chance } = dice(seed, round, shopper.index);
  const { goods, sale, line, fate } = draw(world, shopper, round, { pick, chance });

  const traffic = dice(seed, round, shopper.index, "node");
  const quirks = {
    "a node that fails 1 request in 20": when(
      () => traffic.chance(0.05),
      // Seldom a rate limit, after which the source rightly slows down for seconds.
      () => (traffic.chance(0.05) ? traffic.pick(Object.values(outages)) : outages["an HTML error page"])(),
    ),
    "a balancer with a lagging node": when(() => traffic.chance(0.4), lagging(pick([1, 2, 3]))),
    "a node that does not trace": without("debug_traceTransaction"),
    "a node that limits logs": logsLimitedTo(10),
    "a private relay": !fate.needsLink && blindToPending,
  };
  const drawn = Object.keys(quirks).filter((name) => chance(0.35) && quirks[name]);
  const tabs = chance(0.25) ? 2 : 1;
  for (const name of [goods, `${shopper.kind} account`, fate.name, ...drawn, ...(tabs > 1 ? ["two tabs"] : [])])
    count(name);

  Object.assign(shopper, { line, steps: [], quirk: chained(...drawn.map((name) => quirks[name])) });
  shopper.wallet.prompts.length = shopper.wallet.asked.length = shopper.node.traffic.calls.length = 0;
  const known = new Map(shopper.tabs[0]?.returns().map(({ id, state }) => [id, summaryOf(state)]));
  shopper.reload(tabs);

  const name = `round ${round}, buyer ${shopper.index}: ${[goods, fate.name, ...drawn].join("; ")}`;
  return { evm, world, shopper, sale, fate, known, pick, chance, name };
}

/** Confirms twice in every tab, until the wallet is asked. */
export async function confirm(scene, patience) {
  const { shopper } = scene;
  const { prompts } = shopper.wallet;
  const before = prompts.length;
  const end = performance.now() + patience;
  while (prompts.length === before && performance.now() < end) {
    const plan = await shopper.tabs[0].preview([shopper.line]).catch(() => undefined);
    if (!plan?.calls.length) continue;
    let isRefused = false;
    // A tab whose first simulation meets an outage measures less, and holds the return back for its new warning.
    const press = (tab) =>
      tab.requestReturn(plan, { acknowledged: true }).catch((error) => {
        if (error.code !== "unacknowledged") throw error;
      });
    void Promise.all([...shopper.tabs, ...shopper.tabs].map(press)).then(() => (isRefused = true));
    await eventually(() => (isRefused || prompts.length > before) && !shopper.preparing, patience);
  }
  scene.prompt = prompts[before];
}

async function reachPrompt(scene, patience) {
  const { shopper, fate } = scene;
  await confirm(scene, patience);
  if (!fate.startsAgain) return;
  shopper.reload();
  await eventually(() => recordsOf(scene, shopper.tabs[0])[0]?.state.slow, patience);
  shopper.tabs[0].startAgain(shopper.line.item);
  await confirm(scene, patience);
}

export function disturb({ evm, shopper, chance }, count) {
  if (chance(0.25)) {
    count("reloads");
    shopper.reload();
  }
  const isAway = shopper.wallet.accounts[0] !== shopper.address;
  if (isAway || chance(0.2)) {
    count("account switches");
    shopper.wallet.switchAccount(isAway ? shopper.address : evm.other);
  }
}

/** Mostly the stores get to finish a look at each stage. Sometimes the next thing happens in the middle of it. */
export async function letLook(shoppers, chance) {
  wake();
  await pause(40);
  if (chance(0.3)) return;
  const unfinished = new Set(shoppers);
  // A node that has asked for a slower pace must not hold the others up.
  for (const end = performance.now() + 1_000; unfinished.size && performance.now() < end;) {
    for (const shopper of unfinished) if (!shopper.looking) unfinished.delete(shopper);
    await pause(5);
  }
}

/** Every shopper makes one return, and they all land in one block. Gives each scene with its refunds on the chain. */
export async function playRound(soak, round) {
  const { evm, world, shoppers, count, patience } = soak;
  const { pick, chance } = dice(soak.seed, round);
  const start = (await evm.client.getBlockNumber()) + 1n;
  const look = () => letLook(shoppers, chance);
  soak.phase = "unmined";

  const scenes = shoppers.map((shopper) => newScene(soak, shopper, round));
  await Promise.all(scenes.map((scene) => reachPrompt(scene, patience)));
  const asked = scenes.filter(({ prompt }) => prompt);
  await Promise.all(asked.map((scene) => scene.fate.answer(scene)));
  // A cancellation can be proved only of a transaction that a node has shown.
  const isShown = (scene) => !scene.fate.needsLink || recordsOf(scene, scene.shopper.tabs[0])[0]?.explorerUrl;
  await eventually(() => asked.every(isShown), patience);
  await look();
  for (const scene of scenes) disturb(scene, count);
  for (const scene of asked) await scene.fate.meanwhile?.(scene);
  await look();

  soak.phase = "mined";
  await evm.mine();
  await look();
  for (const scene of scenes) disturb(scene, count);
  if (chance(0.25)) {
    count("reorgs");
    await reorganise(evm, look);
  }
  await evm.mine(pick([3, 3, 30, 70]));
  // These wallets call a bundle a success whatever became of the call inside.
  for (const each of shoppers.flatMap(({ statuses }) => Object.values(statuses || {}))) each.status = 200;

  for (const { wallet, address } of shoppers) wallet.switchAccount(address);
  const refunds = await world.refundsSince(start, round);
  const played = scenes.map((scene) => [
    scene,
    refunds.filter(({ buyer }) => buyer === scene.shopper.address.toLowerCase()),
  ]);
  await look();
  await eventually(() => played.every(([scene, own]) => agrees(scene, own)), patience);
  return played.map(([scene, own]) => ({ scene, refunds: own, found: faultsOf(scene, own) }));
}
