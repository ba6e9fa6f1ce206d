// @ts-check

import assert from "node:assert/strict";
import { test } from "node:test";
import { FIXTURES, assertMarked, isRevealed, lineOf, onPage } from "./support.js";

const MANY = `${FIXTURES}/many.rs`;

test("a click on a node, a line or an arm chooses it, and only another choice changes that", async () => {
  const file = "examples/read_upper.rs";
  await onPage("read_upper", [file], async (page) => {
    const shown = page.locator("article:not([hidden])");
    const [loop, wait] = [lineOf(file, "for character"), lineOf(file, "yield_now!()")];
    await shown.locator(`.source [data-line="${loop}"]`).click();
    await assertMarked(page, "For", loop);
    await shown.locator(".views .line:visible", { hasText: "AfterYield => {" }).click();
    await assertMarked(page, "AfterYield", wait);
    await shown.getByLabel("Start", { exact: true }).hover();
    await page.keyboard.press("Tab");
    await shown.getByLabel("For", { exact: true }).focus();
    await assertMarked(page, "AfterYield", wait);
  });
});

test("the outline comes first, and the expansion is a click away with its plumbing folded", async () => {
  await onPage("expansion", ["examples/lessons/in_place.rs", "receive"], async (page) => {
    const text = () => page.locator(".views .pane:visible").innerText();
    assert.match(await text(), /let count = ready!\(child\.poll\(cx\)\);[^]*An outline, not code that compiles/);
    await page.getByRole("button", { name: "Expansion" }).click();
    assert.match(await text(), /State::AwaitingRead => /);
    assert.doesNotMatch(await text(), /checked_by/);
    await page.locator(".fold summary").last().click();
    assert.match(await text(), /checked_by/);
  });
});

test("the keyboard alone reaches functions and states", async () => {
  const file = "examples/fetch_users.rs";
  await onPage("fetch_users", [file], async (page) => {
    /** @type {(...keys: string[]) => Promise<void>} */
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press("Tab", "ArrowDown", "Tab", "Tab", "ArrowDown");
    await assertMarked(page, "For", lineOf(file, "for i in"));
    await press("Tab", "Enter");
    await assertMarked(page, "AwaitingSleep", lineOf(file, "from_millis(300)"));
  });
});

test("each of ten states can be chosen, and markup in the source stays text", async () => {
  await onPage("ten_states", [`${FIXTURES}/ten_states.rs`], async (page) => {
    const states = await page.locator("article:not([hidden]) .node.state").all();
    assert.equal(states.length, 10);
    for (const [index, line] of [4, 5, 6, 7, 11, 12, 15, 17, 18, 19].entries()) {
      await states[index].click();
      await assertMarked(page, (await states[index].getAttribute("aria-label")) ?? "", line);
    }
    assert.match(await page.locator(".source:visible").innerText(), /"<\/script><img src=x /);
  });
});

test("a line stands for its suspension, and has a button for each arm on it", async () => {
  const drive = async (/** @type {import("./support.js").Page} */ page) => {
    const [head, two] = [lineOf(MANY, "while let"), lineOf(MANY, "Message::File")];
    assert.equal(await page.locator("article:not([hidden]) .node.state").count(), 13);
    for (const node of await page.locator(".node:visible").all()) {
      assert.ok(await isRevealed(node));
      assert.ok(((await node.locator("text").boundingBox())?.height ?? 0) >= 12, "a name is too small to read");
    }
    await page.locator(`.source:visible [data-line="${head}"]`).click();
    await assertMarked(page, "AwaitingRecv", head);
    assert.match(await page.locator("dl.marked").innerText(), /Waits on\s+rx\.recv\(\)/);
    for (const [state, line] of /** @type {const} */ ([["While", head], ["AwaitingOpen", two], ["AwaitingSend", two]])) {
      await page.locator(".choices:visible").getByRole("button", { name: state }).click();
      await assertMarked(page, state, line);
    }
  };
  await onPage("many", [MANY], drive, 1);
});

test("every function has an entry, and a reload keeps the function, the state and the view", async () => {
  const drive = async (/** @type {import("./support.js").Page} */ page) => {
    assert.equal(await page.locator("#count").innerText(), "1 of 15, 2 refused");
    await page.selectOption("#functions", "Store::scan");
    await page.locator(".node:visible", { hasText: "AwaitingRead" }).click();
    await page.getByRole("button", { name: "Expansion" }).click();
    await page.reload();
    await assertMarked(page, "AwaitingRead", lineOf(MANY, ".scan(key"));
    assert.equal(await page.locator(".views .pane:visible").getAttribute("aria-label"), "Expansion");
    assert.match(await page.locator("dl.marked").innerText(), /self: [^]*lock: self\.table\.lock\(\), a temporary/);

    await page.selectOption("#functions", "hides_two (refused)");
    const causes = await page.locator(".notice:visible").all();
    assert.equal(causes.length, 2);
    for (const cause of causes) assert.ok(await isRevealed(cause));
    assert.equal(await page.locator(".source .marked").count(), 2);
  };
  await onPage("refused", [MANY], drive, 1);
});
