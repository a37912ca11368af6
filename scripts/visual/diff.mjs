import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";

/** Nothing if two PNGs are the same to the last bit of the last pixel. Otherwise how many differ, and a picture of them. */
export function diffPictures(before, after) {
  if (before.equals(after)) return undefined;
  const pictures = [before, after].map((picture) => PNG.sync.read(picture));
  const [width, height] = ["width", "height"].map((side) => Math.max(...pictures.map((picture) => picture[side])));
  const [first, second] = pictures.map((picture) => padded(picture, width, height));
  const diff = new PNG({ width, height });
  // Any tolerance would pass a pale green that had turned pale red.
  const pixels = pixelmatch(first.data, second.data, diff.data, width, height, { threshold: 0, includeAA: true });
  return pixels ? { pixels, diff: PNG.sync.write(diff) } : undefined;
}

/** In magenta, so that a page that only grew by blank space differs too. */
function padded(picture, width, height) {
  const canvas = new PNG({ width, height });
  canvas.data.fill(Buffer.from([255, 0, 255, 255]));
  PNG.bitblt(picture, canvas, 0, 0, picture.width, picture.height, 0, 0);
  return canvas;
}
