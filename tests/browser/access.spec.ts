import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import { button, expectRefunded, mineBlock, part, passTheDeadline, requestAndConfirm, test } from "./host-fixture.js";

const blockTime = 600_000;

async function tabTo(locator) {
  await locator.page().keyboard.press("Tab");
  await expect(locator).toBeFocused();
  await expect(locator).not.toHaveCSS("outline-style", "none");
}

test("the whole return works by keyboard, and focus ends on the strip", async ({ page, show }) => {
  await show("Owned", { demo: { blockTime } });
  await expect(button(page, "Request return")).toBeVisible();
  await tabTo(part(page, "badge"));
  await tabTo(button(page, "Request return"));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Return this item?" })).toBeFocused();
  await expect(button(page, "Confirm return")).toBeEnabled();
  for (const name of ["Cancel", "Confirm return", "Cancel", "Confirm return"]) await tabTo(button(page, name));
  await page.keyboard.press("Space");

  await expect(part(page, "strip")).toHaveAttribute("data-step", "submitted");
  await expect(button(page, "Return in progress")).toBeFocused();
  await mineBlock(page, 2 * blockTime);
  await expectRefunded(page);
  await expect(part(page, "strip")).toBeFocused();
  await tabTo(button(page, "Dismiss"));
  await page.keyboard.press("Enter");
  await expect(part(page, "badge")).toBeFocused();
});

test("Shift+Tab from the top of the dialog stays inside it", async ({ page, show }) => {
  await show("Owned");
  await button(page, "Request return").press("Enter");
  await expect(button(page, "Confirm return")).toBeEnabled();
  await page.keyboard.press("Shift+Tab");
  await expect(button(page, "Confirm return")).toBeFocused();
});

test("when the button expires under the focus, focus goes to Final sale", async ({ page, show }) => {
  await show("Owned");
  await button(page, "Request return").focus();
  await passTheDeadline(page);
  await expect(part(page, "button")).toHaveText("Final sale · Returns closed Mar 15, 2030");
  await expect(part(page, "button")).toBeFocused();
});

test("a dialog that is open at the deadline can no longer confirm", async ({ page, show }) => {
  await show("Owned");
  await button(page, "Request return").click();
  await expect(button(page, "Confirm return")).toBeEnabled();
  await button(page, "Confirm return").focus();
  await passTheDeadline(page);
  await expect(part(page, "modal")).toContainText("The return period has ended.");
  await expect(button(page, "Confirm return")).toHaveCount(0);
  await expect(part(page, "modal")).toBeFocused();
  await tabTo(button(page, "Close"));
  await page.keyboard.press("Enter");
  await expect(part(page, "button")).toContainText("Final sale");
  await expect(part(page, "button")).toBeFocused();
  expect(await page.evaluate(() => window.sent)).toEqual([]);
});

test("a blocked button is reached by Tab, says why, and sends nothing", async ({ page, show }) => {
  await show("Owned", { item: { blocked: "locked" } });
  const blocked = button(page, "Can’t be returned");
  await expect(blocked).toHaveAccessibleDescription(/locked or paused/);
  await tabTo(part(page, "badge"));
  await tabTo(blocked);
  await page.keyboard.press("Enter");
  await tabTo(button(page, "Sell"));
  await expect(part(page, "modal")).toHaveCount(0);
  expect(await page.evaluate(() => window.sent)).toEqual([]);
});

test("the panel's own link to the policy comes after the host's actions in the tab order", async ({ page, show }) => {
  await show("Owned", { item: { policyUrl: "https://shop.example/returns" } });
  await button(page, "Sell").focus();
  await tabTo(page.getByRole("link", { name: "Read the return policy" }));
});

