import { expect } from "@playwright/test";
import { button, expectRefunded, part, requestAndConfirm, returnWithoutNavigating, test } from "./host-fixture.js";

// As after a deploy, when the page asks for files that are no longer there.
const MISHAPS = { fails: (route) => route.abort(), "never arrives": () => {} };

async function lose(page, mishap = MISHAPS.fails) {
  await page.route(/(dialog-modal|tooltip-popup).*\.js$/, mishap);
}

for (const [name, mishap] of Object.entries(MISHAPS)) {
  test(`a return completes when the dialog's chunk ${name}`, async ({ page, show }) => {
    await lose(page, mishap);
    await show("Owned");
    await button(page, "Request return").click();
    await expect(part(page, "modal")).toHaveAttribute("data-inline");
    await expect(part(page, "modal")).toBeFocused();
    await expect(part(page, "modal")).toContainText("You receive0.08 ETH");
    await button(page, "Confirm return").click();
    await expectRefunded(page);
  });
}

test("a press is answered while the chunk of a return hangs, and the dialog opens when it comes", async ({
  page,
  show,
}) => {
  let hold;
  const held = new Promise((resolve) => (hold = resolve));
  await page.route(/confirm-dialog.*\.js$/, hold);
  await show("Owned");
  await button(page, "Request return").click();
  await expect(page.getByRole("alert")).toHaveText("We couldn’t check this return.");
  await (await held).continue();
  await button(page, "Confirm return").click();
  await expectRefunded(page);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("without its chunk the dialog still closes on Escape, and gives focus back", async ({ page, show }) => {
  await lose(page);
  await show("Owned");
  await button(page, "Request return").press("Enter");
  await expect(part(page, "modal")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(part(page, "modal")).toHaveCount(0);
  await expect(button(page, "Request return")).toBeFocused();
});

test("without its chunk the dialog works inside a link, and does not follow it", async ({ page, show }) => {
  await lose(page);
  await show("LinkCard", { way: "anchor", item: { paysPercent: 50 } });
  await returnWithoutNavigating(page);
});

test("without the tooltip's chunk the badge still gives the date, and the return completes", async ({ page, show }) => {
  await lose(page);
  await show("Owned");
  const lost = page.waitForEvent("requestfailed", (request) => request.url().includes("tooltip-popup"));
  await part(page, "badge").click();
  await lost;
  await expect(part(page, "badge")).toHaveText("Return by Mar 15, 2030");
  await requestAndConfirm(page);
  await expectRefunded(page);
});

test("the tooltip comes back once its chunk can be loaded", async ({ page, show }) => {
  await lose(page);
  await show("Owned");
  const lost = page.waitForEvent("requestfailed", (request) => request.url().includes("tooltip-popup"));
  await part(page, "badge").click();
  await lost;
  await button(page, "Clicks").click();
  await page.unrouteAll();
  await part(page, "badge").hover();
  await expect(part(page, "tooltip")).toContainText("You can return this item until");
});
