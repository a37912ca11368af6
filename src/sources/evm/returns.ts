// Loaded on demand, as one chunk: once a dry run has passed, no failed import can strand the return.
import { prepare as plan } from "./dry-run/prepare.js";
import { reviewClaim } from "./transactions/review-claim.js";

export { check } from "./transactions/check.js";
export { intend, send } from "./transactions/send.js";

export const prepare: typeof plan = (chainOf, lines, context) => plan(chainOf, lines, context, reviewClaim);
