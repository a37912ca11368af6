import { expect } from "@playwright/test";
import { button, expectRefunded, part, test } from "./host-fixture.js";

const LOCALES = ["en", "de", "fr", "es", "it", "nl", "pl", "pt-BR", "ja", "ko", "zh-CN", "ar"];
const LONG_NAME = "W".repeat(200);

function boxesOf(page, selector) {
  return page.locator(selector).evaluateAll((elements) =>
    elements.map((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x, y, width, height].map(Math.round).join(" ");
    }),
  );
}

async function expectStillWhileLoading(page, selector) {
  await expect(page.locator("[data-refund=badge]:not([data-status=loading])")).toHaveCount(0);
  const before = await boxesOf(page, selector);
  await page.evaluate(() => window.release());
  await expect(page.locator("[data-status=loading], [data-kind=checking], [data-resale=checking]")).toHaveCount(0);
  expect(before.length).toBeGreaterThan(1);
  expect(await boxesOf(page, selector)).toEqual(before);
}

for (const width of [320, 1100]) {
  const moving = {
    Grid: "[data-refund=card], [data-refund-part=price], button",
    Panels: "[data-refund=panel], [data-refund-part=name], [data-refund-part=actions]",
  };
  for (const [scene, selector] of Object.entries(moving)) {
    test(`${scene}: nothing moves from loading to loaded, in any language, at ${width} px`, async ({ page, show }) => {
      // Tall, so that every card is on screen and does all of its loading.
      await page.setViewportSize({ width, height: 3_000 });
      for (const locale of LOCALES) {
        await show(scene, { isHeld: true, locale });
        await test.step(locale, () => expectStillWhileLoading(page, selector));
      }
    });
  }
}

test("parts on their own hold their height while loading", async ({ page, show }) => {
  await show("Parts", { isHeld: true });
  await expectStillWhileLoading(page, "main > p");
  await show("Parts", { isHeld: true });
  const top = async () => (await button(page, "Clicks").boundingBox()).y;
  const before = await top();
  await page.evaluate(() => window.release());
  await expect(button(page, "Request return")).toBeVisible();
  expect(await top()).toBe(before);
});

test("the dialog's buttons stay put while the refund is measured again", async ({ page, show }) => {
  const quantity = { value: 100n, decimals: 0, symbol: "CRED", currency: "demo:credits" };
  await page.emulateMedia({ reducedMotion: "reduce" });
  await show("Owned", { item: { quantity } });
  await button(page, "Request return").click();
  await expect(button(page, "Confirm return")).toBeEnabled();
  const before = await boxesOf(page, "[data-refund-part=confirm]");
  await page.getByLabel("Quantity").fill("");
  await expect(button(page, "Confirm return")).toBeDisabled();
  expect(await boxesOf(page, "[data-refund-part=confirm]")).toEqual(before);
});

test("nothing moves as the countdown's digits tick", async ({ page, show }) => {
  await page.clock.install();
  await show("Parts", { item: { deadline: Date.UTC(2030, 2, 1, 12, 12, 8) } });
  await expect(part(page, "countdown")).toContainText("min");
  const [labels, places] = [new Set(), new Set()];
  for (let tick = 0; tick < 20; tick++) {
    await page.clock.runFor(1_000);
    labels.add(await part(page, "countdown").textContent());
    places.add(`${await boxesOf(page, "[data-refund=countdown], #after-countdown")}`);
  }
  expect(labels.size).toBeGreaterThan(15);
  expect(places.size).toBe(1);
});

/** The parts that stick out of the window, or out of the card, panel or popup that holds them. */
function overflowing(page) {
  return page.locator(".refund-part, [data-refund-part]").evaluateAll((elements) =>
    elements.flatMap((element) => {
      const holder = element.parentElement.closest(".refund-card, .refund-panel, .refund-modal, .refund-tooltip");
      const bounds = holder?.getBoundingClientRect() ?? { left: 0, right: document.documentElement.clientWidth };
      const { left, right, width } = element.getBoundingClientRect();
      const spills = element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1;
      const sticksOut = width > 0 && (left < bounds.left - 1 || right > bounds.right + 1);
      return spills || sticksOut ? element.outerHTML.slice(0, 160) : [];
    }),
  );
}

const SQUEEZES = {
  "at 320 px": { viewport: { width: 320, height: 568 } },
  // A browser's zoom halves the window in CSS pixels, and doubles the pixel ratio.
  "at 200% zoom": { viewport: { width: 640, height: 300 }, deviceScaleFactor: 2 },
  "with text at 200%": { viewport: { width: 414, height: 700 }, fontSize: "200%" },
};

for (const [name, { fontSize = "100%", ...screen }] of Object.entries(SQUEEZES)) {
  test.describe(name, () => {
    test.use({ ...screen, reducedMotion: "reduce" });

    test("a 200-character name with a broken image fits, and can be bought and returned", async ({ page, show }) => {
      const item = { name: LONG_NAME, image: "/missing.png" };
      const enlarge = () => page.addStyleTag({ content: `html { font-size: ${fontSize} }` });
      await show("Grid", { item });
      await enlarge();
      await part(page, "badge").first().click();
      await expect(part(page, "tooltip")).toBeVisible();
      expect(await overflowing(page)).toEqual([]);
      await page.keyboard.press("Escape");
      await button(page, "Buy").first().click();
      await button(page, "Confirm purchase").click({ trial: true });
      expect(await overflowing(page)).toEqual([]);

      await show("Owned", { item });
      await enlarge();
      await button(page, "Request return").click();
      await expect(button(page, "Confirm return")).toBeEnabled();
      await expect(part(page, "modal")).toBeInViewport({ ratio: 1 });
      expect(await overflowing(page)).toEqual([]);
      await button(page, "Confirm return").click();
      await expectRefunded(page);
      expect(await overflowing(page)).toEqual([]);
    });
  });
}

