// The tree of events. Only the rows in sight are elements, so its cost does not follow the size of the frame.

import { breakOf, ends, events, groupsOf, inUnits, inWords, statistic, total } from "./capture.js";
import { clamp, find, make } from "./elements.js";

/** @import { FrameEvent } from "./capture.js" */

const ROW_HEIGHT = 24;
const INDENT = 12;
const DEEPEST_INDENT = 10;
const SPARE_ROWS = 10;
const BADGES = new Map([
  ["draw_renderers", "renderers"],
  ["render_pass", "pass"],
]);

export class Tree {
  #box = find("tree", HTMLDivElement);
  #list = find("rows", HTMLDivElement);
  #frameTime = total("gpu_ms");
  #texts = events.map(searchText);
  /** @type {Set<number>} */
  #folded = new Set();
  /** @type {Set<number> | undefined} What the search found, if there is one. */
  #matches;
  /** @type {number[]} The events that have a row. */
  #rows = [];
  #selected = -1;
  #onSelect;

  /** @param {(place: number) => void} onSelect */
  constructor(onSelect) {
    this.#onSelect = onSelect;
    this.#box.addEventListener("scroll", () => this.#render());
    new ResizeObserver(() => this.#render()).observe(this.#box);
    this.#layOut();
  }

  /** Takes the keys that move through it. */
  keys = new Map([
    ["ArrowUp", () => this.step(-1)],
    ["ArrowDown", () => this.step(1)],
    ["PageUp", () => this.step(-this.#rowsInSight())],
    ["PageDown", () => this.step(this.#rowsInSight())],
    ["Home", () => this.step(-Infinity)],
    ["End", () => this.step(Infinity)],
    ["ArrowLeft", () => this.#leave()],
    ["ArrowRight", () => this.#enter()],
  ]);

  focus() {
    this.#box.focus();
  }

  /**
   * Selects an event, and brings its row into sight.
   * @param {number | undefined} place
   */
  select(place) {
    if (place === undefined || !(place in events)) return;
    const isNew = place !== this.#selected;
    this.#selected = place;
    if (groupsOf(place).filter((group) => this.#folded.delete(group)).length > 0) this.#layOut();
    if (this.#rows.includes(place)) this.#scrollTo(this.#rows.indexOf(place) * ROW_HEIGHT);
    this.#render();
    if (isNew) this.#onSelect(place);
  }

  /**
   * Moves by rows, or during a search by matches.
   * @param {number} count
   */
  step(count) {
    const stops = this.#rows.filter((place) => this.#matches?.has(place) ?? true);
    const before = stops.filter((place) => place < this.#selected).length;
    const from = count > 0 && stops[before] !== this.#selected ? before - 1 : before;
    this.select(stops[clamp(from + count, 0, stops.length - 1)]);
  }

  /**
   * Leaves only the events that have all these words, and their groups. Returns how many, unless there is no word.
   * @param {string} query
   */
  search(query) {
    const words = query.toLowerCase().match(/\S+/g);
    const found = words && [...events.keys()].filter((at) => words.every((word) => this.#texts[at].includes(word)));
    this.#matches = found ? new Set(found) : undefined;
    if (found) this.#folded.clear();
    this.#layOut();
    this.select(found?.length && !found.includes(this.#selected) ? found[0] : this.#selected);
    return found?.length;
  }

  #leave() {
    if (this.#isOpen(this.#selected)) this.#toggle(this.#selected);
    else this.select(events[this.#selected]?.parent);
  }

  #enter() {
    if (this.#folded.has(this.#selected)) this.#toggle(this.#selected);
    else if (this.#isOpen(this.#selected)) this.step(1);
  }

  /** @param {number} place */
  #isOpen(place) {
    return ends[place] > place && !this.#folded.has(place);
  }

  /** @param {number} group */
  #toggle(group) {
    if (!this.#folded.delete(group)) this.#folded.add(group);
    this.#layOut();
    this.select(group);
  }

  /**
   * A step scrolls no more than it must, and a jump puts its row in the middle.
   * @param {number} top
   */
  #scrollTo(top) {
    const { scrollTop, clientHeight } = this.#box;
    const nearest = clamp(scrollTop, top + ROW_HEIGHT - clientHeight, top);
    this.#box.scrollTop = Math.abs(nearest - scrollTop) > 2 * ROW_HEIGHT ? top - clientHeight / 2 : nearest;
  }

  #rowsInSight() {
    return Math.max(1, Math.floor(this.#box.clientHeight / ROW_HEIGHT));
  }

  #layOut() {
    const listed = new Set(this.#matches ?? events.keys());
    // A loop over a set reaches what is added to it meanwhile.
    for (const place of listed) listed.add(events[place].parent ?? place);
    this.#rows = [];
    for (let place = 0; place < events.length; place = (this.#folded.has(place) ? ends[place] : place) + 1) {
      if (listed.has(place)) this.#rows.push(place);
    }
    this.#list.style.height = `${this.#rows.length * ROW_HEIGHT}px`;
  }

  #render() {
    const first = Math.max(0, Math.floor(this.#box.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const inSight = this.#rows.slice(first, first + this.#rowsInSight() + 2 * SPARE_ROWS);
    this.#list.replaceChildren(...inSight.map((place, offset) => this.#row(place, first + offset)));
    this.#box.setAttribute("aria-activedescendant", `event-${this.#selected}`);
  }

  /**
   * @param {number} place
   * @param {number} position
   */
  #row(place, position) {
    const [depth, isGroup] = [groupsOf(place).length, ends[place] > place];
    const fold = make("span", { className: "fold" });
    const row = make("div", { id: `event-${place}`, className: "row", role: "treeitem" }, fold);
    row.append(...describeRow(events[place]), this.#time(events[place]));
    row.classList.toggle("context", this.#matches?.has(place) === false);
    row.ariaLevel = String(depth + 1);
    row.ariaSelected = String(place === this.#selected);
    row.ariaExpanded = isGroup ? String(this.#isOpen(place)) : null;
    row.style.top = `${position * ROW_HEIGHT}px`;
    row.style.height = `${ROW_HEIGHT}px`;
    row.style.paddingLeft = `${4 + Math.min(depth, DEEPEST_INDENT) * INDENT}px`;
    row.addEventListener("click", ({ target, detail: clicks }) => {
      if (isGroup && (target === fold || clicks === 2)) this.#toggle(place);
      else this.select(place);
    });
    return row;
  }

  /**
   * Its GPU time, on a bar of its share of the frame's.
   * @param {FrameEvent} event
   */
  #time(event) {
    const time = statistic(event, "gpu_ms");
    const label = make("span", { className: "time" }, time === undefined ? "" : inUnits("gpu_ms", time));
    if (time && this.#frameTime) label.style.setProperty("--share", `${(100 * time) / this.#frameTime}%`);
    return label;
  }
}

/** @param {FrameEvent} event */
function describeRow(event) {
  const [{ kind, name }, reason] = [event, breakOf(event)];
  const badge = make("span", { className: "kind" }, BADGES.get(kind) ?? kind);
  badge.dataset.kind = kind;
  const instances = kind === "draw" ? (statistic(event, "instances") ?? 1) : 1;
  return [
    kind === "scope" ? "" : badge,
    make("span", { className: "name", title: name }, name),
    reason ? make("span", { className: "cause", title: reason.message }, inWords(reason.cause)) : "",
    instances === 1 ? "" : make("span", { className: "count" }, `×${inUnits("instances", instances)}`),
  ];
}

/** @param {FrameEvent} event */
function searchText(event) {
  const [{ kind, name, program, values, details }, reason] = [event, breakOf(event)];
  const texts = Object.values({ ...values, ...details }).filter((value) => typeof value === "string");
  const cause = reason ? ["break", reason.cause] : [];
  return [kind, name, Object.values(program ?? {}), cause, texts].flat(2).join("\n").toLowerCase();
}
