// @ts-check
// What the tests in Chromium share: `.ci/run page`. With SCREENSHOTS=DIR they save pictures too.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {{name: string, width: number, height: number}} Screen
 */

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
export const FIXTURES = "coro-macros/explain/tests/fixtures";
/** @type {Screen[]} */
export const SCREENS = [
  { name: "projector", width: 1024, height: 768 },
  { name: "laptop", width: 1366, height: 768 },
  { name: "phone", width: 390, height: 844 },
];

export const scratch = mkdtempSync(join(tmpdir(), "coro-page-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** @type {(args: string[], env?: Record<string, string>) => string} */
export function cargoRun(args, env = {}) {
  return execFileSync("cargo", ["run", "--quiet", "--locked", ...args], { cwd: ROOT, env: { ...process.env, ...env }, encoding: "utf8" });
}

/**
 * Opens the page that coro-explain makes with `args`, on each screen.
 * @type {(name: string, args: string[], drive: (page: Page, screen: Screen) => Promise<void>, status?: number) => Promise<void>}
 */
export async function onPage(name, args, drive, status = 0) {
  const file = join(scratch, `${name}.html`);
  const make = () => cargoRun(["-p", "coro-explain", "--", ...args, "-o", file]);
  if (status === 0) make();
  else assert.throws(make, { status });
  await onUrl(name, pathToFileURL(file).href, SCREENS, drive);
}

/**
 * A console message, a dialog, a request or a broken layout fails.
 * @type {(name: string, url: string, screens: Screen[], drive: (page: Page, screen: Screen) => Promise<void>) => Promise<void>}
 */
export async function onUrl(name, url, screens, drive) {
  for (const screen of screens) {
    // A context of its own, so that a test can open a second tab.
    const context = await browser.newContext({ viewport: { width: screen.width, height: screen.height } });
    const page = await context.newPage();
    page.setDefaultTimeout(20_000);
    /** @type {string[]} */
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => (faults.push("a dialog"), dialog.dismiss()));
    page.on("request", (request) => request.isNavigationRequest() || request.url().startsWith("blob:") || faults.push(request.url()));
    await page.goto(url);
    await drive(page, screen);
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}-${screen.name}.png`) });
    for (let index = 0; index < (await page.locator("#functions option").count()); index++) {
      await page.selectOption("#functions", { index });
      assert.deepEqual(await page.evaluate(layoutFaults, screen.name === "phone"), [], `${name} on a ${screen.name}`);
    }
    assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);
    assert.deepEqual(faults, []);
    await context.close();
  }
}

/**
 * Runs in the page.
 * @param {boolean} mayScroll
 */
function layoutFaults(mayScroll) {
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
  // Further down, a phone's source lies over the other panes on purpose.
  scrollTo(0, 0);
  const faults = !mayScroll && root.scrollHeight > root.clientHeight ? ["the page scrolls"] : [];
  for (const element of [root, ...visible(".pane")]) {
    if (element.scrollWidth > element.clientWidth) faults.push(`${element.ariaLabel} is cut off`);
  }
  for (const pane of visible(".diagram:not(.zoomed) .pane")) {
    if (pane.scrollHeight > pane.clientHeight) faults.push(`${pane.ariaLabel} is too tall`);
  }
  for (const pane of visible(".source .pane, .views .pane")) {
    if (width(pane) < 22 * parseFloat(getComputedStyle(pane).fontSize)) faults.push(`${pane.ariaLabel} is narrow`);
  }
  for (const boxes of [visible(".node"), visible("main section, body > header > *")]) {
    for (const box of boxes) {
      if (boxes.some((other) => other !== box && overlap(box, other))) faults.push(`${box.textContent?.slice(0, 40)} overlaps`);
    }
  }
  for (const text of visible(".node text")) {
    if (width(text) > width(text.parentElement?.children[0] ?? root)) faults.push(`${text.textContent} sticks out`);
  }
  return faults;
}

/** Whether it can be seen without scrolling its pane. On a phone, the page may have to be scrolled. */
export const isRevealed = (/** @type {import("playwright-core").Locator} */ part) =>
  part.evaluate((element) => {
    const [inner, outer] = [element, element.closest(".pane")].map((box) => box?.getBoundingClientRect() ?? new DOMRect());
    return inner.height > 0 && inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
  });

/** Whether it can be seen as the page is scrolled now, with nothing over it. */
export const isOnScreen = (/** @type {import("playwright-core").Locator} */ part) =>
  part.evaluate((element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 12, top + height / 2));
  });

/**
 * The state's node, line, arm and description are marked, and nothing else is.
 * @type {(page: Page, state: string, line: number) => Promise<void>}
 */
export async function assertMarked(page, state, line) {
  const [node, source] = [page.locator(".node.marked"), page.locator(".source .line.marked")];
  assert.equal(await node.getAttribute("aria-label"), state);
  assert.equal(await source.getAttribute("data-line"), String(line));
  assert.equal(await page.locator("dl.marked").getAttribute("data-name"), state);
  const code = page.locator(".views .pane:not([hidden]) .line.marked");
  const heads = (await code.allTextContents()).filter((text) => text.includes(state));
  assert.ok(heads.length > 0, `no code of ${state} is marked`);
  for (const part of [node, source]) assert.ok(await isRevealed(part), `a part of ${state} is out of view`);
}

/** @type {(file: string, text: string) => number} */
export const lineOf = (file, text) =>
  readFileSync(resolve(ROOT, file), "utf8").split("\n").findIndex((line) => line.includes(text)) + 1;
