import type { RefundTermsOffer, RefundWindow } from "./types.js";

export const DAY = 86_400_000;

/** No right of return. It also stands in where a window is not known, since it promises nothing. */
export const NO_WINDOW: RefundWindow = { status: "none", deadline: null };

/** The window as it stands at `now`. An estimated date opens and closes nothing: only the chain does. */
export function windowAt(window: RefundWindow, now: number): RefundWindow {
  const { status, deadline, opens } = window;
  if (status !== "open") return window;
  if (deadline && !deadline.estimated && now > deadline.at) return { status: "closed", deadline };
  if (!opens || opens.estimated || now < opens.at) return window;
  const { opens: _opens, ...started } = window;
  return started;
}

export function windowFromTerms(terms: RefundTermsOffer): RefundWindow {
  if (terms === "final-sale") return NO_WINDOW;
  if ("days" in terms) return { status: "open", deadline: null, days: terms.days };
  return { status: "open", deadline: { at: terms.until, estimated: false } };
}

export function isLastDay({ status, deadline }: RefundWindow, now: number): boolean {
  return status === "open" && !!deadline && deadline.at - now < DAY;
}

/** The next moment after `now` at which the window reads differently: it opens, enters its last day, or ends. */
export function nextTurn({ status, deadline, opens }: RefundWindow, now: number): number {
  if (status !== "open") return Infinity;
  const end = deadline ? deadline.at + 1 : Infinity;
  const ending = now < end - DAY ? end - DAY : now < end ? end : Infinity;
  return opens && now < opens.at ? Math.min(opens.at, ending) : ending;
}
