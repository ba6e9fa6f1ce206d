// @ts-check
// Drives the page in headless Chromium: `.ci/run page`. With SCREENSHOTS=DIR it saves pictures too.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
const FIXTURES = "coro-macros/explain/tests/fixtures";
const SCREENS = [{ width: 1280, height: 720 }, { width: 1920, height: 1080 }];

const scratch = mkdtempSync(join(tmpdir(), "coro-page-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** @type {(args: string[], env?: Record<string, string>) => void} */
function cargoRun(args, env = {}) {
  execFileSync("cargo", ["run", "--quiet", "--locked", ...args], { cwd: ROOT, env: { ...process.env, ...env } });
}

/**
 * Opens the page that `args` make, on each screen. A console error, a dialog or a request fails.
 * @param {string} name
 * @param {string[]} args
 * @param {(page: Page) => Promise<void>} drive
 */
async function onPage(name, args, drive) {
  const file = join(scratch, `${name}.html`);
  cargoRun(["-p", "coro-explain", "--", ...args, "-o", file]);
  for (const viewport of SCREENS) {
    const page = await browser.newPage({ viewport });
    /** @type {string[]} */
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => (faults.push("a dialog"), dialog.dismiss()));
    page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    await drive(page);
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}-${viewport.width}.png`) });
    for (const tab of await page.locator("nav button").all()) {
      await tab.click();
      assert.deepEqual(await page.evaluate(layoutFaults), []);
    }
    assert.equal(await page.locator("img").count(), 0);
    assert.deepEqual(faults, []);
    await page.close();
  }
}

/** Runs in the page. */
function layoutFaults() {
  /** @type {(selector: string) => Element[]} */
  const visible = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  /** @type {(a: Element, b: Element) => boolean} */
  const overlap = (a, b) => {
    const [p, q] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
    return p.left < q.right && q.left < p.right && p.top < q.bottom && q.top < p.bottom;
  };
  /** @type {(element: Element) => number} */
  const width = (element) => element.getBoundingClientRect().width;
  const root = document.documentElement;
  const faults = root.scrollHeight > root.clientHeight ? ["the page scrolls"] : [];
  for (const element of [root, ...visible(".pane")]) {
    if (element.scrollWidth > element.clientWidth) faults.push(`${element.ariaLabel} is cut off`);
  }
  for (const pane of visible(".diagram .pane, .facts .pane")) {
    if (pane.scrollHeight > pane.clientHeight) faults.push(`${pane.ariaLabel} is too tall`);
  }
  for (const boxes of [visible(".node"), visible("section, nav, .controls > *")]) {
    for (const box of boxes) {
      if (boxes.some((other) => other !== box && overlap(box, other))) faults.push(`${box.textContent} overlaps`);
    }
  }
  for (const text of visible(".node text")) {
    if (width(text) > width(text.parentElement?.children[0] ?? root)) faults.push(`${text.textContent} sticks out`);
  }
  return faults;
}

/**
 * The state's node, line, arm and description are marked and in view, and nothing else is marked.
 * A machine in place has no arm for its end.
 * @type {(page: Page, state: string, line: number) => Promise<void>}
 */
async function assertMarked(page, state, line) {
  assert.equal(await page.locator(".node.marked").getAttribute("aria-label"), state);
  assert.equal(await page.locator(".source .marked").getAttribute("data-line"), String(line));
  assert.match((await page.locator("dl.marked").textContent()) ?? "", new RegExp(`Name${state}\\b`));
  const arm = page.locator(".expansion .marked");
  const hasArm = state !== "Finished" || (await page.locator(".expansion:visible").innerText()).includes("ByValue");
  assert.equal((await arm.allInnerTexts()).join("").match(/::(\w+)/)?.[1], hasArm ? state : undefined);
  for (const part of [...(hasArm ? [arm.first()] : []), page.locator(".node.marked"), page.locator(".source .marked")]) {
    const isInView = await part.evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
    assert.ok(isInView, `a part of ${state} is out of view`);
  }
}

/** @type {(file: string, text: string) => number} */
const lineOf = (file, text) =>
  readFileSync(join(ROOT, file), "utf8").split("\n").findIndex((line) => line.includes(text)) + 1;

test("pointing at a node, a line or an arm marks all three", async () => {
  const file = "examples/read_upper.rs";
  await onPage("read_upper", [file], async (page) => {
    const shown = page.locator("article:visible");
    const [loop, wait] = [lineOf(file, "for character"), lineOf(file, "yield_now!()")];
    await shown.getByLabel("AfterYield").hover();
    await assertMarked(page, "AfterYield", wait);
    await shown.locator(`.source [data-line="${loop}"]`).hover();
    await assertMarked(page, "For", loop);
    await shown.locator(".expansion .line", { hasText: "Resume(State::AfterYield" }).hover();
    await assertMarked(page, "AfterYield", wait);
  });
});

test("the keyboard alone reaches functions and states", async () => {
  const file = "examples/fetch_users.rs";
  await onPage("fetch_users", [file], async (page) => {
    /** @type {(...keys: string[]) => Promise<void>} */
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press("Tab", "Tab", "Enter", "ArrowDown");
    await assertMarked(page, "For", lineOf(file, "for i in"));
    await press("Tab");
    await assertMarked(page, "AwaitingSleep", lineOf(file, "from_millis(300)"));
    await press("ArrowUp", "ArrowUp", ...Array(4).fill("Shift+Tab"), "Enter", "ArrowDown");
    await assertMarked(page, "AwaitingNetwork", lineOf(file, "await_task!(network"));
  });
});

test("each of ten states can be marked, and markup in the source stays text", async () => {
  await onPage("ten_states", [`${FIXTURES}/ten_states.rs`], async (page) => {
    const states = await page.locator("article:visible .node.state").all();
    assert.equal(states.length, 10);
    for (const [index, line] of [4, 5, 6, 7, 11, 12, 15, 17, 18, 19].entries()) {
      await states[index].focus();
      await assertMarked(page, (await states[index].getAttribute("aria-label")) ?? "", line);
    }
    await states[4].focus();
    assert.match(await page.locator(".source:visible").innerText(), /"<\/script><img src=x /);
  });
});

test("a fresh recording replays forward and back", async () => {
  const [file, recording] = ["examples/read_upper.rs", join(scratch, "run.jsonl")];
  cargoRun(["--features", "inspect", "--example", "read_upper"], { CORO_RECORD: recording });
  const events = readFileSync(recording, "utf8").trim().split("\n").slice(1).map((line) => JSON.parse(line));
  await onPage("replay", ["--replay", recording], async (page) => {
    const text = (/** @type {string} */ id) => page.locator(id).innerText();
    const firstYield = events.findIndex((event) => event.frames?.[0]?.state === "AfterYield");
    for (const [index, event] of events.slice(0, firstYield).entries()) {
      assert.equal(await text("#step"), `Step ${index + 1} of ${events.length}`);
      const ready = await page.locator("#ready .task").allInnerTexts();
      assert.deepEqual(ready.map((task) => parseInt(task.slice(1))), event.ready);
      await (index % 2 ? page.keyboard.press("ArrowRight") : page.click("#forward"));
    }
    await assertMarked(page, "AfterYield", lineOf(file, "yield_now!()"));
    assert.match(await text("#frames"), /data_to_read = "hello, async c!"/);

    await page.keyboard.press("End");
    await assertMarked(page, "Finished", lineOf(file, "Final result") + 1);
    await page.keyboard.press("Home");
    await assertMarked(page, "Start", lineOf(file, "fn main_async_flow"));

    const hello = events.findIndex((event) => JSON.stringify(event).includes('\\"HELLO\\"'));
    await page.locator("#position").fill(String(hello));
    assert.match(await text("#frames"), /result = "HELLO"/);
    await page.click("#back");
    await page.keyboard.press("ArrowLeft");
    assert.match(await text("#frames"), /result = "HELL"/);
  });
});

test("a stored recording shows an await tree, with markup as text", async () => {
  await onPage("version_1", ["--replay", `${FIXTURES}/version_1.jsonl`], async (page) => {
    const frames = page.locator("#frames button");
    for (let step = 0; step < 10 && (await frames.count()) < 2; step++) await page.click("#forward");
    await assertMarked(page, "AfterYield", 7);
    assert.match(await page.locator("#frames").innerText(), /text = "<\/div><script>alert\(1\)/);
    await frames.first().click();
    await assertMarked(page, "AwaitingEcho", 14);
  });
});
