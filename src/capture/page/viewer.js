// Chooses the target and the view to show after an event. The user's choice holds wherever an event allows it.

import { events, imageBefore, lastTargeted, patches, picturedTargets } from "./capture.js";
import { find, make } from "./elements.js";
import { loadImage } from "./images.js";
import { extent, markChanges, paintLevels, paintStencil, stencilColor } from "./paint.js";
import { Stage } from "./stage.js";

/**
 * @import { Aspect, Target } from "./capture.js"
 * @import { Texels } from "./images.js"
 * @typedef {{label: string, key: string, aspect: Aspect, channels: number[]}} View
 * @typedef {{target: Target, view: View, image: number}} Choice
 */

/** @type {View[]} */
const VIEWS = [
  { label: "Colour", key: "c", aspect: "color", channels: [0, 1, 2] },
  { label: "R", key: "r", aspect: "color", channels: [0, 0, 0] },
  { label: "G", key: "g", aspect: "color", channels: [1, 1, 1] },
  { label: "B", key: "b", aspect: "color", channels: [2, 2, 2] },
  { label: "A", key: "a", aspect: "color", channels: [3, 3, 3] },
  { label: "Depth", key: "d", aspect: "depth", channels: [0, 0, 0] },
  { label: "Stencil", key: "s", aspect: "stencil", channels: [0, 0, 0] },
];

export class Viewer {
  #box = find("viewer", HTMLElement);
  #black = find("black", HTMLInputElement);
  #white = find("white", HTMLInputElement);
  #stretch = find("stretch", HTMLInputElement);
  #gamma = find("gamma", HTMLInputElement);
  #changes = find("changes", HTMLInputElement);
  #stage = new Stage(() => this.#probe());
  #viewButtons = VIEWS.map((view) => choiceButton(view.label, `Key ${view.key.toUpperCase()}`, () => this.#see(view)));
  #place = 0;
  /** @type {Target[]} */
  #targets = [];
  /** @type {{name?: string, view: View}} */
  #wanted = { view: VIEWS[0] };
  /** @type {Choice | undefined} */
  #choice;
  /** @type {Texels | undefined} */
  #texels;
  /** The sort of image that the levels were set for. */
  #levelled = "";
  #isStale = false;

