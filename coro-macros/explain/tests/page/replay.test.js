// @ts-check

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FIXTURES, assertMarked, cargoRun, lineOf, onPage, scratch } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {string} example */
function record(example) {
  const recording = join(scratch, `${example}.jsonl`);
  cargoRun(["--features", "inspect", "--example", example], { CORO_RECORD: recording });
  return recording;
}

/** @type {(name: string, events: object[]) => string} */
function save(name, events) {
  const recording = join(scratch, `${name}.jsonl`);
  const lines = [{ format: "coro-recording", version: 1 }, ...events].map((line) => JSON.stringify(line));
  writeFileSync(recording, lines.join("\n"));
  return recording;
}

/** @param {Page} page */
const rows = async (page) => (await page.locator(".task").allInnerTexts()).map((row) => row.replace(/\s+/g, " ").trim());

/** @type {(page: Page, step: number) => Promise<void>} */
const goTo = (page, step) => page.locator("#position").fill(String(step - 1));

/**
 * Steps forward until the event reads `sentence`.
 * @type {(page: Page, sentence: string) => Promise<void>}
 */
async function forwardTo(page, sentence) {
  while ((await page.innerText("#event")) !== sentence) {
    assert.equal(await page.getAttribute("#forward", "aria-disabled"), "false", `no step reads: ${sentence}`);
    await page.keyboard.press("ArrowRight");
  }
}

test("a fresh recording replays forward and back", async () => {
  const [file, recording] = ["examples/read_upper.rs", record("read_upper")];
  const events = readFileSync(recording, "utf8").trim().split("\n").slice(1).map((line) => JSON.parse(line));
  await onPage("replay", ["--replay", recording], async (page) => {
    const text = (/** @type {string} */ id) => page.locator(id).innerText();
    const firstYield = events.findIndex((event) => event.frames?.[0]?.state === "AfterYield");
    for (const [index, event] of events.slice(0, firstYield).entries()) {
      assert.equal(await text("#step"), `Step ${index + 1} of ${events.length}`);
      assert.deepEqual((await text("#ready")).match(/\d+/g)?.map(Number) ?? [], event.ready);
      await (index % 2 ? page.keyboard.press("ArrowRight") : page.click("#forward"));
    }
    await assertMarked(page, "AfterYield", lineOf(file, "yield_now!()"));
    assert.match(await text("#frames"), /data_to_read = "hello, async c!"/);

    await page.keyboard.press("End");
    await assertMarked(page, "Finished", lineOf(file, "Final result") + 1);
    await page.keyboard.press("Home");
    await assertMarked(page, "Start", lineOf(file, "fn main_async_flow"));

    await goTo(page, 3);
    assert.equal(await text("#event"), "#1 main_async_flow spawns #2 async_read_string");
    assert.deepEqual(await rows(page), ["#1 main_async_flow running", "#2 async_read_string ready not polled yet"]);
    await assertMarked(page, "Start", lineOf(file, "fn main_async_flow"));

    const hello = events.findIndex((event) => JSON.stringify(event).includes('\\"HELLO\\"'));
    await page.locator("#position").fill(String(hello));
    assert.match(await text("#frames"), /result = "HELLO"/);
    await page.click("#back");
    await page.keyboard.press("ArrowLeft");
    assert.match(await text("#frames"), /result = "HELL"/);
  });
});

