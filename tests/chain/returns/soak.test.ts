import { describe, expect, it, onTestFinished } from "vitest";
import { NO_FAULTS } from "../../soak/judge";
import { runSoak } from "../../soak/soak";

describe("the soak", { timeout: 240_000 }, () => {
  it("finds the store agreeing with the chain on 37 returns, 7 of them of several steps", async () => {
    const { counts, faults, left } = await runSoak({ seed: "short", returns: 37, roughBlocks: 1 });
    expect({ faults, left }).toEqual({ faults: NO_FAULTS, left: { timers: 0, listeners: 0 } });
    expect([counts.returns, counts["returns of several steps"]]).toEqual([37, 7]);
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
    const { approvalsLeft, ...ofOneStep } = faults;
    for (const [kind, { length }] of Object.entries(ofOneStep)) expect(length, kind).toBeGreaterThan(0);
    for (const [kind, count] of Object.entries(left)) expect(count, kind).toBeGreaterThan(0);
  });
});