  keys = new Map([
    ...VIEWS.map((view) => /** @type {const} */ ([view.key, () => this.#see(view)])),
    ["t", () => this.#nextTarget()],
    ["x", () => this.#changes.click()],
    ["f", () => this.#stage.fit()],
  ]);

  constructor() {
    find("views", HTMLFieldSetElement).append(...this.#viewButtons);
    this.#box.addEventListener("change", ({ target }) => {
      if (target === this.#black || target === this.#white) this.#stretch.checked = false;
      if (target === this.#stretch) [this.#black.value, this.#white.value] = ["0", "1"];
      this.#update();
    });
    this.#update();
  }

  /** @param {number} place */
  show(place) {
    this.#place = place;
    this.#targets = picturedTargets(events[lastTargeted(place)]);
    const buttons = this.#targets.map((target) => choiceButton(target.name, target.format, () => this.#turnTo(target)));
    find("targets", HTMLFieldSetElement).replaceChildren(...buttons);
    this.#update();
  }

  /** @param {View} view */
  #see(view) {
    if (!this.#targets.some((target) => choose(target, view))) return;
    this.#wanted.view = view;
    this.#update();
  }

  /** @param {Target} target */
  #turnTo(target) {
    const view = [this.#wanted.view, ...VIEWS].find((view) => choose(target, view));
    this.#wanted = { name: target.name, view: view ?? VIEWS[0] };
    this.#update();
  }

  #nextTarget() {
    if (this.#choice) this.#turnTo(this.#targets[this.#targets.indexOf(this.#choice.target) + 1] ?? this.#targets[0]);
  }

  #update() {
    const targets = [...this.#targets.filter((target) => target.name === this.#wanted.name), ...this.#targets];
    const choices = [this.#wanted.view, ...VIEWS].flatMap((view) => targets.map((target) => choose(target, view)));
    const choice = choices.find(Boolean);
    this.#choice = choice;
    for (const [at, button] of this.#viewButtons.entries()) {
      button.ariaPressed = String(VIEWS[at] === choice?.view);
      button.disabled = !targets.some((target) => choose(target, VIEWS[at]));
    }
    for (const [at, button] of [...find("targets", HTMLFieldSetElement).children].entries()) {
      button.ariaPressed = String(this.#targets[at] === choice?.target);
    }
    find("levels", HTMLFieldSetElement).disabled = !choice || choice.view.aspect === "stencil";
    this.#redraw();
  }

  /** Draws one picture at a time, so a held key skips those that there is no time for. */
  async #redraw() {
    this.#isStale = true;
    if (this.#box.ariaBusy === "true") return;
    this.#box.ariaBusy = "true";
    while (this.#isStale) {
      this.#isStale = false;
      if (!this.#choice) this.#showNothing("The capture has no image for this event.");
      else await this.#draw(this.#place, this.#choice).catch((error) => this.#showNothing(String(error)));
      this.#probe();
    }
    this.#box.ariaBusy = "false";
  }

  /** @param {string} why */
  #showNothing(why) {
    this.#texels = undefined;
    this.#stage.show(why);
    showCaption([], []);
  }

  /**
   * @param {number} place
   * @param {Choice} choice
   */
  async #draw(place, { target, view, image }) {
    const texels = await loadImage(image);
    const isStencil = view.aspect === "stencil";
    const channels = texels.channels === 1 ? [0, 0, 0] : view.channels;
    const picture = isStencil ? paintStencil(texels) : paintLevels(texels, channels, this.#levels(texels, view));
    const notes = [target.format, `${texels.width} × ${texels.height}`, `after event ${lastTargeted(place)}`];
    if (this.#changes.checked) {
      const before = imageBefore(place, target, view.aspect);
      const count = before === undefined ? undefined : markChanges(picture, texels, await loadImage(before));
      notes.push(count === undefined ? "nothing earlier to compare" : `changed pixels: ${count}`);
    }
    this.#texels = texels;
    this.#stage.show(picture);
    showCaption(notes, isStencil ? [...new Set(texels.values)].sort((first, second) => first - second) : []);
  }

  /**
   * Another sort of image starts afresh: floats are taken for linear light, and depth is stretched.
   * @param {Texels} texels
   * @param {View} view
   */
  #levels(texels, view) {
    const sort = `${view.aspect} ${texels.storage}`;
    if (sort !== this.#levelled) {
      this.#levelled = sort;
      this.#stretch.checked = view.aspect === "depth";
      this.#gamma.checked = texels.storage === "float32";
      [this.#black.value, this.#white.value] = ["0", "1"];
    }
    let [black, white] = [Number(this.#black.value), Number(this.#white.value)];
    if (this.#stretch.checked) {
      [black, white] = extent(texels, view.channels);
      [this.#black.value, this.#white.value] = [shortNumber(black), shortNumber(white)];
    }
    return { black, white, gamma: this.#gamma.checked };
  }

  #probe() {
    const [pixel, texels, output] = [this.#stage.pixel(), this.#texels, find("probe", HTMLOutputElement)];
    output.value = "";
    if (!pixel || !texels) return;
    const first = (pixel.y * texels.width + pixel.x) * texels.channels;
    const values = Array.from(texels.values.subarray(first, first + texels.channels), shortNumber);
    output.value = `(${pixel.x}, ${pixel.y}) ${values.join(" ")}`;
  }
}

/**
 * @param {Target} target
 * @param {View} view
 * @returns {Choice | undefined} Nothing where the target lacks what the view shows.
 */
function choose(target, view) {
  const image = target[view.aspect];
  return image !== undefined && view.channels[0] < patches[image].channels ? { target, view, image } : undefined;
}

/**
 * @param {string} label
 * @param {string} title
 * @param {() => void} onclick
 */
function choiceButton(label, title, onclick) {
  return make("button", { type: "button", title, onclick }, label || "(unnamed)");
}

/**
 * @param {string[]} notes
 * @param {number[]} stencilValues
 */
function showCaption(notes, stencilValues) {
  const swatches = stencilValues.map((value) => {
    const swatch = make("span", {}, String(value));
    swatch.style.borderColor = `rgb(${stencilColor(value)})`;
    return swatch;
  });
  find("caption", HTMLSpanElement).textContent = notes.join(" · ");
  find("legend", HTMLSpanElement).replaceChildren(...swatches);
}

/** @param {number} value */
function shortNumber(value) {
  return String(Number(value.toPrecision(6)));
}
