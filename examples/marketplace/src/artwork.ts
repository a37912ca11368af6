/** A picture of dunes, the same for the same hue and seed. */
export function artwork(hue: number, seed: number): string {
  const wave = (step: number): number => Math.round(Math.sin(seed * 12.9 + step * 78.2 + hue) * 34);
  const dunes = [0, 1, 2, 3].map((row) => {
    const y = 190 + row * 46;
    const ridge = `M0 ${y + wave(row) / 2}C130 ${y - 40 + wave(row + 4)} 250 ${y + 40 + wave(row + 8)} 400 ${y + wave(row + 12) / 2}`;
    return `<path d="${ridge}V400H0Z" fill="hsl(${hue - row * 9} ${62 - row * 4}% ${66 - row * 13}%)"/>`;
  });
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 400">` +
    `<linearGradient id="sky" x2="0" y2="1"><stop stop-color="hsl(${hue - 16 + wave(20) / 3} 72% 80%)"/>` +
    `<stop offset=".6" stop-color="hsl(${hue + 8} 85% 93%)"/></linearGradient>` +
    `<rect width="400" height="400" fill="url(#sky)"/>` +
    `<circle cx="${200 + wave(21) * 3.5}" cy="${130 + wave(22) / 2}" r="34" fill="#fffdf6"/>${dunes.join("")}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}
