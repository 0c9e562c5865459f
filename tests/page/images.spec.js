// The target after each event.

const { test, expect } = require("./support.js");

const VERSION_1 = `${__dirname}/../capture/version-1`;
const greys = (...levels) => levels.map((level) => [level, level, level]);
const target = (name, images, width = 2) => ({ name, format: "any", width, height: 1, ...images });
const row = (storage, ...pixels) => ({ width: pixels.length, height: 1, storage, pixel: (x) => pixels[x] });

test("each channel shows by itself, untouched by alpha", async ({ report }) => {
  await report.openFolder(VERSION_1);
  expect((await report.colors()).flat()).toEqual([255, 0, 0, 0, 255, 0, 0, 0, 255, 9, 8, 7]);
  await report.click("G");
  expect(await report.colors()).toEqual(greys(0, 255, 0, 8));
  await report.press("a");
  expect(await report.colors()).toEqual(greys(255, 128, 0, 6));
  expect(await report.probe(0.75, 0.75)).toBe("(1, 1) 9 8 7 6");
});

test("depth is stretched to its own range, and each stencil value has a colour", async ({ report, page }) => {
  await report.openFolder(VERSION_1);
  await report.click("Depth");
  await page.getByLabel("Gamma").uncheck();
  expect(await report.colors()).toEqual(greys(0, 0, 85, 255));
  await page.getByLabel("Stretch").uncheck();
  expect(await report.colors()).toEqual(greys(0, 64, 128, 255));
  expect(await report.probe(0.75, 0.25)).toBe("(1, 0) 0.25");

  await report.press("s");
  expect(new Set((await report.colors()).map(String)).size).toBe(4);
  await expect(page.locator("#legend span")).toHaveText(["0", "1", "2", "200"]);
  expect(await report.probe(0.75, 0.75)).toBe("(1, 1) 200");
});

test("floats keep their range, and NaN stands out", async ({ report, page }) => {
  const image = row("float32", [0.5, 8, -1], [1, NaN, Infinity]);
  const events = [{ kind: "draw", name: "", targets: [target("_Hdr", { color: 0 })] }];
  await report.open({ device: "", events }, [image]);
  expect((await report.colors()).flat()).toEqual([188, 255, 0, 255, 0, 255]);
  expect(await report.probe(0.75, 0.5)).toBe("(1, 0) 1 NaN Infinity");
  await expect(page.getByRole("button", { name: "A", exact: true })).toBeDisabled();
  await page.getByLabel("Value shown as white").fill("16");
  await report.press("Enter");
  expect((await report.colors())[0]).toEqual([49, 188, 0]);
});

test("the chosen target holds from event to event, and a group shows its end", async ({ report, page }) => {
  const images = [10, 20, 30, 40].map((level) => row("unorm8", [level], [level % 20]));
  const draw = (...targets) => ({ kind: "draw", name: "draw", parent: 0, targets });
  const events = [
    { kind: "scope", name: "group" },
    draw(target("_A", { color: 0 }), target("_B", { color: 1 })),
    draw(target("_A", { color: 2 }), target("_B", { color: 3 })),
  ];
  await report.open({ device: "", events }, images);
  expect(await report.colors()).toEqual(greys(30, 10));
  await report.click("_B");
  await report.press("ArrowUp");
  expect(await report.colors()).toEqual(greys(20, 0));
  await report.press("ArrowUp");
  expect(await report.colors()).toEqual(greys(40, 0));
  await report.press("t", "x");
  await expect(page.locator("#caption")).toContainText("nothing earlier");
  await report.press("End");
  await expect(page.locator("#caption")).toContainText("changed pixels: 1");
});

test("an event whose target was not kept does not show an older picture", async ({ report, page }) => {
  const events = [{ color: 0 }, {}].map((images) => ({ kind: "draw", name: "", targets: [target("_A", images)] }));
  await report.open({ device: "", events }, [row("unorm8", [1], [2])]);
  await expect(page.locator("canvas")).toBeHidden();
  await report.press("ArrowUp");
  await expect(page.locator("canvas")).toBeVisible();
});

test("images that are sent as differences come back exactly, in any order", async ({ report }) => {
  // Each event changes one pixel, and the chain is longer than any that the page is sent.
  const [width, count] = [8, 40];
  const value = (x, event) => Math.fround(Math.sin(x + width * Math.floor((event + x) / width)) * 1e3);
  const images = Array.from({ length: count }, (_, event) => ({
    ...{ width, height: 3, storage: "float32" },
    pixel: (x, y) => [y, y === 1 ? value(x, event) : x],
  }));
  const events = images.map((_, color) => ({ kind: "draw", name: `${color}`, targets: [target("_A", { color })] }));
  await report.open({ device: "", events }, images);
  for (const event of [31, 5, 32, 20, 39]) {
    await report.page.getByRole("slider").fill(String(event));
    for (const x of [0, 3, 7]) {
      const expected = `(${x}, 1) 1 ${Number(value(x, event).toPrecision(6))}`;
      expect(await report.probe((x + 0.5) / width, 0.5)).toBe(expected);
    }
  }
});

test("the wheel zooms about the pointer, a drag moves the picture, and F fits it", async ({ report, page }) => {
  await report.openFolder(VERSION_1);
  const box = () => page.locator("canvas").boundingBox();
  const fitted = await box();
  await report.probe(0.25, 0.25);
  await page.mouse.wheel(0, -100);
  await expect.poll(async () => (await box()).width).toBeGreaterThan(fitted.width);
  const zoomed = await box();
  expect(zoomed.x + zoomed.width / 4).toBeCloseTo(fitted.x + fitted.width / 4, 0);

  await page.mouse.down();
  await page.mouse.move(Math.round(fitted.x + fitted.width / 4) + 50, 400);
  await page.mouse.up();
  expect((await box()).x).toBeCloseTo(zoomed.x + 50, 0);
  await report.press("f");
  expect(await box()).toEqual(fitted);
});
