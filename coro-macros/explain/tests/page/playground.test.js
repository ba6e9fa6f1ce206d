// @ts-check
// `.ci/run page` builds the playground first, and names its file in PLAYGROUND.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { FIXTURES, ROOT, SCREENS, onUrl } from "./support.js";

/** @typedef {import("./support.js").Page} Page */

const FILE = process.env.PLAYGROUND ?? join(ROOT, "target/playground.html");
const ADDRESS = pathToFileURL(FILE).href;
const LAPTOP = SCREENS.filter(({ name }) => name === "laptop");
const NAP = "async fn nap(é: u8) {\n    sleep(é).await;\n}\n";

/** @type {(page: Page, text: string) => Promise<void>} */
async function paste(page, text) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(text);
}

/** @type {(page: Page, name: string) => Promise<void>} */
const seesState = (page, name) => page.locator(`.node[aria-label="${name}"]:visible`).waitFor();

/** @type {(page: Page, hasText: string | RegExp) => Promise<void>} */
const seesStatus = (page, hasText) => page.locator("#status", { hasText }).waitFor();

/** The editor draws only what is in view, so the whole text is read from the link. */
async function textIn(/** @type {Page} */ page) {
  await page.click("#share");
  return new URLSearchParams(new URL(await page.inputValue("#link")).hash.slice(1)).get("source");
}

test("it opens from disk with a sample, says that it runs nothing, and follows the typing", async () => {
  await onUrl("playground", ADDRESS, SCREENS, async (page) => {
    await seesState(page, "AfterYield");
    assert.match(await page.locator("#code h2").innerText(), /never run/);
    await paste(page, NAP);
    await seesState(page, "AwaitingSleep");
    await page.keyboard.press("ArrowUp");
    await page.keyboard.type("    wake().await;\n");
    await seesState(page, "AwaitingWake");
    assert.match(await page.locator(".views .pane:visible").innerText(), /child = wake\(\);/);

    await paste(page, readFileSync(join(ROOT, FIXTURES, "many.rs"), "utf8"));
    await seesState(page, "AwaitingRecv");
    assert.equal(await page.locator("#count").innerText(), "1 of 15, 2 refused");
    await page.keyboard.press("ControlOrMeta+Home");
    for (const state of ["AwaitingRecv", "While"]) {
      await page.locator(".cm-line", { hasText: "while let" }).click({ position: { x: state.length * 9, y: 8 } });
      await page.locator(`dl.marked[data-name="${state}"]`).waitFor();
    }
    assert.match(await page.locator(".cm-line.chosen").innerText(), /while let/);
  });
});

test("a mistake is underlined where it is, and the last good result stays", async () => {
  await onUrl("mistake", ADDRESS, SCREENS, async (page) => {
    await paste(page, NAP);
    await seesState(page, "AwaitingSleep");
    for (const [written, underlined, message] of [
      ['let 𝑥 = "🦀" +;', ";", "Line 2: syntax error: expected an expression"],
      ['info!("{}", f().await)', "info", "may hide an .await"],
    ]) {
      await paste(page, NAP.replace("sleep(é).await;", written));
      await seesStatus(page, message);
      assert.deepEqual(await page.locator(".cm-lintRange-error").allInnerTexts(), [underlined]);
      await seesStatus(page, "The last good result is shown");
      await seesState(page, "AwaitingSleep");
    }
  });
});

test("neither a crash, a deep input nor a reload costs the text", async () => {
  await onUrl("crash", ADDRESS, LAPTOP, async (page) => {
    for (const [body, message] of [
      [`${"(".repeat(20_000)}${")".repeat(20_000)}`, /levels deep/],
      [`${"|a, b| ".repeat(20_000)}0`, /levels deep/],
      [`${"(".repeat(120)}f().await${")".repeat(120)}`, /No mistake/],
    ]) {
      const text = `async fn deep() {\n${body}\n}`;
      await paste(page, NAP);
      await seesState(page, "AwaitingSleep");
      await paste(page, text);
      await page.reload();
      await seesStatus(page, message);
      assert.equal(await textIn(page), text);
    }

    // A trap leaves the module in any state, so the page must start another.
    const [worker] = page.workers();
    await worker.evaluate(() => (TextEncoder.prototype.encode = () => { throw new WebAssembly.RuntimeError(); }));
    await paste(page, NAP);
    await seesStatus(page, "crashed");
    assert.equal(await textIn(page), NAP);
    await paste(page, NAP.replace("sleep", "doze"));
    await seesState(page, "AwaitingDoze");
  });
});

test("every sample is explained, and choosing one loses nothing that was typed", async () => {
  await onUrl("samples", ADDRESS, LAPTOP, async (page) => {
    const titles = await page.locator("#samples option", { hasText: "Lesson" }).allTextContents();
    assert.ok(titles.length >= 8, String(titles));
    for (const title of titles) {
      await paste(page, NAP.replace("}", ""));
      await seesStatus(page, "syntax error");
      await page.selectOption("#samples", title);
      await seesStatus(page, "No mistake");
    }
    await page.selectOption("#samples", "What you last typed");
    assert.equal(await textIn(page), NAP.replace("}", ""));
    await page.selectOption("#samples", titles.find((title) => title.startsWith("Lesson 10")) ?? "");
    await page.locator('.node[aria-label="AwaitingRead"]:visible').click();
  });
});

test("a link from a static host carries the source, and its markup stays text", async () => {
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(readFileSync(FILE)));
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const markup = `</script></code>"'><img src=x onerror=alert(1)> &amp; #%+`;
  const text = `/// ${markup}\nasync fn greet() {\n    show(&text(r#"${markup}"#)).await;\n}\n`;
  try {
    await onUrl("link", `http://127.0.0.1:${port}/`, LAPTOP, async (page) => {
      await paste(page, text);
      await seesState(page, "AwaitingShow");
      await page.click("#share");
      const link = await page.inputValue("#link");
      await paste(page, NAP);
      await seesState(page, "AwaitingSleep");
      await page.goto(link);
      await seesState(page, "AwaitingShow");
      assert.equal(await textIn(page), text);
      assert.ok((await page.locator(".views .pane:visible").innerText()).includes(markup));
      await onUrl("opened", link, LAPTOP, (fresh) => seesState(fresh, "AwaitingShow"));
    });
  } finally {
    server.close();
  }
});
