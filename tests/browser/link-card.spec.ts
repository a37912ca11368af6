import { expect } from "@playwright/test";
import { button, part, pressAt, returnWithoutNavigating, test } from "./host-fixture.js";

test.use({ hasTouch: true });

for (const way of ["href", "anchor", "handler"]) {
  test(`a card that is one big link (${way}) navigates only when the card itself is pressed`, async ({
    page,
    show,
  }) => {
    await show("LinkCard", { way, item: { paysPercent: 50 } });
    await expect(button(page, "Request return")).toBeVisible();

    await pressAt(part(page, "badge"), "tap");
    await part(page, "tooltip").tap();
    await page.keyboard.press("Escape");

    await button(page, "Request return").click();
    await expect(part(page, "modal")).toBeVisible();
    await pressAt(page.locator("[data-refund=card] [data-refund-part=media]"));
    await expect(part(page, "modal")).toHaveCount(0);

    await returnWithoutNavigating(page);

    await pressAt(page.locator("[data-refund-part=media]"));
    await expect(page).toHaveURL(/#item$/);
  });
}
