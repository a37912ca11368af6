// Written out because `key` cannot wait for WebCrypto, and a hashing library would be a third of this entry's size.

/** FIPS 180-4 for up to 55 bytes, which is one block. Hex in and out. It checks addresses for typos, no more. */
export function sha256(hex: string): string {
  const primes: number[] = [];
  for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);
  const initial = primes.slice(0, 8).map((prime) => (Math.sqrt(prime) * 2 ** 32) | 0);
  const words = `${hex}8`
    .padEnd(128, "0")
    .match(/.{8}/g)!
    .map((word) => parseInt(word, 16));
  words[15] = hex.length * 4;

  const final = primes.reduce((state, prime, round) => {
    const [a, b, c, d, e, f, g, h] = state as [number, number, number, number, number, number, number, number];
    const [early, late] = [words[round + 1]!, words[round + 14]!];
    const word = words[round]!;
    words.push(
      (word + (mix(early, 7, 18) ^ (early >>> 3)) + words[round + 9]! + (mix(late, 17, 19) ^ (late >>> 10))) | 0,
    );
    const first = h + mix(e, 6, 11, 25) + ((e & f) ^ (~e & g)) + ((Math.cbrt(prime) * 2 ** 32) | 0) + word;
    const second = mix(a, 2, 13, 22) + ((a & b) ^ (a & c) ^ (b & c));
    return [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
  }, initial);
  return final.map((word, index) => ((word + initial[index]!) >>> 0).toString(16).padStart(8, "0")).join("");
}

function mix(word: number, ...rotations: number[]): number {
  return rotations.reduce((sum, bits) => sum ^ ((word >>> bits) | (word << (32 - bits))), 0);
}