test("a stored recording shows an await tree, with markup as text", async () => {
  await onPage("version_1", ["--replay", `${FIXTURES}/version_1.jsonl`], async (page) => {
    const frames = page.locator("#frames button");
    for (let step = 0; step < 10 && (await frames.count()) < 2; step++) await page.click("#forward");
    await assertMarked(page, "AfterYield", 7);
    assert.match(await page.locator("#frames").innerText(), /text = "<\/div><script>alert\(1\)/);
    await frames.first().click();
    await assertMarked(page, "AwaitingEcho", 14);

    await page.keyboard.press("Home");
    await assertMarked(page, "Start", 12);
    await forwardTo(page, "#1 twice spawns #2 echo");
    await forwardTo(page, "#1 twice suspends in AwaitingOther");
    assert.deepEqual(await rows(page), ["#1 twice waiting for JoinHandle<usize> (task not recorded), line 15", "#2 echo ready"]);
    await forwardTo(page, "#1 twice returns");
    await assertMarked(page, "Finished", 16);
  });
});

test("a deadlock shows what each task waits for, and outlives a reload", async () => {
  const [file, recording] = ["examples/deadlock.rs", record("deadlock")];
  const lock = lineOf(file, "to.balance.lock()");
  await onPage("deadlock", ["--replay", recording], async (page) => {
    await forwardTo(page, "#4 watchdog is woken by a timer");
    await page.keyboard.press("End");
    await page.click('[data-task="3"]');
    const step = await page.innerText("#step");
    await page.reload();
    assert.equal(await page.innerText("#step"), step);
    assert.deepEqual(await rows(page), [
      "#1 main waiting for #2 transfer",
      `#2 transfer waiting for to.balance.lock(), line ${lock}`,
      `#3 transfer waiting for to.balance.lock(), line ${lock}`,
      "#4 watchdog running",
    ]);
    await assertMarked(page, "AwaitingLock2", lock);
    assert.match(await page.innerText("#frames"), /amount = 25/);
  });
});

test("Forward stays in one place, on screen with the event and the marked line", async () => {
  await onPage("controls", ["--replay", record("deadlock")], async (page) => {
    const box = await page.locator("#forward").boundingBox();
    assert.ok(box);
    while ((await page.getAttribute("#forward", "aria-disabled")) === "false") {
      await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
      assert.deepEqual(await page.locator("#forward").boundingBox(), box);
      for (const part of ["#forward", "#event", ".source .line.marked", '.task[aria-pressed="true"]']) {
        const isOnTop = await page.locator(part).evaluate((element) => {
          const { x, y, width, height } = element.getBoundingClientRect();
          return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        });
        assert.ok(isOnTop, `${part} is out of view at ${await page.innerText("#step")}`);
      }
    }
  });
});

test("native tasks, panics and cancellations are told apart", async () => {
  const [file, native] = [`${FIXTURES}/endings.rs`, "#2 <img src=x>"];
  await onPage("endings", ["--replay", `${FIXTURES}/endings.jsonl`], async (page) => {
    await forwardTo(page, `${native} suspends, with inner in AfterYield`);
    assert.match(await page.innerText("#frames"), /^A native future\. It polls:\s+inner: AfterYield/);
    await forwardTo(page, "#3 never_polled is cancelled");
    await assertMarked(page, "Start", lineOf(file, "fn never_polled"));
    await forwardTo(page, `${native} returns`);
    assert.equal(await page.locator("article .marked").count(), 0);

    await page.keyboard.press("Home");
    await forwardTo(page, "#5 fails is polled for the first time");
    assert.ok((await rows(page)).includes(`${native} waiting for #5 fails`));
    await forwardTo(page, "#5 fails panics");
    assert.deepEqual(await rows(page), [
      `#1 supervise waiting for ${native}`,
      `${native} ready`,
      "#4 Pending<()> waiting for a wake, inside a native future",
      "#5 fails panicked",
    ]);
  });
});

test("a late recording without causes claims none", async () => {
  const recording = save("bare", [
    { event: "spawn", task: 1, ready: [], name: "old" },
    { event: "wake", task: 1, ready: [1] },
    { event: "limit" },
  ]);
  await onPage("bare", ["--replay", recording], async (page) => {
    assert.deepEqual(await rows(page), ["#1 old waiting for a wake"]);
    assert.match(await page.innerText("#frames"), /does not say what kind of future/);
    await forwardTo(page, "#1 old is woken (cause not recorded)");
    await forwardTo(page, "The recording reached its size limit, and the program ran on");
    assert.deepEqual(await rows(page), ["#1 old ready"]);
  });
});

test("thousands of tasks are all counted, and a step stays quick", async () => {
  const ids = Array.from({ length: 20_000 }, (_, index) => index + 1);
  /** @type {(first: number, last: number) => object} */
  const ready = (first, last) => ({
    ready: ids.slice(first - 1, Math.min(last, first + 63)),
    ready_more: Math.max(0, last - first - 63),
  });
  const recording = save("many", [
    ...ids.map((task) => ({ event: "spawn", task, name: "worker", cause: "outside", native: true, ...ready(1, task) })),
    ...ids.slice(0, 5000).flatMap((task) => ["resume", "suspend"].map((event) => ({ event, task, ...ready(task + 1, ids.length) }))),
  ]);
  await onPage("many", ["--replay", recording], async (page) => {
    await page.keyboard.press("End");
    const start = performance.now();
    for (let step = 0; step < 11; step++) await page.keyboard.press("ArrowLeft");
    assert.ok(performance.now() - start < 11 * 500);
    assert.equal(await page.innerText("#tasks-heading"), "Tasks: 1 running, 15005 ready, 4994 waiting");
    assert.equal((await rows(page))[0], "#4995 worker running");
    await page.click(".more");
    assert.equal(await page.locator(".task").count(), 400);
  });
});
