import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { root } from "../../scripts/commands.mjs";
import {
  approveInWallet,
  button,
  expectPageTakesClicks,
  isOnTop,
  openDialog,
  part,
  passTheDeadline,
  return40,
  stylesheet,
  test,
} from "./host-fixture.js";

// Hosts that need no library. tests/hosts has the libraries.
const WHITE = "rgb(255, 255, 255)";

test("in a native dialog, a return works and Escape closes one dialog at a time", async ({ page, show }) => {
  await show("InNativeDialog");
  await button(page, "Open").click();
  await expect(part(page, "badge")).toBeFocused();
  await expect(part(page, "badge")).not.toHaveAttribute("aria-describedby");
  await button(page, "Request return").click();
  await page.getByLabel("Quantity").press("Enter");
  await return40(page);
  await openDialog(page);
  await page.keyboard.press("Escape");
  await expect(button(page, "Request return")).toBeFocused();
  await page.keyboard.press("Escape");
  await expectPageTakesClicks(page);
});

test("our dialog closes with the host's, though that stays mounted", async ({ page, show }) => {
  await show("InNativeDialog");
  await button(page, "Open").click();
  await openDialog(page);
  await page.locator("dialog").evaluate((dialog) => dialog.close());
  await expect(part(page, "modal")).toHaveCount(0);
  await expectPageTakesClicks(page);
});

test("in a drawer made by hand, a wallet's modal gets above ours, and ours closes with it", async ({ page, show }) => {
  await show("InPlainDrawer");
  await openDialog(page);
  await page.evaluate(() => void window.askInWalletModal());
  await approveInWallet(page);
  await return40(page);
  await openDialog(page);
  await page.locator("aside").evaluate((drawer) => (drawer.style.display = "none"));
  await expect(part(page, "modal")).toHaveCount(0);
});

test("in a shadow root that holds the stylesheet, both popups are styled and work", async ({ page, show }) => {
  await show("InShadowRoot", { styles: [] });
  await expect(part(page, "panel")).toHaveCSS("background-color", WHITE);
  await part(page, "badge").hover();
  await expect(part(page, "tooltip")).toHaveCSS("background-color", WHITE);
  await expect.poll(() => isOnTop(part(page, "tooltip"))).toBe(true);
  await button(page, "Request return").click();
  await expect(part(page, "modal")).toHaveCSS("background-color", WHITE);
  await page.keyboard.press("Escape");
  await expect(button(page, "Request return")).toBeFocused();
  await page.keyboard.press("Enter");
  await return40(page);
});

test("no event in the dialog reaches the host's handlers", async ({ page, show }) => {
  await show("Listening");
  await openDialog(page);
  await page.evaluate(() => (window.heard = []));
  await page.getByLabel("Quantity").click();
  await page.keyboard.type("5");
  await page.keyboard.press("Tab");
  expect(await page.evaluate(() => window.heard)).toEqual([]);
  await page.keyboard.press("Escape");
  await expect.poll(() => page.evaluate(() => window.heard)).toContain("Focus");
});

/** As a browser's translator does: every text node, now and later, is swapped for a <font>. */
function translatePage() {
  const swap = () => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) if (walker.currentNode.parentElement.tagName !== "FONT") texts.push(walker.currentNode);
    for (const text of texts)
      text.replaceWith(Object.assign(document.createElement("font"), { textContent: text.data }));
  };
  swap();
  new MutationObserver(swap).observe(document.body, { subtree: true, childList: true });
}

test.describe("under a page translator", () => {
  test("the words follow the deadline, and the page stays", async ({ page, show }) => {
    await show("WithIcons");
    await expect(button(page, "Request return")).toHaveCount(2);
    await page.evaluate(translatePage);
    await passTheDeadline(page);
    await expect(part(page, "badge")).toHaveText([/^Final sale/, /^Final sale/, /^Final sale/]);
    await expect(page.locator("main")).not.toContainText(/Return by|left|Request return/);
  });

  test("a return shows the amount that is typed", async ({ page, show }) => {
    await show("Listening");
    await page.evaluate(translatePage);
    await button(page, "Request return").click();
    await return40(page);
    await expect(part(page, "strip")).toContainText("You were refunded 0.2 ETH");
  });
});

