import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { diffPictures } from "./diff.mjs";
import { openStage, setUpOf, VARIANTS } from "./stage.mjs";

/**
 * @typedef {object} Comparison
 * @property {string} id
 * @property {string} variant
 * @property {"same" | "changed" | "added" | "removed" | "broken"} verdict
 * @property {string} [failure]
 * @property {number} [pixels]
 * @property {{ before?: Buffer, after?: Buffer }} pages
 * @property {{ before: Buffer, after: Buffer, diff: Buffer }} [crops]
 */

/**
 * Photographs the stories of a ref's Storybook and of the working tree's, in one variant.
 * @returns {AsyncGenerator<Comparison>}
 */
export async function* compareStories(browser, [ref, tree], ids, variant) {
  const cameras = [ref, tree].map((storybook) => cameraFor(browser, storybook, variant));
  // Beside the ref's build, so that they are dropped with it. The working tree is always photographed anew.
  const kept = join(ref.folder, "pictures", setUpOf(browser), variant);
  for (const id of ids) {
    const [before, after] = await Promise.all([
      keptOr(join(kept, `${id}.png`), () => cameras[0].photograph(id)),
      cameras[1].photograph(id),
    ]);
    yield { id, variant, ...verdictOf(before, after), pages: { before: before?.picture, after: after?.picture } };
  }
  await Promise.all(cameras.map((camera) => camera.close()));
}

/** Opens its page only once there is something to photograph. */
function cameraFor(browser, { url, stories }, variant) {
  let opening;
  return {
    async photograph(id) {
      if (!stories.some((story) => story.id === id)) return undefined;
      const stage = await (opening ??= openStage(browser, url, VARIANTS[variant]));
      const failure = await stage.show(id).catch((error) => error.message);
      return { failure, picture: await stage.screenshot() };
    },
    close: async () => (await opening)?.close(),
  };
}

async function keptOr(file, photograph) {
  if (existsSync(file)) return { picture: readFileSync(file) };
  const taken = await photograph();
  if (!taken || taken.failure) return taken;
  mkdirSync(join(file, ".."), { recursive: true });
  // Written aside and renamed, so that a run that is cut short keeps no half picture.
  writeFileSync(`${file}.${process.pid}`, taken.picture);
  renameSync(`${file}.${process.pid}`, file);
  return taken;
}

function verdictOf(before, after) {
  if (!after) return { verdict: "removed" };
  if (after.failure) return { verdict: "broken", failure: after.failure };
  if (!before) return { verdict: "added" };
  const difference = diffPictures(before.picture, after.picture);
  return difference ? { verdict: "changed", ...difference } : { verdict: "same" };
}
