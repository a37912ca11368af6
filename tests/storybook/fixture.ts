import { test as base } from "@playwright/test";
import { serveStorybook } from "../../scripts/visual/storybook.mjs";

export const test = base.extend({
  storybook: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, provide) => {
      const storybook = await serveStorybook();
      await provide(storybook);
      await storybook.close();
    },
    { scope: "worker", timeout: 300_000 },
  ],
});

/** Opens a story as a designer does, with the toolbar and the controls around it. */
export async function openInManager(page, { url }, story) {
  await page.setViewportSize({ width: 1440, height: 1000 });
  await page.goto(`${url}/index.html?path=/story/${story}`);
  return page.frameLocator("#storybook-preview-iframe");
}