test("each step is announced once", async ({ page, show }) => {
  await show("Owned", { demo: { blockTime }, hasWalletModal: true });
  await page.evaluate(() => {
    window.spoken = [];
    new MutationObserver((changes) => {
      const touched = changes.flatMap(({ target, addedNodes }) => [target, ...addedNodes]);
      const added = changes.flatMap(({ addedNodes }) => [...addedNodes]);
      for (const region of document.querySelectorAll("main :is([role=status], [role=alert], [aria-live])")) {
        const hasChanged = touched.some((node) => region.contains(node)) || added.some((node) => node.contains(region));
        if (hasChanged && region.textContent) window.spoken.push(region.textContent);
      }
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await requestAndConfirm(page);
  await page.getByRole("textbox").fill("1234");
  await button(page, "Approve").click();
  for (const step of ["submitted", "confirmed"]) {
    await expect(part(page, "strip")).toHaveAttribute("data-step", step);
    await mineBlock(page, 0);
    await mineBlock(page, blockTime);
  }
  await expectRefunded(page);
  expect(await page.evaluate(() => window.spoken)).toEqual([
    "Approve the return in your wallet.",
    "Your return was sent and is waiting for the network.",
    "The network confirmed your return. We’re checking the refund.",
    "Return complete. You were refunded 0.08 ETH.",
  ]);
});

for (const [reducedMotion, moves] of Object.entries({ reduce: false, "no-preference": true })) {
  test(`with prefers-reduced-motion: ${reducedMotion}, things ${moves ? "move" : "stay still"}`, async ({
    page,
    show,
  }) => {
    await page.emulateMedia({ reducedMotion });
    await show("Owned", { demo: { blockTime } });
    await page.evaluate(() => {
      window.motions = [];
      for (const type of ["animationstart", "transitionrun"]) addEventListener(type, () => window.motions.push(type));
    });
    await part(page, "badge").click();
    await part(page, "tooltip").click();
    await requestAndConfirm(page);
    await expect(part(page, "strip")).toHaveAttribute("data-step", "submitted");
    await mineBlock(page, blockTime);
    await expect(part(page, "strip")).toHaveAttribute("data-step", "confirmed");
    await button(page, "Clicks").click();
    expect(await page.evaluate(() => window.motions.length > 0)).toBe(moves);
  });
}

/** How much of a patch of the screen is dark, from 0 to 1. */
async function inkIn(locator, patch = (box) => box) {
  const { data } = PNG.sync.read(await locator.page().screenshot({ clip: patch(await locator.boundingBox()) }));
  let dark = 0;
  for (let at = 0; at < data.length; at += 4)
    dark += +(0.3 * data[at] + 0.59 * data[at + 1] + 0.11 * data[at + 2] < 128);
  return dark / (data.length / 4);
}

test("in forced colours, icons, outlines and progress are still drawn", async ({ page, show }) => {
  await page.emulateMedia({ forcedColors: "active", colorScheme: "light", reducedMotion: "reduce" });
  await show("Owned", { demo: { blockTime } });
  const topEdge = (box) => ({ ...box, x: box.x + 20, width: box.width - 40, height: 2 });
  const icon = (box) => ({ x: box.x + 9, y: box.y + 6, width: 14, height: 14 });
  await expect(button(page, "Request return")).toBeVisible();
  expect(await inkIn(part(page, "badge"), icon)).toBeGreaterThan(0.1);
  expect(await inkIn(part(page, "button"), topEdge)).toBeGreaterThan(0.3);

  await requestAndConfirm(page);
  await expect(part(page, "strip")).toHaveAttribute("data-step", "submitted");
  const bar = (box) => ({ ...box, y: box.y + 1, height: 3 });
  expect(await inkIn(page.locator("[data-progress=done]"), bar)).toBeGreaterThan(0.9);
  expect(await inkIn(page.locator("[data-progress=ahead]"), bar)).toBeLessThan(0.1);
});

for (const theme of ["light", "dark"]) {
  test(`refundable and final-sale cards differ in lightness alone (${theme})`, async ({ page, show }) => {
    await show("Grid", { theme });
    const refundable = await inkIn(page.locator("[data-refund=badge][data-tone=refundable]").first());
    const final = await inkIn(page.locator("[data-refund=badge][data-status=non-refundable]"));
    expect(Math.abs(refundable - final)).toBeGreaterThan(0.5);
  });
}

for (const theme of ["light", "dark"]) {
  test(`a resale's badge is tinted, where "Final sale" is plain (${theme})`, async ({ page, show }) => {
    await show("Grid", { theme });
    const colourfulness = async (badge) => {
      const channels = (await badge.evaluate((each) => getComputedStyle(each).backgroundColor)).match(/\d+/g);
      return Math.max(...channels) - Math.min(...channels);
    };
    await expect(part(page, "badge").last()).toHaveAttribute("data-tone", "refundable");
    expect(await colourfulness(part(page, "badge").last())).toBeGreaterThan(20);
    expect(await colourfulness(page.locator("[data-refund=badge][data-status=non-refundable]"))).toBeLessThan(10);
  });
}