test("a broken image leaves a tile of the same size, and no broken-image mark", async ({ page, show }) => {
  let fail;
  const asked = new Promise((resolve) => (fail = resolve));
  await page.route("**/missing.png", fail);
  await show("Owned", { item: { image: "/missing.png" } });
  const route = await asked;
  await expect(page.locator("img")).toHaveCount(1);
  const before = await boxesOf(page, "[data-refund-part=media]");
  await route.abort();
  await expect(page.locator("img")).toHaveCount(0);
  expect(await boxesOf(page, "[data-refund-part=media]")).toEqual(before);
});

for (const width of [70, 400]) {
  test(`ticking seconds stay inside their room, in any language, in ${width} px`, async ({ page, show }) => {
    const deadline = Date.UTC(2030, 2, 1, 12, 48, 48);
    for (const locale of LOCALES) {
      await show("Parts", { locale, item: { deadline, holder: "bob" } });
      await page.addStyleTag({ content: `[data-refund=countdown] { max-width: ${width}px }` });
      const time = page.locator("[data-refund-part=time] > *");
      const overflow = await time.evaluate((box) => {
        const text = new Range();
        text.selectNodeContents(box);
        const [inner, outer] = [text, box].map((each) => each.getBoundingClientRect());
        return Math.max(outer.left - inner.left, inner.right - outer.right, inner.bottom - outer.bottom);
      });
      expect(overflow, locale).toBeLessThan(1);
    }
  });
}

test("a ticking second is laid out on its own, so that it cannot move the page", async ({ page, show }) => {
  await show("Parts", { item: { deadline: Date.UTC(2030, 2, 1, 12, 48, 48), holder: "bob" } });
  const time = page.locator("[data-refund-part=time] > *");
  await expect(time).toHaveText(/min \d+ sec/);
  await expect(time).toHaveCSS("contain", "size layout");
  const around = "[data-refund=countdown], #after-countdown, [data-refund-part=time] > *";
  const before = await boxesOf(page, around);
  await page.addStyleTag({ content: "[data-refund-part=time] > * { font-size: 5em }" });
  expect(await boxesOf(page, around)).toEqual(before);
});

/** The pieces of text in an element that match a pattern and are split over two lines. */
function splitOverLines(locator, pattern) {
  return locator.evaluate((root, pattern) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const split = [];
    while (walker.nextNode()) {
      for (const { 0: piece, index } of walker.currentNode.data.matchAll(pattern)) {
        const range = new Range();
        range.setStart(walker.currentNode, index);
        range.setEnd(walker.currentNode, index + piece.length);
        if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) split.push(piece);
      }
    }
    return split;
  }, pattern);
}

test.describe("on a small phone", () => {
  test.use({ viewport: { width: 320, height: 568 }, reducedMotion: "reduce" });
  const ether = (value) => ({ value, decimals: 18, symbol: "ETH", currency: "demo:ether" });

  test("no German word and no group of digits is split", async ({ page, show }) => {
    const whole = /\p{L}+|\d+/gu;
    await show("Owned", { locale: "de", item: { price: ether(123_456_789_012_345_678_901_234n * 10n ** 18n) } });
    await page.locator("[data-kind=request]").click();
    await expect(page.locator("[data-refund=modal] [data-refund-part=total]")).toContainText("123.456");
    expect(await splitOverLines(part(page, "modal"), whole)).toEqual([]);
    await page.locator("[data-refund-part=confirm]").click();
    await expect(part(page, "strip")).toContainText("Abgeschlossen");
    await expect(part(page, "strip")).toHaveAttribute("data-outcome", "completed");
    expect(await splitOverLines(part(page, "strip"), whole)).toEqual([]);
    expect(await overflowing(page)).toEqual([]);
  });

  test("in Arabic, every amount has its symbol on the same side", async ({ page, show }) => {
    await show("Owned", { locale: "ar", item: { paysPercent: 25 } });
    await page.locator("[data-kind=request]").click();
    const values = part(page, "modal").locator("[data-refund-part=value]");
    await expect(values).toHaveCount(3);
    const sides = await values.evaluateAll((all) =>
      all.map((value) => {
        const leftOf = (pattern) => {
          const walker = document.createTreeWalker(value, NodeFilter.SHOW_TEXT);
          while (walker.nextNode() && !pattern.test(walker.currentNode.data));
          const [range, index] = [new Range(), walker.currentNode.data.search(pattern)];
          range.setStart(walker.currentNode, index);
          range.setEnd(walker.currentNode, index + 1);
          return range.getBoundingClientRect().left;
        };
        return leftOf(/ETH/) < leftOf(/\p{Nd}/u) ? "left" : "right";
      }),
    );
    expect(new Set(sides).size, `${sides}`).toBe(1);
  });

  test("a long dialog keeps its warning, tick and buttons in sight", async ({ page, show }) => {
    await show("ManyLines", { item: { paysPercent: 50 } });
    await button(page, "Return all").click();
    for (const name of ["title", "total", "warning", "acknowledge", "cancel", "confirm"])
      await expect(page.locator(`[data-refund-part=${name}]`).first()).toBeInViewport({ ratio: 1 });
    await expect(page.locator("[data-refund-part=line]").last()).not.toBeInViewport();
  });
});
