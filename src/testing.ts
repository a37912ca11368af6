export { demoSource } from "./sources/demo/index.js";
export { samplePlans, sampleStates } from "./sources/demo/samples.js";
export type { RefundSample } from "./sources/demo/samples.js";
export type { DemoItem, DemoOptions, DemoOutcome, DemoShape, DemoSource, DemoWallet } from "./sources/demo/types.js";
