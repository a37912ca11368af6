// Makes the pictures in docs/images from their stories: npm run docs:pictures
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../browser.mjs";
import { root } from "../commands.mjs";
import { openStage } from "./stage.mjs";
import { serveStorybook } from "./storybook.mjs";

// By the name of the component's page.
const COMPONENTS = {
  "refund-badge": "refundbadge--on-a-listing",
  "deadline-tooltip": "deadlinetooltip--open",
  "countdown-timer": "countdowntimer--open",
  "refund-terms": "refundterms--open",
  "resale-note": "resalenote--open",
  "listing-card": "listingcard--resale",
  "purchase-modal": "purchasemodal--open",
  "refund-button": "refundbutton--open",
  "confirm-modal": "confirmmodal--open",
  "refund-status-strip": "refundstatusstrip--confirmed",
  "refund-panel": "refundpanel--open",
  "returns-center": "returnscenter--with-items",
  "return-receipt": "returnreceipt--paid",
  "add-to-calendar": "addtocalendar--open",
};
const PICTURES = [
  { file: "states.png", story: "designers-five-states--five-states", width: 1216, deviceScaleFactor: 1.5 },
  ...Object.entries(COMPONENTS).map(([page, story]) => ({
    file: `components/${page}.png`,
    story: `components-${story}`,
    width: 720,
  })),
];
const MARGIN = 16;

/** Runs in the page. The box around the dialog if one is open, and otherwise around all of the kit. */
function boxAroundKit(margin) {
  const dialog = document.querySelector("[data-refund=modal], [data-refund=purchase]");
  const parts = dialog ? [dialog] : [...document.querySelectorAll("[data-refund], figcaption")];
  const boxes = parts.map((part) => part.getBoundingClientRect()).filter(({ width }) => width > 1);
  const [x, y] = ["left", "top"].map((side) => Math.max(0, Math.min(...boxes.map((box) => box[side])) - margin));
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])) + margin);
  return { x, y, width: right - x, height: bottom - y };
}

const storybook = await serveStorybook();
const browser = await chromium.launch(launchOptions());
try {
  for (const { file, story, width, deviceScaleFactor } of PICTURES) {
    const variant = { viewport: { width, height: 1100 }, deviceScaleFactor, globals: { theme: "light" } };
    const stage = await openStage(browser, storybook.url, variant);
    await stage.show(story);
    const clip = await stage.page.evaluate(boxAroundKit, MARGIN);
    await stage.page.screenshot({ path: join(root, "docs/images", file), clip, fullPage: true });
    await stage.close();
    console.log(`docs/images/${file}`);
  }
} finally {
  await browser.close();
  await storybook.close();
}
