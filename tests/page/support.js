// Writes captures as docs/troubleshooting.md describes them, with none of the library's code, and opens their pages.

const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { pathToFileURL } = require("node:url");
const zlib = require("node:zlib");
const { test: plainTest, expect } = require("playwright/test");

function word(value) {
  return Buffer.from([value >>> 24, value >>> 16, value >>> 8, value]);
}

function png(width, height, pixel) {
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return [word(data.length), body, word(zlib.crc32(body))];
  };
  const row = (y) => Buffer.from([0, ...Array.from({ length: width }, (_, x) => pixel(x, y)).flat()]);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    ...chunk("IHDR", Buffer.concat([word(width), word(height), Buffer.from([8, 6, 0, 0, 0])])),
    ...chunk("IDAT", zlib.deflateSync(Buffer.concat(Array.from({ length: height }, (_, y) => row(y))))),
    ...chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** An image is its size, its storage, and a function that gives each pixel's channels. */
function writeImage(folder, { width, height, storage, pixel }, place) {
  const entry = { width, height, storage, channels: pixel(0, 0).length, file: `${place}.png` };
  const padded = (x, y) => Object.assign([0, 0, 0, 255], pixel(x, y));
  fs.writeFileSync(`${folder}/${entry.file}`, png(width, height, padded));
  if (storage !== "float32") return entry;
  const values = Array.from({ length: width * height }, (_, at) => pixel(at % width, Math.floor(at / width))).flat();
  fs.writeFileSync(`${folder}/${place}.zlib`, zlib.deflateSync(new Float32Array(values)));
  return { ...entry, floats: `${place}.zlib` };
}

/** A page that `scoria report` made, and what a user can see on it. */
class Report {
  constructor(page, info) {
    Object.assign(this, { page, info });
    this.title = page.locator("aside h2");
    this.rows = page.getByRole("treeitem");
    this.names = this.rows.locator(".name");
  }

  async open(frame, images = []) {
    const folder = this.info.outputPath("capture");
    fs.mkdirSync(folder);
    const index = { version: 1, frame, images: images.map((image, place) => writeImage(folder, image, place)) };
    fs.writeFileSync(`${folder}/frame.json`, JSON.stringify(index));
    await this.openFolder(folder);
    fs.rmSync(folder, { recursive: true });
  }

  async openFolder(folder) {
    this.file = this.info.outputPath("frame.html");
    execFileSync(process.env.SCORIA, ["report", folder, "-o", this.file]);
    await this.page.goto(pathToFileURL(this.file).href);
    await this.settle();
  }

  async settle() {
    await this.page.locator("main[aria-busy=false]").waitFor();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Waits for the new picture too, which may set the levels afresh. */
  async click(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await this.settle();
  }

  /** One section of the details, as an object. */
  async section(name) {
    const texts = await this.page.getByRole("region", { name, exact: true }).locator("dt, dd").allTextContents();
    return Object.fromEntries(texts.flatMap((text, at) => (at % 2 === 0 ? [[text, texts[at + 1]]] : [])));
  }

  /** The red, green and blue of each pixel that is shown. */
  async colors() {
    await this.settle();
    return await this.page.locator("canvas").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return Array.from({ length: data.length / 4 }, (_, at) => [...data.subarray(4 * at, 4 * at + 3)]);
    });
  }

  /** What the page says with the pointer at this fraction of the picture. */
  async probe(across, down) {
    await this.settle();
    const { x, y, width, height } = await this.page.locator("canvas").boundingBox();
    await this.page.mouse.move(Math.round(x + across * width), Math.round(y + down * height));
    return await this.page.locator("#probe").textContent();
  }
}

/** Every test also requires that the page logs no error, and asks for nothing but itself. */
const test = plainTest.extend({
  report: async ({ page }, use, info) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().includes("/frame.html") || faults.push(request.url()));
    await use(new Report(page, info));
    await page.screenshot({ path: info.outputPath("page.png") });
    expect(faults).toEqual([]);
  },
});

module.exports = { test, expect };
