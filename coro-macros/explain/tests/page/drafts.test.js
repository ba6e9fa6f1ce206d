// @ts-check
// The playground loses no text.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ADDRESS, LAPTOP, NAP, openFrom, paste, seesState, textIn } from "./playground-support.js";
import { SCREENS, onUrl } from "./support.js";

/** @typedef {import("./support.js").Page} Page */

const TEACHERS = "async fn lesson() {\n    teach().await;\n}\n";

/** The texts of all the drafts, read by opening each. */
async function draftsIn(/** @type {Page} */ page) {
  const texts = new Set();
  await page.click("#drafts");
  const count = await page.locator("#menu .entry").count();
  await page.keyboard.press("Escape");
  for (let index = 0; index < count; index++) {
    await page.click("#drafts");
    await page.locator("#menu .entry").nth(index).click();
    texts.add(await textIn(page));
  }
  assert.equal(texts.size, count);
  return [...texts].sort();
}

/** @type {(page: Page, text: string) => Promise<void>} */
async function typeAtEnd(page, text) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type(text);
}

test("a link, a sample and a paste each put the learner's text aside, and say so", async () => {
  await onUrl("drafts", ADDRESS, SCREENS, async (page) => {
    await paste(page, NAP);
    await page.goto(`${ADDRESS}#${new URLSearchParams({ source: TEACHERS })}`);
    await page.locator("#notice", { hasText: "Your text nap is put aside under Drafts" }).waitFor();
    await typeAtEnd(page, " ");
    await openFrom(page, "samples", "Lesson 3");
    await page.locator("#notice", { hasText: "Your text lesson is put aside" }).waitFor();
    const sample = await textIn(page);
    await typeAtEnd(page, " ");
    await paste(page, "fn pasted() {}");
    await page.getByRole("button", { name: "Go back to it" }).click();
    assert.equal(await textIn(page), `${sample} `);
    assert.deepEqual(await draftsIn(page), [NAP, `${TEACHERS} `, `${sample} `, "fn pasted() {}"].sort());

    await page.click("#drafts");
    for (const name of ["Delete", "Delete for good"]) await page.getByRole("button", { name, exact: true }).first().click();
    await page.keyboard.press("Escape");
    assert.equal((await draftsIn(page)).length, 3);
  });
});

test("neither undo nor an arrow key on the closed menu counts as typing", async () => {
  await onUrl("undo", ADDRESS, LAPTOP, async (page) => {
    await paste(page, NAP);
    await page.focus("#samples");
    await page.keyboard.press("ArrowDown");
    assert.equal(await textIn(page), NAP);
    for (const title of ["Lesson 3", "Lesson 4"]) await openFrom(page, "samples", title);
    await page.locator(".cm-content").focus();
    for (const _ of [1, 2]) await page.keyboard.press("ControlOrMeta+Z");
    assert.equal(await textIn(page), NAP);
    assert.deepEqual(await draftsIn(page), [NAP]);
  });
});

test("two tabs that edit one draft each keep their version", async () => {
  await onUrl("tabs", ADDRESS, LAPTOP, async (page) => {
    await paste(page, NAP);
    await seesState(page, "AwaitingSleep");
    const other = await page.context().newPage();
    await other.goto(ADDRESS);
    await seesState(other, "AwaitingSleep");
    await typeAtEnd(other, "// two");
    await page.waitForFunction(() => Object.values(localStorage).some((value) => value.includes("// two")));
    await typeAtEnd(page, "// one");
    await page.locator("#notice", { hasText: "Another tab has changed this draft" }).waitFor();
    await Promise.all([page.reload(), other.reload()]);
    assert.deepEqual([await textIn(page), await textIn(other)], [`${NAP}// one`, `${NAP}// two`]);
    assert.deepEqual(await draftsIn(page), [`${NAP}// one`, `${NAP}// two`]);
  });
});

test("the saved texts and the links of version 1 still open", async () => {
  await onUrl("version_1", ADDRESS, LAPTOP, async (page) => {
    /** @type {(typed: string, open: string | null) => Promise<void>} */
    const storeAsVersion1 = async (typed, open) => {
      await seesState(page, "Start");
      await page.evaluate(([typed, open]) => {
        [localStorage, sessionStorage].forEach((storage) => storage.clear());
        localStorage.setItem("coro-playground", typed ?? "");
        if (open) sessionStorage.setItem("coro-playground", open);
      }, [typed, open]);
      await page.reload();
    };
    await storeAsVersion1(NAP, null);
    assert.equal(await textIn(page), NAP);
    await storeAsVersion1(NAP, TEACHERS);
    assert.equal(await textIn(page), TEACHERS);
    assert.deepEqual(await draftsIn(page), [TEACHERS, NAP]);

    await page.goto(`${ADDRESS}#function=b&state=AwaitingD&view=Expansion&source=async+fn+a%28%29+%7B%7D%0Aasync+fn+b%28%29+%7B+d%28%29.await+%7D`);
    await page.locator('dl.marked[data-name="AwaitingD"]').waitFor();
    assert.equal(await page.locator(".views .pane:visible").getAttribute("aria-label"), "Expansion");
    assert.equal(await textIn(page), "async fn a() {}\nasync fn b() { d().await }");
    await page.locator("#notice", { hasText: "works only on this computer" }).waitFor();
  });
});

test("with no room in the storage it says so, and a reload keeps the text", async () => {
  await onUrl("full", ADDRESS, LAPTOP, async (page) => {
    await page.addInitScript(() => (Storage.prototype.setItem = () => { throw new DOMException("full", "QuotaExceededError"); }));
    await page.reload();
    await paste(page, NAP);
    await typeAtEnd(page, "// mine");
    await page.locator("#notice", { hasText: "keeps no more drafts" }).waitFor();
    await page.reload();
    assert.equal(await textIn(page), `${NAP}// mine`);
  });
});
