import fc from "fast-check";
import { checkVocabulary, defineCopy } from "refundkit/core";
import { expect, it } from "vitest";
import { coloursOf, PLAIN, PRESETS } from "../../stories/studio/design";
import { contrastsOf, SCHEMES } from "../../stories/studio/palette";

const failingIn = (look) =>
  SCHEMES.flatMap((scheme) => contrastsOf(coloursOf(look, scheme)).filter(({ ratio, least }) => ratio < least));

it("makes a palette with enough contrast from any brand colour", () => {
  const hex = fc.integer({ min: 0, max: 0xffffff }).map((value) => `#${value.toString(16).padStart(6, "0")}`);
  const examples = ["#000000", "#ffffff", "#ffff00", "#777777", "#0000ff"].map((brand) => [brand]);
  fc.assert(
    fc.property(hex, (brand) => void expect(failingIn({ ...PLAIN, brand })).toEqual([])),
    { seed: 1, numRuns: 300, examples },
  );
});

it.each(Object.keys(PRESETS))("has enough contrast in the preset %s", (name) => {
  expect(failingIn(PRESETS[name])).toEqual([]);
});

it.each(["Returned on-chain", "Returned Onchain", "Call the refund function"])(
  "advises against %j, and accepts it",
  (text) => {
    expect(checkVocabulary(text)).toMatchObject([{ advice: true }]);
    expect(defineCopy({ returned: text }).words.returned).toBe(text);
  },
);
