import { expect } from "@playwright/test";
import { openStage, VARIANTS } from "../../scripts/visual/stage.mjs";
import { test } from "./fixture";

const SHARDS = 4;

/** Runs in the page. Turns each control through its values, clears it, and gives what went wrong. */
async function turnControls(storyId) {
  const preview = window.__STORYBOOK_PREVIEW__;
  const { argTypes, initialArgs, parameters } = await preview.loadStory({ storyId });
  const valuesOf = ({ control, options }) => {
    if (options) return options;
    if (control.type === "boolean") return [true, false];
    if (control.type === "range") return [control.min ?? 0, control.max];
    if (control.type === "number") return [0, -1, 0.1234567891, 1e308];
    if (control.type === "text") return ["", "<b>".repeat(100)];
    throw new Error(`A control of type "${control.type}" is offered, and no values are known for it.`);
  };
  const faults = [];
  let turns = 0;
  for (const [name, argType] of Object.entries(parameters.controls?.disable ? {} : argTypes)) {
    if (!argType.control || argType.control.disable) continue;
    for (const value of [...valuesOf(argType), undefined, initialArgs[name]]) {
      await preview.onUpdateArgs({ storyId, updatedArgs: { [name]: value } });
      await new Promise((resolve) => setTimeout(resolve));
      turns++;
      const text = document.body.classList.contains("sb-show-errordisplay")
        ? document.querySelector("#error-message").textContent
        : /\b(NaN|undefined|Infinity|Invalid Date)\b|\{\w+\}/.exec(
            document.querySelector("#storybook-root").textContent,
          )?.[0];
      if (text) faults.push(`${storyId}: ${name} = ${value}: ${text}`);
    }
  }
  return { faults, turns };
}

for (let shard = 0; shard < SHARDS; shard++) {
  test(`every control of every story can be turned through its values (${shard + 1}/${SHARDS})`, async ({
    browser,
    storybook,
  }) => {
    test.setTimeout(600_000);
    const faults = [];
    let turns = 0;
    for (const { id } of storybook.stories.filter((_, index) => index % SHARDS === shard)) {
      // A page for each story, so that none begins while the last one's turns are still rendering.
      const stage = await openStage(browser, storybook.url, VARIANTS.light);
      stage.page.on("pageerror", (error) => faults.push(error.message));
      await stage.show(id);
      const result = await stage.page.evaluate(turnControls, id);
      faults.push(...result.faults);
      turns += result.turns;
      await stage.close();
    }
    expect(faults).toEqual([]);
    expect(turns).toBeGreaterThan(500);
  });
}

async function openDocs(page, { url }, component) {
  await page.goto(`${url}/iframe.html?viewMode=docs&id=components-${component}--docs`);
  const row = (name) =>
    page.locator(".docblock-argstable-body tr").filter({ has: page.getByText(name, { exact: true }) });
  return { main: page.locator(".docs-story").first(), row };
}

test("each docs page opens on an example that shows, and names each prop's type", async ({ page, storybook }) => {
  for (const { id } of storybook.docs.filter(({ title }) => title.startsWith("Components/"))) {
    const { main } = await openDocs(page, storybook, id.slice("components-".length, -"--docs".length));
    await expect(main.locator("[data-refund]").first(), id).toBeVisible();
    await expect(
      page.locator(".docblock-argstable td:nth-child(2)").getByText(/^union$|^unknown$|<unknown/),
      id,
    ).toHaveCount(0);
  }
});

test("a docs page gives defaults, controls for the item, and code that a developer would write", async ({
  page,
  storybook,
}) => {
  const { main, row } = await openDocs(page, storybook, "listingcard");
  await expect(row("sale").locator("td").nth(2)).toHaveText("primary");
  await row("name").getByRole("button", { name: "Set string" }).click();
  await row("name").getByRole("textbox").fill("Harbour #9");
  await page.locator("input[name=price]").fill("1.5");
  await row("deadlineInDays").getByRole("slider").fill("3");
  await expect(main).toContainText(/Mar 4, 2030.*Harbour #9.*1\.5\sETH|Harbour #9.*Mar 4, 2030.*1\.5\sETH/);
  await page.getByText("Show code").first().click();
  await expect(page.locator("pre.prismjs").first()).toContainText(
    "<ListingCard item={item} price={price} action={<BuyButton />} />",
  );
});

test("the tooltip's docs page shows a tooltip", async ({ page, storybook }) => {
  const { main } = await openDocs(page, storybook, "deadlinetooltip");
  const tops = () =>
    page.locator("[data-refund=tooltip]").evaluateAll((all) => all.map((each) => each.getBoundingClientRect().top));
  await expect(async () => {
    const { y, height } = await main.boundingBox();
    expect((await tops()).filter((top) => top > y && top < y + height)).toHaveLength(1);
  }).toPass();
});

for (const component of ["confirmmodal", "purchasemodal"]) {
  test(`with \`inline\` off, the ${component} page opens a dialog that can be closed`, async ({ page, storybook }) => {
    const { main, row } = await openDocs(page, storybook, component);
    await row("inline").getByRole("button", { name: "Set boolean" }).click();
    await expect(page.locator("[aria-modal=true], dialog:modal")).toBeVisible();
    await page.keyboard.press("Escape");
    await row("inline").locator("label").click();
    await expect(main.getByRole("button", { name: "Cancel" })).toBeVisible();
  });
}

test("the sheet's five columns stand side by side at 1440 px, each under its name", async ({ page, storybook }) => {
  await page.setViewportSize({ width: 1440, height: 1000 });
  await page.goto(`${storybook.url}/index.html?path=/story/designers-sheet--every-component`);
  const row = page.frameLocator("#storybook-preview-iframe").locator(".sheet-row").first();
  const names = ["RefundBadge", "ListingCard", "RefundPanel", "ConfirmModal", "PurchaseModal"];
  const topOf = async (name) => (await row.getByText(name).boundingBox()).y;
  // A story is hidden while it is prepared, and may still move between one measurement and the next.
  await expect(async () => expect(new Set(await Promise.all(names.map(topOf))).size).toBe(1)).toPass();
});
