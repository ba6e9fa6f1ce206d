// @ts-check

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FIXTURES, assertMarked, cargoRun, lineOf, onPage, scratch } from "./support.js";

test("a fresh recording replays forward and back", async () => {
  const [file, recording] = ["examples/read_upper.rs", join(scratch, "run.jsonl")];
  cargoRun(["--features", "inspect", "--example", "read_upper"], { CORO_RECORD: recording });
  const events = readFileSync(recording, "utf8").trim().split("\n").slice(1).map((line) => JSON.parse(line));
  await onPage("replay", ["--replay", recording], async (page) => {
    const text = (/** @type {string} */ id) => page.locator(id).innerText();
    const firstYield = events.findIndex((event) => event.frames?.[0]?.state === "AfterYield");
    for (const [index, event] of events.slice(0, firstYield).entries()) {
      assert.equal(await text("#step"), `Step ${index + 1} of ${events.length}`);
      const ready = await page.locator("#ready .task").allInnerTexts();
      assert.deepEqual(ready.map((task) => parseInt(task.slice(1))), event.ready);
      await (index % 2 ? page.keyboard.press("ArrowRight") : page.click("#forward"));
    }
    await assertMarked(page, "AfterYield", lineOf(file, "yield_now!()"));
    assert.match(await text("#frames"), /data_to_read = "hello, async c!"/);

    await page.keyboard.press("End");
    await assertMarked(page, "Finished", lineOf(file, "Final result") + 1);
    await page.keyboard.press("Home");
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
  });
});
