import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

const FROZEN_TIME = Date.UTC(2030, 2, 1, 12);
const DESKTOP = { width: 1024, height: 640 };
const STORY_TIMEOUT = 60_000;

/** Chromium's flags for pixels that depend on the page alone, and not on what was painted before or on a GPU. */
export const STEADY_RENDERING = [
  "--disable-gpu",
  "--disable-partial-raster",
  "--disable-skia-runtime-opts",
  "--disable-lcd-text",
];

/** The ways in which every story is looked at. */
export const VARIANTS = {
  light: { viewport: DESKTOP, globals: { theme: "light" } },
  dark: { viewport: DESKTOP, globals: { theme: "dark" } },
  phone: { viewport: { width: 320, height: 640 }, globals: { theme: "light" } },
  arabic: { viewport: DESKTOP, globals: { theme: "light", locale: "ar" } },
  pseudo: { viewport: DESKTOP, globals: { theme: "light", locale: "en-XA" } },
};

/** Names what a picture depends on besides its story: the browser, and this file. */
export function setUpOf(browser) {
  return createHash("sha256")
    .update(browser.version())
    .update(readFileSync(import.meta.filename))
    .digest("hex")
    .slice(0, 16);
}

/** One page of a served Storybook, at a frozen time, that shows story after story without a reload. */
export async function openStage(browser, url, { globals, ...contextOptions }) {
  const context = await browser.newContext({
    locale: "en-US",
    timezoneId: "UTC",
    reducedMotion: "reduce",
    ...contextOptions,
  });
  const page = await context.newPage();
  // The page cannot see a chunk that is still on its way.
  const loading = new Set();
  page.on("request", (request) => loading.add(request));
  for (const end of ["requestfinished", "requestfailed"]) page.on(end, (request) => loading.delete(request));
  const rest = async () => {
    do await page.evaluate(comeToRest);
    while (loading.size);
  };
  await page.addInitScript((time) => void (Date.now = () => time), FROZEN_TIME);
  await page.goto(`${url}/iframe.html`);
  await page.waitForFunction(() => window.__STORYBOOK_PREVIEW__?.storyStoreValue);
  // The addon would run axe after every story, and tell only its own panel.
  const settings = { globals: { ...globals, a11y: { manual: true } } };
  await page.evaluate((settings) => window.__STORYBOOK_PREVIEW__.onUpdateGlobals(settings), settings);
  // A face that is first needed midway through a story would be a race.
  await page.evaluate(() => Promise.all([...document.fonts].map((face) => face.load())));

  return {
    page,
    /** Resolves once the story's play function has ended and the page is still. Rejects if either failed. */
    async show(id) {
      const failure = await page.evaluate(playStory, { id, timeout: STORY_TIMEOUT });
      if (failure) throw new Error(`${id}: ${failure}`);
      await rest();
    },
    /** Of the whole page. The window grows first, since parts do some of their work only once they are on screen. */
    async screenshot() {
      const viewport = page.viewportSize();
      const height = await page.evaluate(() => document.documentElement.scrollHeight);
      const isTaller = height > viewport.height;
      if (isTaller) await page.setViewportSize({ ...viewport, height }).then(rest);
      await page.evaluate(paintAfresh);
      const picture = await page.screenshot({ fullPage: true, animations: "disabled" });
      if (isTaller) await page.setViewportSize(viewport);
      return picture;
    },
    close: () => context.close(),
  };
}

/** Runs in the page. Resolves to what went wrong, if anything did. */
function playStory({ id, timeout }) {
  const channel = window.__STORYBOOK_ADDONS_CHANNEL__;
  return new Promise((resolve) => {
    const timer = setTimeout(() => end("It never finished."), timeout);
    const fail = (error) => end(error.message ?? error.description ?? JSON.stringify(error));
    const listeners = Object.entries({
      storyFinished: ({ storyId, status }) => storyId === id && end(status === "success" ? undefined : "It failed."),
      storyMissing: () => end("There is no such story."),
      storyErrored: fail,
      storyThrewException: fail,
      playFunctionThrewException: fail,
      unhandledErrorsWhilePlaying: fail,
    });
    function end(failure) {
      clearTimeout(timer);
      for (const [event, listener] of listeners) channel.off(event, listener);
      resolve(failure);
    }
    for (const [event, listener] of listeners) channel.on(event, listener);
    channel.emit("setCurrentStory", { storyId: id, viewMode: "story" });
  });
}

/** Runs in the page. Waits for its images, and for a few frames in which nothing changes or loads. */
async function comeToRest() {
  const frame = () => new Promise(requestAnimationFrame);
  const look = () => document.body.innerHTML + performance.getEntriesByType("resource").length;
  for (let last, stillFor = 0; stillFor < 3;) {
    for (const image of document.images) image.loading = "eager";
    await Promise.allSettled([...document.images].map((image) => image.decode()));
    await frame();
    const next = look();
    stillFor = next === last ? stillFor + 1 : 0;
    last = next;
  }
  scrollTo(0, 0);
}

/** Runs in the page. Chromium keeps the sub-pixel offset of a box that has moved, so its edges would depend on timing. */
function paintAfresh() {
  document.body.style.display = "none";
  document.body.getBoundingClientRect();
  document.body.style.display = "";
}
