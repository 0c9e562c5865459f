// Unpacks the images that patches.rs packed. A browser's own decoders would round floats and multiply by alpha.

import { patches } from "./capture.js";
import { find } from "./elements.js";

/**
 * @import { Patch } from "./capture.js"
 * @typedef {Patch & {values: Uint8Array | Float32Array}} Texels
 */

const KEPT_IMAGES = 12;

/**
 * The bytes of recent images, the oldest first.
 * @type {Map<number, Uint8Array>}
 */
const recent = new Map();

/**
 * @param {number} image
 * @returns {Promise<Texels>}
 */
export async function loadImage(image) {
  const bytes = recent.get(image) ?? (await unpack(image));
  recent.delete(image);
  recent.set(image, bytes);
  for (const old of [...recent.keys()].slice(0, -KEPT_IMAGES)) recent.delete(old);
  const patch = patches[image];
  return { ...patch, values: patch.storage === "float32" ? new Float32Array(bytes.buffer) : bytes };
}

/** @param {number} image */
async function unpack(image) {
  const chain = [image];
  let { base } = patches[image];
  for (; base !== null && !recent.has(base); base = patches[base].base) chain.push(base);
  const { width, height } = patches[image];
  const start = base === null ? undefined : recent.get(base);
  const bytes = start?.slice() ?? new Uint8Array(width * height * pixelBytes(patches[image]));
  // Sums may be taken in any order.
  await Promise.all(chain.map(async (link) => addPatch(bytes, patches[link], await inflate(link))));
  return bytes;
}

/** @param {number} image */
async function inflate(image) {
  const text = atob(find(`image-${image}`, HTMLScriptElement).text);
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * @param {Uint8Array} bytes
 * @param {Patch} patch
 * @param {Uint8Array} planes
 */
function addPatch(bytes, patch, planes) {
  const { left, top, right, bottom } = patch.area;
  const pixel = pixelBytes(patch);
  for (let plane = 0, from = 0; plane < pixel; plane++) {
    for (let y = top, added = 0; y < bottom; y++) {
      for (let x = left, to = (y * patch.width + x) * pixel + plane; x < right; x++, to += pixel) {
        added = (added + planes[from++]) & 255;
        bytes[to] += added;
      }
    }
  }
}

/** @param {Patch} patch */
function pixelBytes(patch) {
  return patch.channels * (patch.storage === "float32" ? 4 : 1);
}
