// The capture that the page holds, as frame.rs and patches.rs write it, and what follows from its order.

import { find } from "./elements.js";

/**
 * @typedef {boolean | number | number[] | string} Value
 * @typedef {Record<string, Value>} Table
 * @typedef {"color" | "depth" | "stencil"} Aspect
 *
 * @typedef {object} Target
 * @property {string} name
 * @property {string} format
 * @property {number} width
 * @property {number} height
 * @property {string} [load]
 * @property {string} [store]
 * @property {Table} [details]
 * @property {number} [color]
 * @property {number} [depth]
 * @property {number} [stencil]
 *
 * @typedef {object} FrameEvent
 * @property {string} kind
 * @property {string} name
 * @property {number} [parent]
 * @property {Target[]} [targets]
 * @property {{resource: string, from: string, to: string}[]} [barriers]
 * @property {{shader: string, pass: string, keywords?: string[], material: string}} [program]
 * @property {{cause: string, message: string}} [batch_break]
 * @property {Table} [state]
 * @property {Table} [values]
 * @property {Table} [statistics]
 * @property {Table} [details]
 *
 * @typedef {object} Patch
 * @property {number} width
 * @property {number} height
 * @property {number} channels
 * @property {"unorm8" | "srgb8" | "float32"} storage
 * @property {number | null} base
 * @property {{left: number, top: number, right: number, bottom: number}} area
 */

/** @type {[{device: string, details?: Table, events: FrameEvent[]}, Record<number, Patch>]} */
export const [frame, patches] = JSON.parse(find("capture", HTMLScriptElement).text);
export const events = frame.events;

/** The place of each event's last member, or its own. */
export const ends = events.map((_, place) => place);
for (let place = events.length - 1; place >= 0; place--) {
  const { parent } = events[place];
  if (parent !== undefined) ends[parent] = Math.max(ends[parent], ends[place]);
}

/**
 * The places of the groups that hold an event, from the outermost.
 * @param {number} place
 */
export function groupsOf(place) {
  const groups = [];
  for (let group = events[place].parent; group !== undefined; group = events[group].parent) groups.push(group);
  return groups.reverse();
}

/**
 * The event's targets whose contents were kept.
 * @param {FrameEvent | undefined} event
 */
export function picturedTargets(event) {
  return (event?.targets ?? []).filter((target) => (target.color ?? target.depth ?? target.stencil) !== undefined);
}

/**
 * The last event to have a target, once this one and its members have run; or -1.
 * @param {number} place
 */
export function lastTargeted(place) {
  let last = ends[place];
  while (last >= 0 && !events[last].targets) last--;
  return last;
}

/**
 * The image that a target held before an event, where an earlier one left one.
 * @param {number} place
 * @param {Target} target
 * @param {Aspect} aspect
 */
export function imageBefore(place, target, aspect) {
  /** @param {Target} of */
  const plane = (of) => JSON.stringify([of.format, of.width, of.height, of.details?.mip, of.details?.layer]);
  /** @param {Target} other */
  const isSame = (other) => other.name === target.name && other[aspect] !== undefined && plane(other) === plane(target);
  for (let earlier = place - 1; earlier >= 0; earlier--) {
    const same = events[earlier].targets?.find(isSame);
    if (same) return same[aspect];
  }
  return undefined;
}

/**
 * Why a draw is not part of the batch before. The first of a command is no break, since no host could avoid it.
 * @param {FrameEvent} event
 */
export function breakOf({ batch_break: reason }) {
  return reason?.cause === "new_command" ? undefined : reason;
}

/**
 * @param {FrameEvent} event
 * @param {string} name
 */
export function statistic(event, name) {
  const value = event.statistics?.[name];
  return typeof value === "number" ? value : undefined;
}

/**
 * The sum of a statistic over the outermost events, where any has it.
 * @param {string} name
 */
export function total(name) {
  const parts = events.flatMap((event) => (event.parent === undefined ? (statistic(event, name) ?? []) : []));
  return parts.length > 0 ? parts.reduce((sum, part) => sum + part) : undefined;
}

/**
 * `gpu_ms` is "GPU time", and `draw_calls` is "draw calls".
 * @param {string} name
 */
export function inWords(name) {
  const spaced = name.replace(/_ms$/, " time").replaceAll("_", " ");
  return spaced.replace(/\b(cpu|gpu|lod)\b/g, (initials) => initials.toUpperCase());
}

/**
 * A statistic, in the unit that its name gives.
 * @param {string} name
 * @param {number} value
 */
export function inUnits(name, value) {
  if (name.endsWith("_ms")) return `${value.toFixed(value < 10 ? 3 : 1)} ms`;
  if (name.endsWith("_bytes") && value >= 2 ** 20) return `${(value / 2 ** 20).toFixed(1)} MiB`;
  return value.toLocaleString("en");
}
