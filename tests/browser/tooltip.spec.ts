import { expect } from "@playwright/test";
import { button, part, test } from "./host-fixture.js";

const TERMS = "You can return this item until March 15, 2030";

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 360, height: 640 } });

  test("a tap on the badge shows the terms, a tap outside hides them, and so on", async ({ page, show }) => {
    await show("Parts");
    for (let round = 0; round < 2; round++) {
      await part(page, "badge").tap();
      await expect(part(page, "tooltip")).toContainText(TERMS);
      await expect(part(page, "tooltip")).toBeInViewport({ ratio: 1 });
      await page.touchscreen.tap(300, 600);
      await expect(part(page, "tooltip")).toHaveCount(0);
    }
  });
});

test("hovering shows the terms, and the pointer can cross to their link", async ({ page, show }) => {
  await show("Parts", { item: { policyUrl: "https://shop.example/returns" } });
  await part(page, "badge").hover();
  const link = part(page, "tooltip").locator("a").first();
  await link.hover({ trial: true });
  const { x, y } = await link.boundingBox();
  await page.mouse.move(x + 40, y + 10, { steps: 10 });
  await expect(link).toBeVisible();
  await page.mouse.move(900, 600, { steps: 10 });
  await expect(part(page, "tooltip")).toHaveCount(0);
});

test("focus shows the terms, and Escape hides them without moving it", async ({ page, show }) => {
  await show("Parts");
  await expect(button(page, "Request return")).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(part(page, "badge")).toHaveAccessibleDescription(new RegExp(`^${TERMS}(?!.*${TERMS})`));
  await page.keyboard.press("Escape");
  await expect(part(page, "tooltip")).toHaveCount(0);
  await expect(part(page, "badge")).toBeFocused();
});

test("a host's own trigger, which merges refs on every render, opens it once", async ({ page, show }) => {
  await show("TooltipOnOwnChild");
  await page.getByText("Terms").hover();
  await expect(page.getByText("Terms", { exact: true })).toHaveAccessibleDescription(new RegExp(`^${TERMS}`));
});

test("it closes when its trigger scrolls out of sight", async ({ page, show }) => {
  await show("Panels");
  await part(page, "badge").first().focus();
  await expect(part(page, "tooltip")).toBeInViewport();
  await page.evaluate(() => scrollTo(0, 600));
  await expect(part(page, "tooltip")).toHaveCount(0);
});

test.describe("the policy link", () => {
  const item = { policyUrl: "https://shop.example/returns" };
  async function tabToTerms(page) {
    await expect(button(page, "Request return")).toBeVisible();
    await part(page, "badge").focus();
    await expect(part(page, "tooltip").getByRole("link")).toBeInViewport();
    await page.keyboard.press("Tab");
  }

  test("comes after the badge in the tab order, both ways", async ({ page, show }) => {
    await show("Parts", { item });
    await tabToTerms(page);
    await expect(page.getByRole("link")).toBeFocused();
    await page.keyboard.press("Shift+Tab");
    await expect(part(page, "badge")).toBeFocused();
    await tabToTerms(page);
    await page.keyboard.press("Tab");
    await expect(button(page, "Request return")).toBeFocused();
    await expect(part(page, "tooltip")).toHaveCount(0);
  });

  test("hands focus back on Escape", async ({ page, show }) => {
    await show("Parts", { item });
    await tabToTerms(page);
    await expect(page.getByRole("link")).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(part(page, "tooltip")).toHaveCount(0);
    await expect(part(page, "badge")).toBeFocused();
  });

  test("is passed over where the host keeps focus to itself", async ({ page, show }) => {
    await show("Parts", { item });
    await page.evaluate(() =>
      addEventListener("focusin", ({ target, relatedTarget }) => target.closest("main") || relatedTarget.focus(), true),
    );
    await tabToTerms(page);
    await expect(button(page, "Request return")).toBeFocused();
  });
});
