const PALETTES = {
  Dune: ["#ffd9a8", "#ff9d6c", "#fff6e0", "#e2703a", "#b4482b", "#6e2a24"],
  Tide: ["#cdeffd", "#7cc4f0", "#ffffff", "#2f8fd0", "#1b5fa8", "#12346b"],
  Ember: ["#3a1650", "#d9485f", "#ffc56b", "#8c2358", "#561a4d", "#2a1038"],
  Slate: ["#e6e9f0", "#b3bccd", "#ffffff", "#7e8aa3", "#525d78", "#2c3348"],
  Moss: ["#f3f6d2", "#bfe0a0", "#fffdf0", "#62a86b", "#327a58", "#174a3f"],
  Iris: ["#fbdcf1", "#b9a2f5", "#fff4fb", "#8468e0", "#5740b0", "#2e2270"],
};

export type PrintName = keyof typeof PALETTES;

/** A landscape drawn on the spot, so that no story needs the network. */
export function artOf(name: PrintName): string {
  const [sky, horizon, sun, ...hills] = PALETTES[name];
  const shift = (Object.keys(PALETTES).indexOf(name) * 47) % 120;
  const ridges = hills.map((colour, index) => {
    const [y, swing] = [205 + index * 48, (index + shift) % 2 ? 70 : -70];
    return `<path fill="${colour}" d="M0 ${y}C${90 + shift} ${y + swing} ${190 + shift} ${y - swing} 400 ${y}V400H0z"/>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 400">
    <linearGradient id="sky" x2="0" y2="0.6"><stop stop-color="${sky}"/><stop offset="1" stop-color="${horizon}"/></linearGradient>
    <path fill="url(#sky)" d="M0 0h400v400H0z"/><circle cx="${270 - shift}" cy="150" r="46" fill="${sun}"/>${ridges.join("")}
  </svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}
