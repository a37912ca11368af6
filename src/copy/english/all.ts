import { centreEnglish } from "./centre.js";
import { controlsEnglish } from "./controls.js";
import { listingEnglish } from "./listing.js";
import { returnsEnglish } from "./returns.js";
import { termsEnglish } from "./terms.js";

export type English = typeof listingEnglish &
  typeof termsEnglish &
  typeof returnsEnglish &
  typeof controlsEnglish &
  typeof centreEnglish;

/** A function, so that a bundler drops these words from a page that shows only badges. */
export function allEnglish(): English {
  return { ...listingEnglish, ...termsEnglish, ...returnsEnglish, ...controlsEnglish, ...centreEnglish };
}
