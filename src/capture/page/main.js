// Joins the page's parts, and gives out the keys. The address ends in the selected event, so that it can be passed on.

import { events, frame, lastTargeted, total } from "./capture.js";
import { showDetails, statisticRow, tableRows } from "./details.js";
import { definitions, find } from "./elements.js";
import { Tree } from "./tree.js";
import { Viewer } from "./viewer.js";

const TOTALS = ["draw_calls", "batches", "set_pass_calls", "triangles", "cpu_ms", "gpu_ms"];
/** Browsers refuse a page that changes its address at the rate of a held key. */
const ADDRESS_DELAY_MS = 200;

const search = find("search", HTMLInputElement);
const slider = find("slider", HTMLInputElement);
const viewer = new Viewer();
const tree = new Tree(showEvent);
const keys = new Map([...tree.keys, ...viewer.keys, ["/", () => search.select()], ["Escape", endSearch]]);
const searchKeys = new Map([...keys].filter(([key]) => ["ArrowUp", "ArrowDown", "Escape"].includes(key)));
searchKeys.set("Enter", () => tree.focus());
let addressTimer = 0;

/** @param {number} place */
function showEvent(place) {
  slider.value = String(place);
  find("position", HTMLOutputElement).value = `${place} of ${events.length - 1}`;
  showDetails(place);
  viewer.show(place);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${place}`), ADDRESS_DELAY_MS);
}

function showFrame() {
  const facts = tableRows(frame.details).map((row) => row.join(": "));
  find("device", HTMLParagraphElement).textContent = [frame.device, ...facts].join(" · ");
  const totals = TOTALS.flatMap((name) => {
    const sum = total(name);
    return sum === undefined ? [] : [statisticRow([name, sum])];
  });
  find("totals", HTMLDListElement).append(definitions([statisticRow(["events", events.length]), ...totals]));
}

function runSearch() {
  const count = tree.search(search.value);
  find("matches", HTMLOutputElement).value = count === undefined ? "" : `${count.toLocaleString("en")} found`;
}

function endSearch() {
  search.value = "";
  runSearch();
  tree.focus();
}

/** @param {KeyboardEvent} press */
function takeKey(press) {
  const { target, key, ctrlKey, metaKey, altKey } = press;
  const isNumberField = target instanceof HTMLInputElement && target.type === "number";
  const isSliding = target === slider && ["ArrowLeft", "ArrowRight"].includes(key);
  const action = (target === search ? searchKeys : keys).get(key.length === 1 ? key.toLowerCase() : key);
  if (!action || isNumberField || isSliding || ctrlKey || metaKey || altKey) return;
  press.preventDefault();
  action();
}

/** Without an event in the address, the page opens on the frame's last target. */
function followAddress() {
  const place = Number.parseInt(location.hash.slice(1), 10);
  const last = events.findLastIndex((event) => event.parent === undefined);
  tree.select(place in events ? place : Math.max(0, lastTargeted(last)));
}

slider.max = String(events.length - 1);
slider.addEventListener("input", () => tree.select(slider.valueAsNumber));
search.addEventListener("input", runSearch);
find("previous", HTMLButtonElement).addEventListener("click", () => tree.step(-1));
find("next", HTMLButtonElement).addEventListener("click", () => tree.step(1));
addEventListener("keydown", takeKey);
addEventListener("hashchange", followAddress);
showFrame();
followAddress();
tree.focus();
