import { describeRefund } from "refundkit/core";
import { PRICE } from "../support/evm-shop";
import { dice } from "./dice";
import { FATES, reorganise } from "./fates";
import { hasMovedOlder, recordsOf } from "./judge";
import { confirm, disturb, eventually, letLook, newScene } from "./round";
import { CLAIM_DELAY } from "./world";

const MOST_BLOCKS = 9;
const PROMPT_FATES = FATES.filter(({ anyStep }) => anyStep);
// A step that never reached the wallet is rightly refused.
const UNSENT = ["no-connection", "wrong-account"];

function drawReturn(world, shopper, round, { pick, chance }) {
  const goods = pick(Object.keys(world.stepSales));
  const sale = world.stepSales[goods];
  const givesUp = goods.startsWith("approve") && chance(0.25);
  const fate = {
    name: givesUp ? "stops after the approval" : "sees every step through",
    givesUp,
    needsLink: chance(0.5),
  };
  return { goods, sale, line: world.stepLineOf(sale, shopper, round), fate };
}

/** Of the newest return. Once the buyer is taking the approval back, tries that failed before it no longer count. */
const stateOf = (scene, tab = scene.shopper.tabs[0]) =>
  recordsOf(scene, tab).find(({ state }) => !scene.isTakingBack || state.status !== "rejected" || state.approvalStands)
    ?.state;
const openPrompt = ({ shopper }) => shopper.wallet.prompts.find(({ fate }) => !fate);
const isHome = ({ shopper }) => shopper.tabs.every((tab) => tab.account() === shopper.address.toLowerCase());

function isOver(scene) {
  const isOverIn = (tab) => {
    const state = stateOf(scene, tab);
    if (!state) return scene.isTakingBack;
    return state.step === "completed" && !state.approvalStands && !state.action;
  };
  return isHome(scene) && !openPrompt(scene) && scene.shopper.tabs.every(isOverIn);
}

/** Does what the strip offers, twice in every tab, until the wallet is asked or there is nothing to do but wait. */
async function goOn(scene, patience) {
  const { shopper, fate } = scene;
  const { item } = shopper.line;
  const end = performance.now() + patience;
  const isDone = () => openPrompt(scene) || isOver(scene) || (stateOf(scene)?.step === "waiting" && !scene.isDue);
  const offers = () => (stateOf(scene) ? describeRefund(stateOf(scene)).strip.actions.map(({ kind }) => kind) : []);
  const nextMethod = () => {
    const state = stateOf(scene);
    if (fate.givesUp && state?.approvalStands) return "revokeApproval";
    if (!state && scene.isTakingBack) return undefined;
    if (!state || state.status === "rejected") return "requestReturn";
    return offers().find((kind) => kind !== "dismiss" && kind !== "startAgain");
  };

  while (!isDone() && performance.now() < end) {
    await eventually(() => isDone() || (isHome(scene) && nextMethod()), patience);
    const method = nextMethod();
    if (isDone() || !method) break;
    scene.isTakingBack ||= method === "revokeApproval";
    if (method === "requestReturn") await confirm(scene, patience);
    else {
      let hasEnded = false;
      const presses = [...shopper.tabs, ...shopper.tabs].map((tab) => tab[method](item));
      void Promise.allSettled(presses).then(() => (hasEnded = true));
      await eventually(() => hasEnded || openPrompt(scene), patience);
    }
  }
}

function drawFate(scene, isRough) {
  const { fate, shopper, pick } = scene;
  const [lands, isDeclined] = PROMPT_FATES;
  const hasApproved = shopper.wallet.prompts.some((prompt) => prompt.fate && !prompt.fate.unpaid);
  if (fate.givesUp && hasApproved && !scene.isTakingBack) return isDeclined;
  return isRough ? pick(PROMPT_FATES.filter(({ needsLink }) => !needsLink || fate.needsLink)) : lands;
}

