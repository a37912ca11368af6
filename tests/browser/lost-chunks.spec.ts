import { expect } from "@playwright/test";
import { button, expectRefunded, part, requestAndConfirm, test } from "./host-fixture.js";

// As after a deploy, when the page asks for a file that is no longer there.
async function hoverWithoutChunk(page) {
  await page.route(/tooltip-popup.*\.js$/, (route) => route.abort());
  const lost = page.waitForEvent("requestfailed", (request) => request.url().includes("tooltip-popup"));
  await part(page, "badge").click();
  await lost;
}

test("without the tooltip's chunk the badge still gives the date, and the return completes", async ({ page, show }) => {
  await show("Owned");
  await hoverWithoutChunk(page);
  await expect(part(page, "badge")).toHaveText("Return by Mar 15, 2030");
  await requestAndConfirm(page);
  await expectRefunded(page);
});

test("the tooltip comes back once its chunk can be loaded", async ({ page, show }) => {
  await show("Owned");
  await hoverWithoutChunk(page);
  await button(page, "Clicks").click();
  await page.unrouteAll();
  await part(page, "badge").hover();
  await expect(part(page, "tooltip")).toContainText("You can return this item until");
});
