// All that a badge does not wait for, as one chunk.
export { check } from "./check.js";
export { prepare } from "./prepare.js";
export { send } from "./send.js";
export { intend } from "./ticket.js";
export { dryRunOffers } from "./trials.js";
