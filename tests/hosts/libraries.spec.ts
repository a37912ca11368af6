import { expect } from "@playwright/test";
import {
  button,
  expectPageTakesClicks,
  isOnTop,
  openDialog,
  part,
  return40,
  test,
  untilListening,
} from "../browser/host-fixture.js";

const DIALOGS = [
  ...["Radix's dialog", "MUI's dialog", "MUI's drawer", "MUI's popover", "React Aria's modal"],
  ...["Headless UI's dialog", "Base UI's dialog", "Vaul's drawer"],
];

async function expectClosedAlone(page) {
  await expect(part(page, "modal")).toHaveCount(0);
  await expect(button(page, "Request return")).toBeFocused();
}

async function expectHostGone(page) {
  await expect(page.locator("#host")).toHaveCount(0);
  await expectPageTakesClicks(page);
}

for (const library of DIALOGS) {
  test.describe(`in ${library}`, () => {
    async function open({ page, show }, options) {
      await show("InDialog", { library, ...options });
      await button(page, "Open").click();
      await button(page, "Request return").click({ trial: true });
      await untilListening(page);
    }

    for (const isBeside of [false, true]) {
      const place = isBeside ? "rendered beside it" : "rendered inside it";
      test(`40 of 100 go back, and Escape closes one dialog at a time (${place})`, async ({ page, show }) => {
        await open({ page, show }, { isBeside });
        await button(page, "Request return").click();
        await return40(page);
        await openDialog(page);
        await page.keyboard.press("Escape");
        await expectClosedAlone(page);
        await page.keyboard.press("Escape");
        await expectHostGone(page);
      });
    }

    test("Tab stays in ours, and a click outside closes one dialog at a time", async ({ page, show }) => {
      await open({ page, show });
      await button(page, "Request return").click();
      await expect(button(page, "Confirm return")).toBeEnabled();
      const [first, last] = [page.getByLabel("Quantity"), button(page, "Confirm return")];
      const presses = [
        ["Shift+Tab", last],
        ["Tab", first],
        ["Shift+Tab", last],
        ["Shift+Tab", button(page, "Cancel")],
      ];
      for (const [key, stop] of presses) {
        await page.keyboard.press(key);
        await expect(stop).toBeFocused();
      }
      await page.mouse.click(1200, 20);
      await expectClosedAlone(page);
      await page.mouse.click(1100, 20);
      await expectHostGone(page);
    });

    test("the tooltip opens only when asked, on top, and Tab reaches its link", async ({ page, show }) => {
      await open({ page, show });
      await part(page, "badge").hover();
      await expect.poll(() => isOnTop(part(page, "tooltip"))).toBe(true);
      await page.keyboard.press("Escape");
      await expect(part(page, "tooltip")).toHaveCount(0);
      await button(page, "Request return").focus();
      await page.keyboard.press("Shift+Tab");
      await expect(part(page, "tooltip")).toBeVisible();
      await page.keyboard.press("Tab");
      await expect(part(page, "tooltip").getByRole("link")).toBeFocused();
      await page.keyboard.press("Tab");
      await expect(button(page, "Request return")).toBeFocused();
      await page.keyboard.press("Escape");
      await expect(page.locator("#host")).toHaveCount(0);

      // With its chunk loaded, an unasked tooltip would be there at once, and take the Escape.
      await page.mouse.move(0, 0);
      await button(page, "Open").press("Enter");
      await expect(button(page, "Request return")).toBeVisible();
      await untilListening(page);
      await page.keyboard.press("Escape");
      await expectHostGone(page);
    });

    test("when the host closes, ours goes with it, or stays if it was rendered beside", async ({ page, show }) => {
      for (const isBeside of [false, true]) {
        await open({ page, show }, { isBeside });
        await openDialog(page);
        await page.evaluate(() => window.closeHost());
        await expect(page.locator("#host")).toHaveCount(0);
        if (isBeside) await return40(page);
        await expectPageTakesClicks(page);
      }
    });

    test.describe("on a phone", () => {
      test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 500 } });

      test("a finger scrolls our dialog, and a tap in it leaves the host open", async ({ page, show }) => {
        await show("InDialog", { library });
        await button(page, "Open").tap();
        await button(page, "Request return").tap();
        await part(page, "modal").getByRole("heading").tap();
        const devtools = await page.context().newCDPSession(page);
        const touch = (type, y) =>
          devtools.send("Input.dispatchTouchEvent", { type, touchPoints: y ? [{ x: 20, y }] : [] });
        await part(page, "modal").evaluate((modal) => (modal.onscrollend = () => (window.hasScrolled = true)));
        await touch("touchStart", 300);
        for (let y = 280; y > 100; y -= 20) await touch("touchMove", y);
        await touch("touchEnd");
        // A tap on something that still glides only stops it.
        await page.waitForFunction(() => window.hasScrolled);
        expect(await part(page, "modal").evaluate((modal) => modal.scrollTop)).toBeGreaterThan(20);
        await button(page, "Cancel").tap();
        await expectClosedAlone(page);
      });
    });
  });
}

async function chooseReturn(page) {
  await button(page, "Actions").click();
  await expect(page.getByRole("menu")).toBeVisible();
  await untilListening(page);
  await page.getByRole("menuitem", { name: "Return" }).click();
}

for (const library of ["Radix", "MUI", "Base UI", "Headless UI", "React Aria"]) {
  test(`opened from ${library}'s menu, it can be cancelled twice and then returns 40`, async ({ page, show }) => {
    await show("FromMenu", { library });
    for (let round = 0; round < 2; round++) {
      await chooseReturn(page);
      await expect(page.locator("[role=menu]")).toHaveCount(0);
      await expect(part(page, "modal")).toBeFocused();
      await button(page, "Cancel").click();
      await expect(button(page, "Actions")).toBeFocused();
    }
    await chooseReturn(page);
    await return40(page);
    await expectPageTakesClicks(page);
  });

  if (library === "React Aria") continue;
  test(`inside ${library}'s open menu, it takes the keys and returns 40`, async ({ page, show }) => {
    await show("InMenu", { library });
    await chooseReturn(page);
    await expect(part(page, "modal")).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(part(page, "modal")).toHaveCount(0);
    await page.getByRole("menuitem", { name: "Return" }).click();
    await return40(page);
    await page.keyboard.press("Escape");
    await expectPageTakesClicks(page);
  });
}

for (const library of ["Radix's dialog", "MUI's dialog"]) {
  test(`given the body as its container, it still takes the keys from ${library}`, async ({ page, show }) => {
    await show("InBody", { library });
    await page.addStyleTag({ content: ":root { --refund-z-index: 3000 }" });
    await button(page, "Request return").click();
    await return40(page);
  });
}

test("a host's select inside our dialog opens, chooses and closes on its own", async ({ page, show }) => {
  await show("WithSelect");
  // The dialog changes size as its terms come in, which would move the select from under the pointer.
  await expect(button(page, "Confirm purchase")).toBeEnabled();
  const ways = [
    () => page.getByRole("option", { name: "2" }).click(),
    () => page.keyboard.press("Escape"),
    () => page.mouse.click(5, 5),
  ];
  for (const close of ways) {
    await page.getByRole("combobox").click();
    await expect(page.locator("[role=option]:focus")).toBeVisible();
    await untilListening(page);
    await close();
    await expect(page.getByRole("combobox")).toBeFocused();
    await expect(page.getByRole("combobox")).toHaveText("2");
  }
});
