import { expect } from "@playwright/test";
import {
  approveInWallet,
  button,
  expectPageTakesClicks,
  expectRefunded,
  part,
  pressAt,
  requestAndConfirm,
  test,
} from "./host-fixture.js";

const WAYS_OUT = {
  Escape: (page) => page.keyboard.press("Escape"),
  Cancel: (page) => button(page, "Cancel").click(),
  Confirm: (page) => button(page, "Confirm return").click(),
  "a click on the overlay": (page) => pressAt(page.getByText("Clicks: 0")),
  "its prop": (page) => page.evaluate(() => window.setPhase("closed")),
  unmounting: (page) => page.evaluate(() => window.setPhase("unmounted")),
};

for (const [way, leave] of Object.entries(WAYS_OUT)) {
  test(`the page takes clicks after the dialog is closed by ${way}`, async ({ page, show }) => {
    await show("ControlledDialog");
    await expect(button(page, "Confirm return")).toBeEnabled();
    await expect(page.locator("body")).toHaveCSS("overflow", "hidden");
    await leave(page);
    await expect(part(page, "modal")).toHaveCount(0);
    await expectPageTakesClicks(page);
  });
}

test("a wallet's own modal takes focus, keys and clicks during a return", async ({ page, show }) => {
  await show("Owned", { hasWalletModal: true });
  await requestAndConfirm(page);
  await approveInWallet(page);
  await expectRefunded(page);
});

test("a wallet's own modal takes focus, keys and clicks during a purchase", async ({ page, show }) => {
  await show("Grid");
  await button(page, "Buy").first().click();
  await button(page, "Confirm purchase").click();
  await approveInWallet(page);
  await expect(button(page, "Bought")).toBeVisible();
});

test("a wallet's own modal works above a dialog that stays open, and leaves it open", async ({ page, show }) => {
  await show("ControlledDialog");
  await expect(part(page, "modal")).toBeFocused();
  await page.evaluate(() => void window.askInWalletModal());
  await page.keyboard.press("Escape");
  await approveInWallet(page);
  await page.keyboard.press("Tab");
  await expect(button(page, "Cancel")).toBeFocused();
});

test("with no overlay drawn, a click on the page closes the dialog and presses nothing", async ({ page, show }) => {
  await show("ControlledDialog", { styles: [] });
  await expect(part(page, "modal")).toBeFocused();
  await pressAt(button(page, "Clicks: 0"));
  await expect(part(page, "modal")).toHaveCount(0);
  await expectPageTakesClicks(page);
});

test("a double click on Confirm sends one return", async ({ page, show }) => {
  await show("Owned");
  await button(page, "Request return").click();
  await button(page, "Confirm return").dblclick();
  await expectRefunded(page);
  expect(await page.evaluate(() => window.sent.length)).toBe(1);
});

const LOOKS = {
  plum: { surface: "rgb(60, 20, 70)", scheme: "dark", font: "serif", dir: "rtl" },
  sand: { surface: "rgb(250, 240, 220)", scheme: "light", font: "monospace", dir: "ltr" },
  "host-rtl": { surface: "rgb(230, 240, 250)", scheme: "light", font: "serif", dir: "rtl" },
};

for (const [popup, opener] of Object.entries({ tooltip: "badge", modal: "button" })) {
  test(`each provider's ${popup} has that provider's tokens, theme, font and direction`, async ({ page, show }) => {
    await show("TwoLooks");
    await expect(page.locator("[data-kind=request]")).toHaveCount(3);
    for (const [id, { surface, scheme, font, dir }] of Object.entries(LOOKS)) {
      await part(page.locator(`#${id}`), opener).click();
      const portal = part(page, popup);
      await expect(portal).toHaveCSS("background-color", surface);
      await expect(portal).toHaveCSS("color-scheme", scheme);
      await expect(portal).toHaveCSS("font-family", font);
      await expect(portal).toHaveCSS("direction", dir);
      await expect(portal).toHaveAttribute("dir", dir);
      await expect(part(page.locator("main"), popup)).toHaveCount(0);
      await page.keyboard.press("Escape");
      await expect(portal).toHaveCount(0);
    }
  });
}

test.describe("the second half of a double click on the trigger", () => {
  async function clickAgain(page, { x, y }) {
    await page.mouse.move(x + 4, y + 4);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }

  test("neither closes the dialog nor confirms it", async ({ page, show }) => {
    await show("Grid");
    await button(page, "Buy").first().click();
    const confirm = button(page, "Confirm purchase");
    await confirm.click({ trial: true });
    await clickAgain(page, { x: 0, y: 0 });
    await clickAgain(page, await confirm.boundingBox());
    await expect(part(page, "purchase")).toBeVisible();
    await confirm.click();
    await expect(part(page, "purchase")).toHaveCount(0);
  });
});

test("focus stays in the dialog while it checks again", async ({ page, show }) => {
  await show("Owned");
  await expect(button(page, "Request return")).toBeVisible();
  await page.evaluate(() => (window.demo.prepare = () => Promise.reject(new Error("502"))));
  await button(page, "Request return").click();
  const again = part(page, "modal").getByRole("button", { name: "Check again" });
  await again.focus();
  await page.evaluate(() => (window.demo.prepare = () => new Promise(() => {})));
  await page.keyboard.press("Enter");
  await expect(button(page, "Confirm return")).toBeDisabled();
  await expect(part(page, "modal")).toBeFocused();
});
