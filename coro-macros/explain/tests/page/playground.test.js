// @ts-check

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { ADDRESS, FILE, LAPTOP, NAP, openFrom, paste, seesState, seesStatus, textIn } from "./playground-support.js";
import { FIXTURES, ROOT, SCREENS, isOnScreen, onUrl } from "./support.js";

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
    await page.locator("#count", { hasText: "of 15, 2 refused" }).waitFor();
    await page.keyboard.press("ControlOrMeta+Home");
    for (const state of ["AwaitingRecv", "While"]) {
      await page.locator(".cm-line", { hasText: "while let" }).click({ position: { x: state.length * 9, y: 8 } });
      await page.locator(`dl.marked[data-name="${state}"]`).waitFor();
    }
    assert.match(await page.locator(".cm-line.chosen").innerText(), /while let/);
  });
});

test("a syntax error is underlined where it is, and the last good result stays, through a reload too", async () => {
  await onUrl("mistake", ADDRESS, SCREENS, async (page) => {
    for (const [written, underlined, message] of [
      ['let 𝑥 = "🦀" +;', ";", "Line 2: syntax error: expected an expression"],
      ["let a = 1\n    // Why.\n", "1", "Line 2: syntax error: expected ; after this"],
      ["if ready {\n", "{", "Line 2: syntax error: this { is never closed"],
    ]) {
      await paste(page, NAP);
      await seesState(page, "AwaitingSleep");
      for (const key of ["ControlOrMeta+Home", "ArrowDown", "Home"]) await page.keyboard.press(key);
      await page.keyboard.insertText(written);
      for (const reload of [false, true]) {
        if (reload) await page.reload();
        await seesStatus(page, message);
        assert.deepEqual(await page.locator(".cm-lintRange-error").allInnerTexts(), [underlined]);
        await seesStatus(page, "The last good result is shown");
        await seesState(page, "AwaitingSleep");
      }
    }
  });
});

test("a refused function shows why, and the status is about the function that is shown", async () => {
  await onUrl("refused", ADDRESS, SCREENS, async (page) => {
    await paste(page, `${NAP}async fn other() { break; }\nasync fn last() {\n    rest().await;\n}`);
    await seesStatus(page, "No mistake found in last. other has no machine. Line 4: break is outside a loop");
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Home");
    await page.keyboard.insertText("items.map(|it| it.await);");
    await seesStatus(page, /^last has no machine\. Line 6: .*a plain closure cannot wait/);
    assert.equal(await page.locator(".node:visible").count(), 0);
  });
});

test("brackets close and lines dedent as one types", async () => {
  await onUrl("typing", ADDRESS, LAPTOP, async (page) => {
    await paste(page, "async fn f<");
    await page.keyboard.type("'a>(x: &'a u8) {\nif true {\ng(\"a\").await;");
    const typed = "async fn f<'a>(x: &'a u8) {\n    if true {\n        g(\"a\").await;\n    }\n}";
    assert.equal(await textIn(page), typed);
    await paste(page, "fn f() {\n    g();");
    await page.keyboard.type("\n}");
    assert.equal(await textIn(page), "fn f() {\n    g();\n}");
  });
});

test("the panes follow the caret, a new name and a new function, and keep their zoom", async () => {
  await onUrl("caret", ADDRESS, SCREENS, async (page) => {
    /** @param {string} path */
    const seesFunction = (path) => page.locator(`article:not([hidden])[data-path="${path}"]`).waitFor({ state: "attached" });
    await paste(page, `${NAP}fn main() {\n    spawn(async {\n        work().await;\n    });\n}\n`);
    await page.locator(".zoom:visible").click();
    await page.locator(".cm-content").focus();
    await page.keyboard.type("async fn fresh() { idle().await ");
    await seesFunction("fresh");
    assert.equal(await page.locator(".diagram.zoomed:visible").count(), 1);
    for (const key of ["Home", ...Array(9).fill("ArrowRight")]) await page.keyboard.press(key);
    await page.keyboard.type("re");
    await seesFunction("refresh");
    for (const key of Array(3).fill("ArrowUp")) await page.keyboard.press(key);
    await seesFunction("main::{async block}");
    await page.locator('dl.marked[data-name="AwaitingWork"]').waitFor();
    const marked = await page.locator(".cm-line.has-state").allInnerTexts();
    assert.deepEqual(marked.map((line) => line.trim().slice(0, 9)), ["async fn ", "sleep(é).", "spawn(asy", "work().aw", "async fn "]);
    await page.locator(".zoom:visible").click();
  });
});

test("Poll and Drop mark the editor's lines, and a chosen line is in view", async () => {
  await onUrl("stepping", ADDRESS, SCREENS, async (page) => {
    await paste(page, `async fn long(name: Name) {\n    first().await;\n${"    work();\n".repeat(60)}    last().await;\n}`);
    await page.keyboard.press("ControlOrMeta+Home");
    await page.locator('.node[aria-label="AwaitingLast"]:visible').click();
    const chosen = page.locator(".cm-line.chosen", { hasText: "last()" });
    await chosen.waitFor();
    assert.ok(await isOnScreen(chosen));
    for (const name of ["Poll", "Pending"]) await page.getByRole("button", { name, exact: true }).click();
    await page.locator(".cm-line.ran.chosen", { hasText: "first()" }).waitFor();
    await page.getByRole("button", { name: "Drop", exact: true }).click();
    await page.locator(".cm-line.never", { hasText: "work()" }).first().waitFor();
    assert.deepEqual(await page.locator(".turn:last-child li").allInnerTexts(), ["child (the future of first()) drops", "name drops"]);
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

test("every sample is explained", async () => {
  await onUrl("samples", ADDRESS, LAPTOP, async (page) => {
    await page.click("#samples");
    const titles = await page.locator("#menu .entry").allTextContents();
    await page.keyboard.press("Escape");
    assert.ok(titles.length >= 8, String(titles));
    for (const title of titles) {
      await paste(page, NAP.replace("}", ""));
      await seesStatus(page, "syntax error");
      await openFrom(page, "samples", title);
      await seesStatus(page, /^No mistake found\./);
    }
    await openFrom(page, "samples", "Lesson 10");
    await page.reload();
    await seesState(page, "AwaitingRead");
    for (const name of ["Poll", "Ready", "false", "Pending"]) await page.getByRole("button", { name, exact: true }).click();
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
      await page.locator("#notice", { hasText: /^The link is copied\.$/ }).waitFor();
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
