import { expect } from "@playwright/test";
import { openInManager, test } from "./fixture";

async function openPlayground(page, storybook) {
  const canvas = await openInManager(page, storybook, "designers-playground--playground");
  const panel = canvas.locator("[data-refund=panel]");
  const request = panel.getByRole("button", { name: "Request return" });
  await expect(request).toBeVisible();
  return {
    canvas,
    panel,
    request,
    days: canvas.getByRole("slider"),
    // A control turns only once the story's frame has echoed its value, and `check()` does not wait for that.
    async choose(name) {
      await page.getByRole("radio", { name }).click();
      await expect(page.getByRole("radio", { name })).toBeChecked();
    },
    async sendReturn() {
      await request.click();
      await canvas.getByRole("button", { name: "Confirm return" }).click();
    },
  };
}

test("a deadline of three days has passed after three days", async ({ page, storybook }) => {
  const { panel, days } = await openPlayground(page, storybook);
  await page.locator("[name*=deadlineInDays]").fill("3");
  await days.fill("2.75");
  await expect(panel.locator("[data-refund=badge]")).toHaveAttribute("data-tone", "urgent");
  await days.fill("3");
  await expect(panel).toHaveAttribute("data-status", "expired");
});

test("new terms undo a finished return, and time going back one that is under way", async ({ page, storybook }) => {
  const { canvas, panel, request, days, choose, sendReturn } = await openPlayground(page, storybook);
  await choose("instant");
  await sendReturn();
  await expect(panel).toContainText("You were refunded 0.08");
  await page.locator("input[name=price]").fill("2.5");
  await expect(canvas.locator("[data-refund-part=price]")).toHaveText("2.5 ETH");
  await expect(request).toBeVisible();
  await expect(panel).not.toContainText("You were refunded");

  await choose("on demand");
  await days.fill("5");
  await sendReturn();
  await expect(panel.locator("[data-refund=strip]")).toHaveAttribute("data-step", "submitted");
  await days.fill("1");
  await expect(request).toBeVisible();
});

test("each outcome shows, and only the holder can sell", async ({ page, storybook }) => {
  const { canvas, panel, choose, sendReturn } = await openPlayground(page, storybook);
  await choose("instant");
  await page.locator("select[id*=outcome]").selectOption("declined");
  await sendReturn();
  await expect(canvas.getByText("The buyer declined in their wallet")).toBeVisible();
  await page.locator("select[id*=outcome]").selectOption("dropped");
  await sendReturn();
  await expect(panel).toContainText("The network dropped the request.");

  await page.locator("[name*=deadlineInDays]").fill("0");
  await expect(canvas.getByRole("button", { name: "Sell" })).toBeVisible();
  await choose("someone else");
  await expect(canvas.getByRole("button", { name: "Buy" })).toBeVisible();
  await expect(canvas.getByRole("button", { name: /Sell|Transfer/ })).toHaveCount(0);
});

test("the shop's own words follow the language, and English notes are not mirrored", async ({ page, storybook }) => {
  await page.goto(`${storybook.url}/iframe.html?id=prototypes-2-owned-item--eligible&globals=locale:de`);
  await expect(page.getByRole("button", { name: "Verkaufen" })).toBeVisible();
  await page.goto(`${storybook.url}/iframe.html?id=prototypes-2-owned-item--eligible&globals=locale:ar`);
  await expect(page.locator("[data-refund=panel]")).toHaveCSS("direction", "rtl");
  await expect(page.getByRole("button", { name: "Mine a block" })).toHaveCSS("direction", "ltr");
});
