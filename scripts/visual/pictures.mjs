// Makes the pictures in docs/images from their stories: node scripts/visual/pictures.mjs
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../browser.mjs";
import { root } from "../commands.mjs";
import { openStage } from "./stage.mjs";
import { serveStorybook } from "./storybook.mjs";

const PICTURES = [{ file: "states.png", story: "designers-five-states--five-states", theme: "light", width: 1216 }];

const storybook = await serveStorybook();
const browser = await chromium.launch(launchOptions());
try {
  for (const { file, story, theme, width } of PICTURES) {
    const variant = { viewport: { width, height: 200 }, deviceScaleFactor: 2, globals: { theme } };
    const stage = await openStage(browser, storybook.url, variant);
    await stage.show(story);
    await stage.page.locator(".page").screenshot({ path: join(root, "docs/images", file) });
    console.log(`docs/images/${file}`);
  }
} finally {
  await browser.close();
  await storybook.close();
}
