import { describe, expect, it, onTestFinished } from "vitest";
import { NO_FAULTS } from "../../soak/judge";
import { runSoak } from "../../soak/soak";

describe("the soak", { timeout: 240_000 }, () => {
  it("finds the store agreeing with the chain on 40 returns", async () => {
    const { counts, faults, left } = await runSoak({ seed: "short", returns: 40 });
    expect({ faults, left }).toEqual({ faults: NO_FAULTS, left: { timers: 0, listeners: 0 } });
    expect(counts.returns).toBe(40);
    expect(counts["refunds on the chain"]).toBeGreaterThan(10);
  });

  it("catches a source that lies, asks twice and leaks", async () => {
    const leaked = [];
    onTestFinished(() => leaked.forEach(clearInterval));
    const lies = { submitted: { step: "completed", height: 0 }, completed: { step: "rejected", reason: "dropped" } };
    const tamper = (source) => ({
      ...source,
      check: (...asked) => source.check(...asked).then((progress) => ({ ...progress, ...lies[progress.step] })),
      send: (...asked) => Promise.race([source.send(...asked), source.send(...asked)]),
      watchAccount(...asked) {
        source.watchAccount(...asked);
        leaked.push(setInterval(() => {}, 60_000));
        return () => {};
      },
    });
    const { faults, left } = await runSoak({ seed: "short", returns: 10, tamper, patience: 3_000 });
    for (const [kind, { length }] of Object.entries(faults)) expect(length, kind).toBeGreaterThan(0);
    for (const [kind, count] of Object.entries(left)) expect(count, kind).toBeGreaterThan(0);
  });
});
