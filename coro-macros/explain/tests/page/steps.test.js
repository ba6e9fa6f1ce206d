// @ts-check
// Poll and Drop. The oracle is the native program `fixtures/drops.rs`.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FIXTURES, cargoRun, isOnScreen, lineOf, onPage, scratch } from "./support.js";

/**
 * @typedef {import("./support.js").Page} Page
 * @typedef {{path: string, events: string[]}} Run
 * @typedef {{name: string, isCertain: boolean}} Predicted
 */

const DROPS = `${FIXTURES}/drops.rs`;

/** @type {Run[]} */
const runs = [...new Set(cargoRun(["--example", "native_drops"]).split("== ").slice(1))].map((run) => {
  const [path, ...events] = run.trimEnd().split("\n");
  return { path, events };
});

/** @param {string[]} events */
const dropsIn = (events) => events.flatMap((event) => event.match(/^drop (\w+)/)?.[1] ?? []);

/**
 * What is predicted as certain has dropped, nothing else has but what was allowed for, and the order is right.
 * @type {(predicted: Predicted[], native: string[], where: string) => void}
 */
function assertDrops(predicted, native, where) {
  /** @type {string[]} */
  const kept = [];
  for (const { name, isCertain } of predicted) if (isCertain || native[kept.length] === name) kept.push(name);
  assert.deepEqual(kept, native, where);
}

/** @type {Record<string, string[]>} The fixture's names for what the source gives no name. */
const UNNAMED = { argument: ["left", "right"], loud: ["temporary"] };

/** @type {(predicted: Predicted[]) => Predicted[]} */
const asInFixture = (predicted) => predicted.flatMap((it) => (UNNAMED[it.name] ?? [it.name]).map((name) => ({ ...it, name })));

/**
 * Runs in the page. It presses the buttons of one run, and reads what the pane says.
 * @param {string[]} events
 */
function press(events) {
  /** @type {(selector: string) => HTMLElement[]} */
  const shown = (selector) => Array.from(document.querySelectorAll(`article:not([hidden]) ${selector}`));
  const rested = [];
  shown(".again")[0].click();
  for (const [word, value] of events.map((event) => event.split(" "))) {
    if (word === "poll") shown(".poll")[0].click();
    if (word === "cancel") shown(".drop")[0].click();
    if (word === "choice") shown(".answer")[Number(value)].click();
    if (word === "rests") rested.push(shown("dl.marked")[0].dataset.line);
  }
  const drops = shown(".turn li.ends").filter((item) => / drops/.test(item.innerText));
  return {
    rested,
    drops: drops.map((item) => ({ name: item.dataset.local ?? "", isCertain: !item.innerText.includes("unless") })),
    isOver: shown(".poll")[0].ariaDisabled === "true" && shown(".answer").length === 0,
  };
}

test("given the choices of a native run, the page tells of the same drops in the same order", async () => {
  assert.ok(runs.length > 50, String(runs.length));
  await onPage("native_drops", [DROPS], async (page, screen) => {
    for (const { path, events } of screen.name === "laptop" ? runs : []) {
      await page.selectOption("#functions", path);
      const { rested, drops, isOver } = await page.evaluate(press, events);
      const where = `${path}: ${events.join(", ")}`;
      assertDrops(asInFixture(drops), dropsIn(events), where);
      assert.deepEqual(rested, events.flatMap((event) => event.match(/^rests (\d+)/)?.[1] ?? []), where);
      assert.ok(isOver, where);
    }
  });
});

test("the terminal's order for each state is that of every native run that is dropped there", () => {
  const text = cargoRun(["-p", "coro-explain", "--", DROPS]);
  for (const { path, events } of runs.filter(({ events }) => events.includes("cancel"))) {
    const line = events.findLast((event) => event.startsWith("rests"))?.split(" ")[1];
    const states = text.split(`== ${path} (`)[1].split("-- States")[1].split("\n== ")[0].split("\n\n");
    const state = states.find((it) => (line ? it.includes(`, line ${line}:`) && it.startsWith("Awaiting") : it.startsWith("Start")));
    const order = state?.match(/on drop +(.*)/)?.[1].split(", then ").filter((it) => it !== "nothing") ?? ["no state"];
    const predicted = order.map((it) => ({ name: it.split(" ")[0], isCertain: !it.includes("(if") }));
    assertDrops(asInFixture(predicted), dropsIn(events.slice(events.indexOf("cancel"))), `${path}: ${events.join(", ")}`);
  }
});

