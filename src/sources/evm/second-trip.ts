// All that a read may need after its first round trip, as one chunk. Few pages ever load it.
export { followUp } from "./read/follow-up.js";
export { lookBack } from "./time/look-back.js";
