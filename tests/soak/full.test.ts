import { expect, test } from "vitest";
import { NO_FAULTS } from "./judge";
import { runSoak } from "./soak";

const seed = process.env.SOAK_SEED ?? "1";
const returns = Number(process.env.SOAK_RETURNS ?? 1_000);

test(
  `the store agrees with the chain on ${returns} returns, seed ${seed}`,
  { timeout: 60_000 + returns * 5_000 },
  async () => {
    const { counts, faults, left } = await runSoak({ seed, returns });
    const found = Object.entries(faults).map(([kind, { length }]) => [kind, length]);
    console.table({ ...counts, ...Object.fromEntries(found), ...left });
    expect({ faults, left }).toEqual({ faults: NO_FAULTS, left: { timers: 0, listeners: 0 } });
  },
);
