// Holds the picture: the wheel zooms it, a drag moves it, and the pointer picks a pixel.

import { clamp, find } from "./elements.js";

const MARGIN = 12;

export class Stage {
  #box = find("stage", HTMLDivElement);
  #canvas = find("picture", HTMLCanvasElement);
  #notice = find("notice", HTMLParagraphElement);
  /** 1 fits the stage. */
  #zoom = 1;
  /** The point of the picture that is in the middle of the stage, from 0 to 1 each way. */
  #middle = { x: 0.5, y: 0.5 };
  /** @type {MouseEvent | undefined} */
  #pointer;

  /** @param {() => void} onPoint Called where the pixel under the pointer may be another. */
  constructor(onPoint) {
    new ResizeObserver(() => this.#place()).observe(this.#box);
    this.#box.addEventListener("dblclick", () => this.fit());
    this.#box.addEventListener("wheel", (wheel) => this.#zoomAt(wheel), { passive: false });
    this.#box.addEventListener("pointerdown", ({ pointerId }) => this.#box.setPointerCapture(pointerId));
    this.#box.addEventListener("pointermove", (pointer) => {
      if (pointer.buttons && this.#pointer) this.#move(pointer.x - this.#pointer.x, pointer.y - this.#pointer.y);
      this.#pointer = pointer;
      onPoint();
    });
    this.#box.addEventListener("pointerleave", () => {
      this.#pointer = undefined;
      onPoint();
    });
  }

  /** @param {ImageData | string} content A picture, or why there is none. */
  show(content) {
    this.#canvas.hidden = typeof content === "string";
    this.#notice.textContent = typeof content === "string" ? content : "";
    if (typeof content === "string") return;
    Object.assign(this.#canvas, { width: content.width, height: content.height });
    this.#canvas.getContext("2d")?.putImageData(content, 0, 0);
    this.#place();
  }

  fit() {
    this.#zoom = 1;
    this.#middle = { x: 0.5, y: 0.5 };
    this.#place();
  }

  /** The pixel under the pointer. */
  pixel() {
    if (!this.#pointer) return undefined;
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const [across, down] = [(this.#pointer.x - left) / width, (this.#pointer.y - top) / height];
    if (!(across >= 0 && across < 1 && down >= 0 && down < 1)) return undefined;
    return { x: Math.floor(across * this.#canvas.width), y: Math.floor(down * this.#canvas.height) };
  }

  /**
   * Keeps the point under the pointer where it is.
   * @param {WheelEvent} wheel
   */
  #zoomAt(wheel) {
    wheel.preventDefault();
    const { left, top, width, height } = this.#box.getBoundingClientRect();
    const [right, down] = [wheel.x - left - width / 2, wheel.y - top - height / 2];
    const zoom = clamp(this.#zoom * 1.25 ** -Math.sign(wheel.deltaY), 1, 256);
    const growth = zoom / this.#zoom - 1;
    this.#zoom = zoom;
    this.#move(-right * growth, -down * growth);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  #move(right, down) {
    const [{ x, y }, { width, height }] = [this.#middle, this.#size()];
    this.#middle = { x: clamp(x - right / width, 0, 1), y: clamp(y - down / height, 0, 1) };
    this.#place();
  }

  #size() {
    const [{ width, height }, { clientWidth, clientHeight }] = [this.#canvas, this.#box];
    const scale = this.#zoom * Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
    return { width: width * scale, height: height * scale };
  }

  #place() {
    const { width, height } = this.#size();
    this.#canvas.classList.toggle("shrunk", width < this.#canvas.width);
    Object.assign(this.#canvas.style, {
      width: `${width}px`,
      height: `${height}px`,
      left: `calc(50% - ${this.#middle.x * width}px)`,
      top: `calc(50% - ${this.#middle.y * height}px)`,
    });
  }
}
