// All that a badge does not wait for, as one chunk.
export { check } from "./check.js";
export { dryRunOffers } from "./dry-run-offers.js";
export { prepare } from "./prepare.js";
export { intend, send } from "./send.js";
