import fc from "fast-check";
import ICAL from "ical.js";
import type { RefundState } from "refundkit/core";
import { expect, it } from "vitest";
import { createReminder } from "../../src/copy/reminder";
import { DAY, HOUR } from "../support/demo";

const now = Date.UTC(2030, 0, 1);
const item = { chainId: 1, contract: "0xAB", tokenId: 4n, name: "Dune #4" };
const closingIn = (left: number, estimated = false): RefundState => ({
  status: "open",
  eligibility: "eligible",
  isHolder: true,
  window: { status: "open", deadline: { at: now + left, estimated } },
});

function eventsOf(file: string) {
  return new ICAL.Component(ICAL.parse(file)).getAllSubcomponents("vevent").map((event) => new ICAL.Event(event));
}

it("reminds a day before the deadline, with an alarm, the terms and a link", () => {
  const url = "https://shop.test/returns?a=1,2";
  const [event] = eventsOf(createReminder(item, closingIn(14 * DAY), { now, url, timeZone: "UTC" })!);
  expect(event.startDate.toJSDate()).toEqual(new Date(now + 13 * DAY));
  expect(event.summary).toBe("Last chance to return Dune #4");
  expect(event.description).toMatch(/until January 15, 2030.*\nhttps:\/\/shop\.test\/returns\?a=1,2$/s);
  expect(event.component.getFirstSubcomponent("valarm")!.getFirstPropertyValue("action")).toBe("DISPLAY");
});

it("falls between now and the deadline, and earlier for an estimate", () => {
  const property = fc.property(fc.integer({ min: 60, max: 400 * 86_400 }), (seconds) => {
    const [exact, estimated] = [false, true].map((isEstimated) => {
      const [{ startDate, endDate }] = eventsOf(createReminder(item, closingIn(seconds * 1000, isEstimated), { now })!);
      expect(endDate.toUnixTime()).toBeLessThanOrEqual(now / 1000 + seconds);
      return startDate.toUnixTime();
    });
    expect(now / 1000 < estimated && estimated < exact && exact < now / 1000 + seconds).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

it("keeps any name, contract or address as text, in lines of 75 bytes at most", () => {
  const name = `a;b,c\\n ${"砂丘🏜".repeat(20)}`;
  const breakOut = "\r\nEND:VEVENT\r\nBEGIN:VEVENT\r\nSUMMARY:x";
  const hostile = { ...item, contract: breakOut, name: name + breakOut };
  const file = createReminder(hostile, closingIn(HOUR), { now, url: `https://shop.test/${breakOut}` })!;
  expect(eventsOf(file).map(({ summary }) => summary)).toEqual([
    `Last chance to return ${name} END:VEVENT BEGIN:VEVENT SUMMARY:x`,
  ]);
  expect(Math.max(...file.split("\r\n").map((line) => Buffer.byteLength(line)))).toBe(75);
});

it("gives nothing where there is no deadline to meet", () => {
  const undated: RefundState = { ...closingIn(DAY), window: { status: "open", deadline: null } };
  for (const state of ["loading", "unavailable", undated, closingIn(-1)] as const) {
    expect(createReminder(item, state, { now })).toBeUndefined();
  }
});
