import { sourceChecks } from "refundkit/conformance";
import { describe, it } from "vitest";

export type { Purchase } from "refundkit/conformance";

export function describeSource(name: string, ...given: Parameters<typeof sourceChecks>) {
  describe(`${name} conforms`, () => {
    for (const check of sourceChecks(...given)) it(check.name, check.run);
  });
}
