import { type EvmClient, wrappers } from "./request.js";

/** A client that changes requests and hands them on to `request`, which slows and repeats them only there. */
export function wrapClient(
  { chain }: EvmClient,
  ask: (method: string, params: unknown[]) => Promise<unknown>,
): EvmClient {
  const wrapper = {
    chain,
    request: ({ method, params }: { method: string; params: unknown[] }) => ask(method, params),
  };
  wrappers.add(wrapper);
  return wrapper;
}
