import { setTimeout as pause } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { startChain } from "../support/evm";
import { movableDate, stubPage } from "../support/wallet-page";
import { NO_FAULTS, recordsOf } from "./judge";
import { eventually, playRound } from "./round";
import { shopperOf } from "./shopper";
import { playSteps } from "./steps";
import { BUYERS, buildWorld, hasSteps } from "./world";

const countTimers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;

/** Makes at least `returns` returns, up to ten at a time, and holds each against the chain. `tamper` can break the source. */
export async function runSoak({ seed, returns, tamper = (source) => source, patience = 60_000, roughBlocks = 3 }) {
  const rounds = Math.ceil(returns / (BUYERS - 1));
  const evm = await startChain({ args: ["--accounts", "30", "--prune-history", "400"] });
  onTestFinished(evm.stop);
  const world = await buildWorld(evm, rounds);
  await evm.mine(5);
  await evm.test.setAutomine(false);

  const page = stubPage();
  const skip = movableDate();
  const counts = {};
  const count = (name, more = 1) => void (counts[name] = (counts[name] ?? 0) + more);
  const soak = { evm, world, seed, count, patience, roughBlocks, phase: "unmined", height: 0n, shoppers: [] };
  const options = { tamper, contracts: world.contracts, moment: () => ({ phase: soak.phase, height: soak.height }) };
  for (const buyer of world.buyers) soak.shoppers.push(await shopperOf(evm, buyer, options));
  const timersBefore = countTimers();

  const faults = structuredClone(NO_FAULTS);
  for (let round = 0; (counts.returns ?? 0) < returns; round++) {
    for (const { scene, refunds, found } of await (hasSteps(round) ? playSteps : playRound)(soak, round)) {
      const [record] = recordsOf(scene, scene.shopper.tabs[0]);
      const told = scene.shopper.steps.map(({ step, reason }) => reason ?? step);
      for (const [kind, isFound] of Object.entries(found)) {
        if (isFound) faults[kind].push(`${scene.name} (${told})`);
      }
      count("returns");
      count("returns of several steps", Number(hasSteps(round)));
      count("refunds on the chain", refunds.length);
      count("refunds shown with their amount", Number(!!record?.paid));
    }
    // So that a prompt given up on is in time forgotten, as it would be between a buyer's visits.
    skip(4 * 86_400_000);
  }

  for (const shopper of soak.shoppers) shopper.reload(0);
  // A node that limits its rate may still have a queue of the closed tabs' reads.
  for (const shopper of soak.shoppers) shopper.quirk = undefined;
  await eventually(() => soak.shoppers.every(({ looking, preparing }) => !looking && !preparing), patience);
  // Requests that were under way have their own timeouts, which end with them.
  for (let turn = 0; turn < 100 && (countTimers() > timersBefore || turn < 10); turn++) await pause(50);
  const heard = soak.shoppers.reduce((sum, { wallet }) => sum + wallet.provider.listenerCount("accountsChanged"), 0);
  return {
    counts,
    faults,
    left: { timers: Math.max(0, countTimers() - timersBefore), listeners: page.listeners() + heard },
  };
}
