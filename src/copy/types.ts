import type { English } from "./english/all.js";

/** Every string that a person reads. A `{name}` is filled in when it is shown. */
export type RefundWords = English;

declare const checked: unique symbol;

/** Words that have passed the vocabulary rules. Only `defineCopy` makes one. Plain data, so a server can pass it on. */
export interface RefundCopy {
  readonly [checked]: true;
  readonly language: string;
  readonly dir?: "ltr" | "rtl";
  readonly words: Readonly<RefundWords>;
  readonly seal: number;
}

export interface RefundWording {
  /** Default: English. */
  copy?: RefundCopy;
  /** A BCP 47 tag for dates and numbers. Default: the copy's language. */
  locale?: string;
  /** Default: the device's. */
  timeZone?: string;
  /** Milliseconds since 1970. Without it no text depends on the time, and there is no countdown. */
  now?: number;
}
