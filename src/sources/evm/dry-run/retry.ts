import { withRetry } from "viem";
import { RefundError } from "../../../state/error.js";
import { isDeclined, isTooMuch, parseRpcError } from "../rpc/request.js";

const UNKNOWN_BLOCK = /header not found|unknown block|block.{0,80} not found|block ?out ?of ?range|missing trie node/i;

export function nodeIsBehind(): RefundError {
  return new RefundError("unreachable", "The node is behind a block that was already seen. Try again in a moment.");
}

/** A node that lacks the block answers as if it declined the request, which would pass for a missing feature. */
function rethrowIfBehind(error: unknown): never {
  throw UNKNOWN_BLOCK.test(parseRpcError(error).text) ? nodeIsBehind() : error;
}

/** Behind a load balancer, the next try may reach a node that is well and up to date. */
export function retried<Result>(work: () => Promise<Result>): Promise<Result> {
  return withRetry(() => work().catch(rethrowIfBehind), {
    retryCount: 3,
    delay: 50,
    shouldRetry: ({ count, error }) =>
      error instanceof RefundError
        ? error.code === "unreachable"
        : count === 0 && !isDeclined(error) && !isTooMuch(error),
  });
}
