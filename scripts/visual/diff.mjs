import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";

// Enough around a change to tell what it is part of.
const MARGIN = { x: 120, y: 40 };

/**
 * Nothing if two PNGs are the same to the last bit of the last pixel. Otherwise how many pixels differ, and before,
 * after and diff, each cropped to them.
 */
export function diffPictures(before, after) {
  if (before.equals(after)) return undefined;
  const pictures = [before, after].map((picture) => PNG.sync.read(picture));
  const [width, height] = ["width", "height"].map((side) => Math.max(...pictures.map((picture) => picture[side])));
  const [first, second] = pictures.map((picture) => padded(picture, width, height));
  const diff = new PNG({ width, height });
  // Any tolerance would pass a pale green that had turned pale red.
  const options = { threshold: 0, includeAA: true, diffMask: true, diffColor: [255, 0, 110] };
  const pixels = pixelmatch(first.data, second.data, diff.data, width, height, options);
  if (!pixels) return undefined;
  const box = boxAround(diff);
  return { pixels, crops: { before: crop(first, box), after: crop(second, box), diff: crop(diff, box) } };
}

/** In magenta, so that a page that only grew by blank space differs too. */
function padded(picture, width, height) {
  const canvas = new PNG({ width, height });
  canvas.data.fill(Buffer.from([255, 0, 255, 255]));
  PNG.bitblt(picture, canvas, 0, 0, picture.width, picture.height, 0, 0);
  return canvas;
}

/** Around all of a mask that is not transparent. */
function boxAround({ data, width, height }) {
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (!data[pixel * 4 + 3]) continue;
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), y + 1];
  }
  const [x, y] = [Math.max(0, left - MARGIN.x), Math.max(0, top - MARGIN.y)];
  return { x, y, width: Math.min(width, right + MARGIN.x) - x, height: Math.min(height, bottom + MARGIN.y) - y };
}

function crop(picture, { x, y, width, height }) {
  const part = new PNG({ width, height });
  PNG.bitblt(picture, part, x, y, width, height, 0, 0);
  return PNG.sync.write(part);
}