/** Each plain account makes one return of several transactions, one to a block, with faults at and between them. */
export async function playSteps(soak, round) {
  const { evm, world, count, patience } = soak;
  const { chance } = dice(soak.seed, round);
  const shoppers = soak.shoppers.filter(({ kind }) => kind === "plain");
  const look = () => letLook(shoppers, chance);
  const start = (await evm.client.getBlockNumber()) + 1n;
  const scenes = shoppers.map((shopper) => newScene(soak, shopper, round, drawReturn));

  for (let block = 0; block < MOST_BLOCKS && !scenes.every(isOver); block++) {
    // At first anything may go wrong. After that every prompt is approved, so that each return can end.
    const isRough = block < soak.roughBlocks;
    await Promise.all(scenes.map((scene) => goOn(scene, patience)));
    const turns = scenes.flatMap((scene) => (openPrompt(scene) ? { ...scene, prompt: openPrompt(scene), scene } : []));
    for (const { prompt, scene } of turns) {
      prompt.fate = drawFate(scene, isRough);
      count(`a step that ${prompt.fate.name}`);
    }
    await Promise.all(turns.map((turn) => turn.prompt.fate.answer(turn)));
    const isShown = ({ prompt, scene }) => !prompt.fate.needsLink || stateOf(scene)?.explorerUrl?.endsWith(prompt.hash);
    await eventually(() => turns.every(isShown), patience);
    for (const turn of turns) await turn.prompt.fate.meanwhile?.(turn);
    for (const scene of isRough ? scenes : []) disturb(scene, count);

    soak.height = (await evm.client.getBlockNumber()) + 1n;
    for (const { prompt } of turns) prompt.height = soak.height;
    await evm.mine();
    await look();
    for (const scene of isRough ? scenes : []) disturb(scene, count);
    if (isRough && chance(0.25)) {
      count("reorgs");
      await reorganise(evm, look);
    }
    // A claim comes due only once a block has passed in which the buyer had to wait.
    for (const scene of scenes) scene.isDue = stateOf(scene)?.step === "waiting";
    if (scenes.some(({ isDue }) => isDue)) await evm.test.increaseTime({ seconds: CLAIM_DELAY });
    await evm.mine(3);
    for (const { wallet, address } of shoppers) wallet.switchAccount(address);
    await look();
  }

  await eventually(() => scenes.every(isOver), patience);
  const all = await world.refundsSince(start, round);
  return Promise.all(
    scenes.map(async (scene) => {
      const refunds = all.filter(({ buyer }) => buyer === scene.shopper.address.toLowerCase());
      return { scene, refunds, found: faultsOf(scene, refunds, await world.isApproved(scene.sale, scene.shopper)) };
    }),
  );
}

function faultsOf(scene, refunds, isApproved) {
  const { shopper, known } = scene;
  const { prompts } = shopper.wallet;
  const [refund] = refunds;
  // Its first block: a reorg may have moved it to a later one.
  const paidAt = refund && prompts.find(({ hash }) => hash === refund.hash)?.height;
  const steps = shopper.steps.filter(({ id }) => !known.has(id));
  const completed = recordsOf(scene, shopper.tabs[0]).filter(({ state }) => state.step === "completed");
  const announced = shopper.announced.filter((id) => !known.has(id));
  const landed = prompts.filter(({ fate }) => !fate?.unpaid).map(({ to, data }) => to + data);
  const failures = prompts.map(({ fate }) => fate?.unpaid);

  return {
    falseSuccesses:
      steps.some(({ step, height }) => step === "completed" && !(height >= paidAt)) ||
      completed.some(({ paid, transaction }) => (paid && paid.value !== PRICE) || transaction !== refund?.hash),
    falseFailures: steps.some(({ reason }) => reason && ![...UNSENT, ...failures].includes(reason)),
    duplicates:
      new Set(landed).size < landed.length || [refunds, completed, announced].some(({ length }) => length > 1),
    unsettled: !isOver(scene) || announced.length !== refunds.length || hasMovedOlder(scene),
    approvalsLeft: isApproved,
  };
}
