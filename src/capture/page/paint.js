// Turns texels into the colours that show them.

/**
 * @import { Texels } from "./images.js"
 * @typedef {{black: number, white: number, gamma: boolean}} Levels
 */

const SHADES = 255 * 64;
const NOT_A_NUMBER = [255, 0, 255];
const CHANGED = [255, 138, 76];

/**
 * What a stored value is multiplied by, to lie between 0 and 1.
 * @param {Texels} texels
 */
function unitOf(texels) {
  return texels.storage === "float32" ? 1 : 1 / 255;
}

/**
 * The least and the greatest finite value. Zero does not count, since it is the far plane and most backgrounds.
 * @param {Texels} texels
 * @param {number[]} channels
 */
export function extent(texels, channels) {
  let [least, most] = [Infinity, -Infinity];
  for (const channel of channels.filter((channel) => channel < texels.channels)) {
    for (let at = channel; at < texels.values.length; at += texels.channels) {
      const value = texels.values[at];
      if (value === 0 || !Number.isFinite(value)) continue;
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
  }
  if (least > most) return [0, 1];
  const ends = least < most ? [least, most] : [Math.min(0, least), Math.max(0, most)];
  return ends.map((value) => value * unitOf(texels));
}

/**
 * @param {Texels} texels
 * @param {number[]} channels Those that give red, green and blue. One that the texels lack is black.
 * @param {Levels} levels
 */
export function paintLevels(texels, channels, { black, white, gamma }) {
  const shades = Uint8ClampedArray.from({ length: SHADES + 1 }, (_, shade) => {
    const linear = shade / SHADES;
    return 255 * (!gamma ? linear : linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
  });
  const [{ values }, unit, scale] = [texels, unitOf(texels), SHADES / (white - black || Number.EPSILON)];
  const picture = opaquePicture(texels);
  const { data } = picture;
  for (let from = 0, to = 0; from < values.length; from += texels.channels, to += 4) {
    for (let part = 0; part < 3 && channels[part] < texels.channels; part++) {
      const value = values[from + channels[part]];
      if (Number.isNaN(value)) {
        data.set(NOT_A_NUMBER, to);
        break;
      }
      data[to + part] = shades[Math.max(0, Math.min(SHADES, Math.round((value * unit - black) * scale)))];
    }
  }
  return picture;
}

/**
 * Black for 0. Neighbouring values are far apart in hue.
 * @param {number} value
 */
export function stencilColor(value) {
  return [0, 1, 2].map((part) => (value === 0 ? 0 : Math.round(160 + 95 * Math.cos(2.4 * value + 2.094 * part))));
}

/** @param {Texels} texels */
export function paintStencil(texels) {
  const colors = Array.from({ length: 256 }, (_, value) => stencilColor(value));
  const picture = opaquePicture(texels);
  for (let at = 0; at < texels.values.length; at++) {
    if (texels.values[at] > 0) picture.data.set(colors[texels.values[at] & 255], 4 * at);
  }
  return picture;
}

/**
 * Tints the pixels that differ from those before, and dims the others. Returns how many differ.
 * @param {ImageData} picture
 * @param {Texels} texels
 * @param {Texels} before
 */
export function markChanges({ data }, { values, channels }, before) {
  let count = 0;
  for (let from = 0, to = 0; from < values.length; from += channels, to += 4) {
    let differs = false;
    for (let at = from; at < from + channels; at++) differs ||= !Object.is(values[at], before.values[at]);
    for (let part = 0; part < 3; part++) data[to + part] = (data[to + part] + (differs ? 2 * CHANGED[part] : 0)) / 3;
    if (differs) count++;
  }
  return count;
}

/** @param {Texels} texels */
function opaquePicture({ width, height }) {
  const picture = new ImageData(width, height);
  for (let at = 3; at < picture.data.length; at += 4) picture.data[at] = 255;
  return picture;
}
