// @ts-check

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FIXTURES, ROOT, isOnScreen, onPage, scratch } from "./support.js";

const CRATE = join(scratch, "sizes");
cpSync(join(ROOT, FIXTURES, "sizes"), CRATE, { recursive: true });
const RUSTC = ["--rustc", "--target-dir", join(scratch, "target")];

test("a bar is the whole future, and choosing it chooses its state", async () => {
  await onPage("frame", [`${CRATE}/src/lib.rs`, "twice", ...RUSTC], async (page) => {
    const state = page.locator(".frame-state", { hasText: "Suspend0" });
    await state.click();
    assert.equal(await page.locator(".node.marked").getAttribute("aria-label"), "AwaitingNap");
    assert.match(await state.innerText(), /1,000\s+buffer: \[u8; 1000\] \(second copy\)/);
    const [bar, copy] = await Promise.all([".bytes", ".bytes .moved-upvar"].map((part) => state.locator(part).boundingBox()));
    assert.ok(bar && copy && Math.abs(copy.width / bar.width - 1000 / 2032) < 0.01);
    await page.getByLabel("AwaitingNap2", { exact: true }).click();
    assert.match(await page.locator(".frame-state.marked").innerText(), /^Suspend1, line 10/);
  });
});

test("a refused function has bars, types stay text, and what is missing is said", async () => {
  const drive = async (/** @type {import("./support.js").Page} */ page) => {
    assert.match(await page.locator("body > .notice").innerText(), /never instantiates `unused`.*1 more/);
    await page.selectOption("#functions", "generic");
    assert.deepEqual(await page.locator("h3:visible").allInnerTexts(), ["generic<String>", "generic<u8>"]);
    await page.selectOption("#functions", "refused (refused)");
    assert.equal(await page.locator(".bytes:visible").count(), 2);
  };
  await onPage("frame_refused", [`${CRATE}/src/lib.rs`, ...RUSTC], drive, 1);
});

test("a crate's page lists its futures, largest first", async () => {
  await onPage("ranking", [CRATE, ...RUSTC], async (page) => {
    const sizes = (await page.locator("summary b").allInnerTexts()).map((text) => Number(text.replace(",", "")));
    assert.deepEqual(sizes, sizes.toSorted((a, b) => b - a));
    await page.locator("summary", { hasText: "twice" }).click();
    assert.ok(await page.getByText("is stored twice").first().isVisible());
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
});

test("a function opens on its largest state, unless the address names another", async () => {
  await onPage("frame_largest", [`${CRATE}/src/lib.rs`, "prefix", ...RUSTC], async (page) => {
    assert.match(await page.locator(".frame-state.marked").innerText(), /^Suspend2/);
    await page.getByLabel("Start", { exact: true }).click();
    await page.reload();
    assert.match(await page.locator(".frame-state.marked").innerText(), /^Unresumed/);
  });
});

test("an awaited future leads to its function, or has its place if that is not on the page", async () => {
  await onPage("frame_child", [`${CRATE}/src/blocks.rs`, ...RUSTC], async (page) => {
    await page.selectOption("#functions", "parent");
    const state = page.locator(".frame-state.marked");
    assert.match(await state.innerText(), /\{async fn Large::load\} \(.*shapes\.rs:13\)/);
    await page.locator(".frame-state:visible", { hasText: "Suspend1" }).click();
    await state.getByRole("button", { name: "closure →" }).press("Enter");
    assert.equal(await page.inputValue("#functions"), "closure");
    await state.getByRole("button", { name: "closure::{async closure} →" }).click();
    assert.equal(await page.inputValue("#functions"), "closure::{async closure}");
    assert.match(await state.first().innerText(), /^Suspend0, line 22/);
  });
});

test("on a crate's page an awaited future leads to its row", async () => {
  await onPage("ranking_child", [CRATE, ...RUSTC], async (page) => {
    await page.locator("summary", { hasText: "parent" }).click();
    await page.getByRole("link", { name: "Large::load →" }).first().click();
    const row = page.locator("details:has(> :target)");
    assert.equal(await row.locator("summary code").innerText(), "Large::load");
    assert.ok(await row.locator(".bytes").first().isVisible());
    assert.ok(await isOnScreen(row.locator("summary")));
  });
});
