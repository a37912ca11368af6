import { diffPictures } from "./diff.mjs";
import { openStage, VARIANTS } from "./stage.mjs";

/**
 * @typedef {object} Comparison
 * @property {string} id
 * @property {string} variant
 * @property {"same" | "changed" | "added" | "removed" | "broken"} verdict
 * @property {string} [detail]
 * @property {{ before?: Buffer, after?: Buffer, diff?: Buffer }} pictures
 */

/**
 * Photographs the stories in two served Storybooks, in one variant.
 * @returns {AsyncGenerator<Comparison>}
 */
export async function* compareStories(browser, storybooks, ids, variant) {
  const stages = await Promise.all(storybooks.map(({ url }) => openStage(browser, url, VARIANTS[variant])));
  for (const id of ids) {
    const [before, after] = await Promise.all(
      storybooks.map(({ stories }, side) => stories.some((story) => story.id === id) && photograph(stages[side], id)),
    );
    const { diff, ...judgement } = judge(before, after);
    yield { id, variant, ...judgement, pictures: { before: before.picture, after: after.picture, diff } };
  }
  await Promise.all(stages.map((stage) => stage.close()));
}

async function photograph(stage, id) {
  const failure = await stage.show(id).catch((error) => error.message);
  return { failure, picture: await stage.screenshot() };
}

function judge(before, after) {
  if (!after) return { verdict: "removed" };
  if (after.failure) return { verdict: "broken", detail: after.failure };
  if (!before) return { verdict: "added" };
  const difference = diffPictures(before.picture, after.picture);
  if (!difference) return { verdict: "same" };
  return { verdict: "changed", detail: `${difference.pixels} pixels`, diff: difference.diff };
}
