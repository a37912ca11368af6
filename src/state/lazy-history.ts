import { toRefundError } from "./error.js";

const METHODS = ["findItems", "findReturns", "verifyReturn", "explain", "findSample"] as const;

type History = Record<(typeof METHODS)[number], (...args: never[]) => Promise<unknown>>;

/** Stands in for the history methods, so that their code is imported only once one is called. */
export function lazyHistory<Methods extends History>(load: () => Promise<Methods>): Methods {
  const methods = {} as History;
  for (const name of METHODS) {
    methods[name] = async (...args) =>
      (await load().catch((cause) => Promise.reject(toRefundError(cause))))[name](...args);
  }
  return methods as Methods;
}
