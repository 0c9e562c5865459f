// Lists all that the capture says of one event.

import { breakOf, ends, events, groupsOf, inUnits, inWords } from "./capture.js";
import { definitions, find, make } from "./elements.js";

/**
 * @import { FrameEvent, Table, Target, Value } from "./capture.js"
 * @typedef {[string, string][]} Rows
 */

/** @param {number} place */
export function showDetails(place) {
  const event = events[place];
  const path = [...groupsOf(place).map((group) => events[group].name), inWords(event.kind)];
  find("details", HTMLElement).replaceChildren(
    make("p", { className: "path" }, path.join(" › ")),
    make("h2", {}, event.name),
    breakNotice(event),
    section("Shader", programRows(event)),
    section("Statistics", figureRows(event.statistics)),
    section("Batch breaks within it", breakCounts(place)),
    section("Details", figureRows(event.details)),
    section("Render state", tableRows(event.state)),
    // These names are the shader's own, and keep their spelling.
    section("Material values", tableRows(event.values, String)),
    ...(event.targets ?? []).map((target) => section(`Target ${target.name}`, targetRows(target))),
    section("Barriers", barrierRows(event)),
  );
}

/**
 * @param {Table | undefined} table
 * @param {(name: string) => string} spell
 * @returns {Rows}
 */
export function tableRows(table, spell = inWords) {
  return Object.entries(table ?? {}).map(([name, value]) => [spell(name), asText(value)]);
}

/** @param {Table | undefined} table */
function figureRows(table) {
  return Object.entries(table ?? {}).map(statisticRow);
}

/**
 * @param {[string, Value]} row
 * @returns {[string, string]}
 */
export function statisticRow([name, value]) {
  return [inWords(name), typeof value === "number" ? inUnits(name, value) : asText(value)];
}

/**
 * @param {string} title
 * @param {Rows} rows
 */
function section(title, rows) {
  if (rows.length === 0) return "";
  return make("section", { ariaLabel: title }, make("h3", {}, title), make("dl", {}, definitions(rows)));
}

/** @param {FrameEvent} event */
function breakNotice(event) {
  const reason = breakOf(event);
  if (!reason) return "";
  const title = make("strong", {}, `Not batched with the draw before: ${inWords(reason.cause)}`);
  return make("p", { className: "break" }, title, reason.message);
}

/**
 * How often each cause breaks a batch among a group's members, the commonest first.
 * @param {number} group
 * @returns {Rows}
 */
function breakCounts(group) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const reason of events.slice(group + 1, ends[group] + 1).map(breakOf)) {
    if (reason) counts.set(reason.cause, (counts.get(reason.cause) ?? 0) + 1);
  }
  return [...counts].sort((first, second) => second[1] - first[1]).map(statisticRow);
}

/** @param {FrameEvent} event */
function programRows({ program }) {
  return tableRows(program && { ...program, keywords: program.keywords?.join(" ") ?? "none" });
}

/** @param {Target} target */
function targetRows({ format, width, height, load, store, details }) {
  const actions = { ...(load && { load_action: load }), ...(store && { store_action: store }) };
  return tableRows({ format, size: `${width} × ${height}`, ...actions, ...details });
}

/**
 * @param {FrameEvent} event
 * @returns {Rows}
 */
function barrierRows({ barriers = [] }) {
  return barriers.map(({ resource, from, to }) => [resource, `${from} → ${to}`]);
}

/**
 * A matrix takes a line for each four numbers.
 * @param {Value} value
 */
function asText(value) {
  if (!Array.isArray(value)) return String(value);
  const rounded = value.map((number) => Number(number.toPrecision(6)));
  return rounded.map((number, at) => (at === 0 ? "" : at % 4 === 0 ? "\n" : ", ") + number).join("");
}
