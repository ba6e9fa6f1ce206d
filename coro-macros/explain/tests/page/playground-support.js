// @ts-check
// What the tests of the playground share. `.ci/run page` builds it first, and names its file in PLAYGROUND.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, SCREENS } from "./support.js";

/** @typedef {import("./support.js").Page} Page */

export const FILE = process.env.PLAYGROUND ?? join(ROOT, "target/playground.html");
export const ADDRESS = pathToFileURL(FILE).href;
export const LAPTOP = SCREENS.filter(({ name }) => name === "laptop");
export const NAP = "async fn nap(é: u8) {\n    sleep(é).await;\n}\n";

/** @type {(page: Page, text: string) => Promise<void>} */
export async function paste(page, text) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(text);
}

/** @type {(page: Page, name: string) => Promise<void>} */
export const seesState = (page, name) => page.locator(`.node[aria-label="${name}"]:visible`).waitFor();

/** @type {(page: Page, hasText: string | RegExp) => Promise<void>} */
export const seesStatus = (page, hasText) => page.locator("#status", { hasText }).waitFor();

/** The editor draws only what is in view, so the whole text is read from the link. */
export async function textIn(/** @type {Page} */ page) {
  await page.click("#share");
  return new URLSearchParams(new URL(await page.inputValue("#link")).hash.slice(1)).get("source");
}

/** @type {(page: Page, menu: "samples" | "drafts", hasText: string) => Promise<void>} */
export async function openFrom(page, menu, hasText) {
  await page.click(`#${menu}`);
  await page.locator("#menu .entry", { hasText }).click();
}
