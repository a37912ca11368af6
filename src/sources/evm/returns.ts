// Loaded on demand, as one chunk: once a dry run has passed, no failed import can strand the return.
export { prepare } from "./dry-run/prepare.js";
export { check } from "./transactions/check.js";
export { intend, send } from "./transactions/send.js";
