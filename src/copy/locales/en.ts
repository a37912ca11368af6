import { defineCopy } from "../define-copy.js";
import type { RefundCopy } from "../types.js";

export const en: RefundCopy = defineCopy({});
export default en;