test.describe("in an old browser", () => {
  test("with no light-dark() and no top layer, the dialog is opaque and works", async ({ page, show }) => {
    await page.addInitScript(() => delete HTMLElement.prototype.showPopover);
    await show("InNativeDialog", { styles: [stylesheet.replaceAll("light-dark(", "unknown(")] });
    await button(page, "Open").click();
    await button(page, "Request return").click();
    await expect(part(page, "modal")).toHaveCSS("background-color", WHITE);
    await return40(page);
  });

  test("no regular expression has a lookbehind, which Safari before 16.4 cannot parse", () => {
    const files = readdirSync(join(root, "src"), { recursive: true }).filter((name) => /\.tsx?$/.test(name));
    expect(files.filter((name) => /\(\?<[=!]/.test(readFileSync(join(root, "src", name), "utf8")))).toEqual([]);
  });
});

test("under a strict CSP a whole return breaks no rule, and the page does not scroll", async ({ page, show, host }) => {
  await page.route(`${host}/`, async (route) => {
    const headers = { "content-type": "text/html", "content-security-policy": "default-src 'self'" };
    await route.fulfill({ response: await route.fetch(), headers });
  });
  await page.addInitScript(() => {
    window.blocked = [];
    addEventListener("securitypolicyviolation", (event) => window.blocked.push(event.violatedDirective));
  });
  await show("Owned", { styles: [], item: { paysPercent: 50 } });
  await page.addStyleTag({ url: "/refundkit.css" });
  await part(page, "badge").hover();
  await expect(part(page, "tooltip")).toBeInViewport();
  await button(page, "Request return").click();
  await expect(page.locator("body")).toHaveCSS("overflow", "hidden");
  await page.getByRole("checkbox").check();
  await button(page, "Confirm return").click();
  await expect(part(page, "strip")).toContainText("0.04 ETH");
  // The one violation is made here, to show that they are recorded.
  await page.evaluate(() => document.body.setAttribute("style", "color: red"));
  await expect.poll(() => page.evaluate(() => window.blocked)).toEqual(["style-src-attr"]);
});

test("an open popup turns with the language", async ({ page, show }) => {
  await show("Owned");
  await expect(button(page, "Request return")).toBeVisible();
  for (const [popup, opener] of Object.entries({ tooltip: "badge", modal: "button" })) {
    await page.evaluate(() => window.setLocale("ar"));
    await part(page, opener).press(opener === "button" ? "Enter" : "Shift");
    await expect(part(page, popup)).toHaveCSS("direction", "rtl");
    await page.evaluate(() => window.setLocale("de"));
    await expect(part(page, popup)).toHaveCSS("direction", "ltr");
    await page.evaluate(() => window.setLocale(undefined));
    await page.evaluate(() => (document.dir = "rtl"));
    await expect(part(page, popup)).toHaveCSS("direction", "rtl");
    await page.evaluate(() => (document.dir = "ltr"));
    await page.keyboard.press("Escape");
    await expect(part(page, popup)).toHaveCount(0);
  }
});

for (const scene of ["InlineDialog", "Listening"]) {
  test(`Escape in an input method ends the composition, and not the dialog (${scene})`, async ({ page, show }) => {
    await show(scene);
    if (scene !== "InlineDialog") await button(page, "Request return").click();
    await page.getByLabel("Quantity").fill("");
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Input.imeSetComposition", { text: "よん", selectionStart: 2, selectionEnd: 2 });
    await page.keyboard.press("Escape");
    await devtools.send("Input.insertText", { text: "4" });
    await expect(page.getByLabel("Quantity")).toHaveValue("4");
    await page.keyboard.press("Escape");
    await expect(part(page, "modal")).toHaveCount(0);
  });
}

test("a tooltip around the button stays shut when the dialog hands focus back", async ({ page, show }) => {
  await show("TooltipAroundButton");
  await button(page, "Request return").hover();
  await expect(part(page, "tooltip")).toBeVisible();
  await openDialog(page);
  await button(page, "Cancel").click();
  await expect(button(page, "Request return")).toBeFocused();
  expect(await part(page, "tooltip").count()).toBe(0);
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 360, height: 640 } });

  test("a second tap on the badge hides the tooltip", async ({ page, show }) => {
    await show("Owned");
    await part(page, "badge").tap();
    await expect(part(page, "tooltip")).toBeVisible();
    await part(page, "badge").tap();
    await expect(part(page, "tooltip")).toHaveCount(0);
  });

  test("a double tap on Confirm presses nothing under the dialog, and a later tap does", async ({ page, show }) => {
    await show("OverButton");
    await button(page, "Request return").tap();
    await button(page, "Confirm return").tap({ trial: true });
    const { x, y } = await button(page, "Confirm return").boundingBox();
    const devtools = await page.context().newCDPSession(page);
    const start = Date.now() / 1000;
    // The times are given, so that a busy machine cannot stretch the gap.
    for (const after of [0, 0.12, 2]) {
      const touch = (type, touchPoints) =>
        devtools.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start + after });
      await touch("touchStart", [{ x: x + 20, y: y + 20 }]);
      await touch("touchEnd", []);
      await expect(part(page, "modal")).toHaveCount(0);
    }
    await expect(button(page, "Presses")).toHaveText("Presses: 1");
    expect(await page.evaluate(() => window.sent.length)).toBe(1);
  });
});
