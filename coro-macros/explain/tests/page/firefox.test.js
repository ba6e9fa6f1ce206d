// @ts-check
// The other tests use Chromium. Playwright needs its own build of Firefox, so Puppeteer drives Debian's,
// which FIREFOX names.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const FILE = process.env.PLAYGROUND ?? join(import.meta.dirname, "../../../../target/playground.html");

test("the playground opens from disk in Firefox, follows the typing, steps, and keeps a draft", async () => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX });
  try {
    const page = await browser.newPage();
    /** @param {string} selector */
    const textOf = (selector) => page.$eval(selector, (part) => /** @type {HTMLElement} */ (part).innerText);
    await page.setViewport({ width: 1366, height: 768 });
    await page.goto(pathToFileURL(FILE).href);
    await page.waitForSelector('.node[aria-label="AfterYield"]');
    await page.click(".cm-line:last-child");
    await page.keyboard.type("async fn nap(name: Name) { sleep().await; done()");
    await page.waitForSelector("article:not([hidden]) .views ::-p-text(done)");
    assert.match(await textOf("#status"), /^No mistake found/);
    for (const button of [".poll", ".answer", ".drop"]) await page.click(`article:not([hidden]) ${button}`);
    assert.match(await textOf(".turn:last-child"), /child.*drops\s+name drops/);
    await page.click("#drafts");
    assert.match(await textOf("#menu .entry"), /nap/);
  } finally {
    await browser.close();
  }
});