/** @type {(page: Page, mark: string) => Promise<number[]>} */
const linesWith = (page, mark) =>
  page.locator(`.source .line.${mark}:visible`).evaluateAll((lines) => lines.map((line) => Number(line.dataset.line)));

/** @type {(page: Page, name: string) => Promise<void>} */
const pressButton = (page, name) => page.locator(".views:visible").getByRole("button", { name, exact: true }).click();

test("a poll marks its lines and its state, and a drop strikes out what never runs", async () => {
  await onPage("steps", [DROPS, "straight"], async (page) => {
    const first = lineOf(DROPS, "async fn straight");
    /** @param {number[]} offsets */
    const lines = (...offsets) => offsets.map((offset) => first + offset);
    await pressButton(page, "Poll");
    assert.deepEqual(await linesWith(page, "ran"), lines(1, 2));
    assert.equal(await page.locator(".drop:visible").getAttribute("aria-disabled"), "true");
    for (const name of ["Pending", "Poll", "Ready", "Pending"]) await pressButton(page, name);
    assert.deepEqual(await linesWith(page, "ran"), lines(2, 3, 5, 6));
    assert.equal(await page.locator(".node.marked").getAttribute("aria-label"), "AwaitingPause2");
    assert.deepEqual(await page.locator(".turn:last-child li").evaluateAll((items) => items.map((it) => `${it.className} ${it.dataset.local}`)), [
      "ends child",
      "starts b",
      "starts inner",
      "starts child",
    ]);
    await pressButton(page, "Drop");
    assert.deepEqual(await linesWith(page, "never"), lines(7, 9, 10, 11, 12, 13, 14));
    assert.match(await page.locator(".turn:last-child").innerText(), /never runs/);
    for (const part of [".source .line.marked", ".turn:last-child .outcome"]) {
      await page.locator(".turn:last-child .outcome").scrollIntoViewIfNeeded();
      assert.ok(await isOnScreen(page.locator(part)), part);
    }
  });
});

test("a yield asks nothing, a loop without a wait hangs, a panic unwinds, and a question stays text", async () => {
  const file = join(scratch, "odd.rs");
  const markup = "<img src=x onerror=alert(1)>";
  writeFileSync(file, `#[async_fn] fn odd(name: Name) {\nyield_now!();\nif name == "${markup}" { panic!() }\nloop {}\n}`);
  await onPage("steps_odd", [file], async (page) => {
    for (const [answer, outcome] of [["true", /name drops\s+It panics/], ["false", /never returns/]]) {
      for (const name of ["Start again", "Poll"]) await pressButton(page, name);
      assert.match(await page.locator(".outcome").innerText(), /rests in AfterYield/);
      await pressButton(page, "Poll");
      assert.ok((await page.locator(".question").innerText()).includes(markup));
      await pressButton(page, String(answer));
      assert.match(await page.locator(".turn:last-child").innerText(), /** @type {RegExp} */ (outcome));
    }
  });
});

test("an async block is linked from its line", async () => {
  const file = join(scratch, "spawns.rs");
  writeFileSync(file, "async fn serve() {\n    let socket = accept().await;\n    spawn(async move {\n        socket.read().await;\n    });\n}\n");
  await onPage("block", [file], async (page) => {
    await page.locator('.source [data-line="3"] + .choices button:visible').click();
    assert.equal(await page.inputValue("#functions"), "serve::{async block}");
    await page.locator('.node[aria-label="AwaitingRead"]:visible').waitFor();
  });
});
