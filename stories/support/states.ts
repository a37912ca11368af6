import type { SampleName } from "./samples.js";

export function inState<const Args = object>(sample: SampleName, args?: Args): { args: { sample: SampleName } & Args } {
  return { args: { sample, ...args! } };
}

// The five states and the two ways of not knowing. Every component's stories export these.
export const Open = inState("open");
export const Pending = inState("pending");
export const Expired = inState("expired");
export const NonRefundable = inState("nonRefundable");
export const Rejected = inState("rejectedExpired");
export const Loading = inState("loading");
export const Unavailable = inState("unavailable");
