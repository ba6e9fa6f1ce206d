// @ts-check
// Prints how long the playground takes from a key to the next frame. Run it after `.ci/run page`.

import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const ROOT = new URL("../../../../", import.meta.url);
const KEYS = 21;

/** @param {string} path */
const read = (path) => readFileSync(new URL(path, ROOT), "utf8");

/** Runs in the page. The promise is wrapped, so that this returns before the key comes. */
const nextKey = () => ({
  delay: new Promise((resolve) => {
    addEventListener("keydown", ({ timeStamp }) => {
      const afterPaint = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
      new MutationObserver((_, observer) => (observer.disconnect(), afterPaint()))
        .observe(/** @type {Node} */ (document.querySelector("#articles")), { childList: true });
    }, { once: true, capture: true });
  }),
});

const [signature, ...body] = read("coro-macros/explain/tests/fixtures/many.rs").split("\n").slice(2, 17);
const sources = [read("tests/conformance/real/http_chunked.rs"), [signature, body, body, body, "Ok(())", "}\n"].flat().join("\n")];

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
await page.goto(new URL("target/playground.html", ROOT).href);
for (const source of sources) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(`${source}// `);
  /** @type {number[]} */
  const delays = [];
  while (delays.length < KEYS) {
    await page.waitForTimeout(delays.length ? 200 : 2000);
    const key = await page.evaluateHandle(nextKey);
    await page.keyboard.press("a");
    delays.push(Math.round(await key.evaluate(({ delay }) => delay)));
  }
  delays.sort((a, b) => a - b);
  const states = await page.locator(".node.state").count();
  console.log(`${source.split("\n").length} lines, ${states} states: median ${delays[KEYS >> 1]} ms, worst ${delays.at(-1)} ms`);
}
await browser.close();
