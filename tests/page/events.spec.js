// The tree, the details and the search.

const fs = require("node:fs");
const { test, expect } = require("./support.js");

const VERSION_1 = `${__dirname}/../capture/version-1`;

test("an event shows its shader, state, values, targets, barriers and timings", async ({ report, page }) => {
  await report.openFolder(VERSION_1);
  await expect(report.title).toHaveText("brick");
  await expect(page.locator(".path")).toHaveText("Submit 1 › Opaque › Forward › draw");
  await expect(page.locator(".break")).toContainText('_BaseMap is "brick", and was "stone"');
  const program = { shader: "Lit", pass: "Forward", keywords: "_NORMALMAP", material: "brick" };
  expect(await report.section("Shader")).toEqual(program);
  expect(await report.section("Render state")).toEqual({ "depth test": "equal", "depth write": "false" });
  expect(await report.section("Material values")).toEqual({ _Tint: "1, 0.5, 0.25, 1", _Cutoff: "0.5" });
  expect(await report.section("Statistics")).toEqual({ instances: "12" });
  expect(await report.section("Target _Color")).toMatchObject({ "load action": "clear", "store action": "store" });

  await report.names.getByText("_Color, _Depth").click();
  expect(await report.section("Barriers")).toEqual({ _Color: "sampled → color target" });
  await report.names.getByText("Submit 1").click();
  expect(await report.section("Statistics")).toMatchObject({ "CPU time": "0.250 ms", "GPU time": "1.500 ms" });
  expect(await report.section("Batch breaks within it")).toEqual({ texture: "1" });
});

test("the keyboard steps through the tree and folds it", async ({ report }) => {
  await report.openFolder(VERSION_1);
  for (const [keys, title, rows] of [
    [["Home", "ArrowUp"], "Submit 1", 11],
    [["ArrowDown"], "Opaque", 11],
    [["ArrowLeft"], "Opaque", 7],
    [["ArrowDown"], "Blur", 7],
    [["ArrowUp", "ArrowRight"], "Opaque", 11],
    [["ArrowRight"], "_Color, _Depth", 11],
    [["ArrowLeft"], "Opaque", 11],
    [["End", "ArrowDown"], "Present", 11],
  ]) {
    await report.press(...keys);
    await expect(report.title).toHaveText(title);
    await expect(report.rows).toHaveCount(rows);
  }
});

test("the mouse selects, folds and slides, and the address keeps the event", async ({ report, page }) => {
  await report.openFolder(VERSION_1);
  await report.rows.filter({ hasText: "Opaque" }).locator(".fold").click();
  await expect(report.rows).toHaveCount(7);
  await report.names.getByText("Opaque").dblclick();
  await expect(report.rows).toHaveCount(11);
  await report.click("Next event");
  await expect(report.title).toHaveText("_Color, _Depth");
  await report.click("Previous event");
  await expect(report.title).toHaveText("Opaque");

  await page.getByRole("slider").click();
  await expect(page.getByRole("treeitem", { selected: true })).toContainText("Clear");
  await expect(page).toHaveURL(/#5$/);
  await page.reload();
  await expect(report.title).toHaveText("Clear");
});

test("a search leaves the matches and their groups", async ({ report, page }) => {
  await report.openFolder(VERSION_1);
  await report.press("/");
  await page.keyboard.type("BL");
  await expect(report.names).toHaveText(["Submit 1", "Blur", "Blit"]);
  await expect(report.title).toHaveText("Blur");
  await report.press("ArrowDown");
  await expect(report.title).toHaveText("Blit");

  await page.getByRole("searchbox").fill("texture _normalmap");
  await expect(report.names).toHaveText(["Submit 1", "Opaque", "Forward", "brick"]);
  await page.getByRole("searchbox").fill("(.*");
  await expect(page.locator("#matches")).toHaveText("0 found");
  await report.press("ArrowDown", "Escape");
  await expect(report.rows).toHaveCount(11);
  await expect(report.title).toHaveText("brick");
});

test("the first batch of a command is no break", async ({ report, page }) => {
  const draw = (cause) => ({ kind: "draw", name: cause, parent: 0, batch_break: { cause, message: "" } });
  const events = [{ kind: "scope", name: "" }, ...["new_command", "shader", "keyword", "keyword"].map(draw)];
  await report.open({ device: "", events });
  await expect(page.locator(".cause")).toHaveText(["shader", "keyword", "keyword"]);
  expect(await report.section("Batch breaks within it")).toEqual({ keyword: "2", shader: "1" });
});

test("the host's names stay text", async ({ report, page }) => {
  const name = `</script><!--<script><b id="made">"'&amp; /* page.css */ \u2028\\ 名前`;
  const table = JSON.parse(`{"__proto__": "own", ${JSON.stringify(name)}: ${JSON.stringify(name)}}`);
  const event = {
    kind: "draw",
    name,
    parent: 0,
    targets: [{ name, format: name, width: 1, height: 1, load: name, store: name, details: table, color: 0 }],
    barriers: [{ resource: name, from: name, to: name }],
    program: { shader: name, pass: name, keywords: [name], material: name },
    batch_break: { cause: name, message: name },
    ...{ state: table, values: table, statistics: table, details: table },
  };
  const image = { width: 1, height: 1, storage: "unorm8", pixel: () => [9] };
  await report.open({ device: name, details: table, events: [{ kind: name, name }, event] }, [image]);
  expect(await report.names.allTextContents()).toEqual([name, name]);
  expect(Object.entries(await report.section("Material values"))).toEqual(Object.entries(table));
  await expect(page.locator("b, #made")).toHaveCount(0);
});

test("a frame without events says that there is nothing to show", async ({ report, page }) => {
  await report.open({ device: "idle", events: [] });
  await report.press("ArrowDown", "ArrowLeft", "ArrowRight", "End", "t", "d", "Escape");
  await expect(page.locator("#notice")).toContainText("no image");
});

test("10,000 events take a screenful of elements, and each can be reached", async ({ report, page }) => {
  // Every hundredth event lights one more pixel of the top row.
  const lit = (count) => (x, y) => [y === 0 && x < count ? 255 : 0];
  const images = Array.from({ length: 100 }, (_, at) => ({ width: 100, height: 4, storage: "unorm8", pixel: lit(at) }));
  const events = Array.from({ length: 10_000 }, (_, place) => ({
    ...(place % 100 === 0 ? { kind: "scope" } : { kind: "draw", parent: place - (place % 100) }),
    name: `event ${place};`,
    statistics: { instances: place, gpu_ms: 0.01 },
    targets: [{ name: "_Mask", format: "R8", width: 100, height: 4, color: Math.floor(place / 100) }],
  }));
  await report.open({ device: "large", events }, images);
  const litCount = async () => (await report.colors()).filter(([red]) => red === 255).length;
  expect(fs.statSync(report.file).size).toBeLessThan(2_500_000);
  await expect(report.title).toHaveText("event 9999;");
  expect(await litCount()).toBe(99);

  await page.getByRole("searchbox").fill("event 6301;");
  await report.press("Escape", "ArrowUp", "ArrowUp");
  await expect(page.getByRole("treeitem", { selected: true })).toBeInViewport();
  await expect(report.title).toHaveText("event 6299;");
  expect(await litCount()).toBe(62);

  await report.press("Home");
  await page.getByRole("tree").hover();
  await page.mouse.wheel(0, 5000 * (await report.rows.first().boundingBox()).height);
  await report.names.getByText("event 5005;").click();
  expect(await litCount()).toBe(50);
  expect(await report.rows.count()).toBeLessThan(60);
});
