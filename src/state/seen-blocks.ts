/** `minedAt` is in milliseconds since 1970. */
interface Block {
  height: number;
  minedAt: number;
}

// A block dated this far ahead is on a development chain whose clock was moved on.
const MOVED_ON = 1_800_000;

/** The first block seen on a chain and the newest, which tell a chain that has started again from a node that lags. */
export class SeenBlocks {
  #blocks: (Block & { seenAt: number })[] = [];

  /** On one chain a higher block is never older, however far a node lags. */
  isReset({ height, minedAt }: Block): boolean {
    return this.#blocks.some((seen) => {
      const ahead = height - seen.height;
      // If its clock had been moved on, the sign is a lower block that was mined after the higher one was seen.
      const isMinedSince = seen.minedAt > Date.now() + MOVED_ON && minedAt > seen.seenAt && minedAt <= Date.now();
      return ahead * (minedAt - seen.minedAt) < 0 || (ahead < 0 && isMinedSince);
    });
  }

  add(block: Block, seenAt = Date.now()): void {
    if (block.height <= (this.#blocks.at(-1)?.height ?? -1)) return;
    this.#blocks = [...this.#blocks.slice(0, 1), { ...block, seenAt }];
  }
}
