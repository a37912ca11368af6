import { createHash } from "node:crypto";

/** Random choices that depend only on the seed's parts. */
export function dice(...seed: unknown[]) {
  let throws = 0;
  const roll = () => createHash("sha256").update(`${seed}/${throws++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    chance: (share: number) => roll() < share,
    pick: <T>(choices: readonly T[]) => choices[Math.floor(roll() * choices.length)],
  };
}
