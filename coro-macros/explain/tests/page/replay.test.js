// @ts-check

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { record, recordFixture, save } from "./recordings.js";
import { FIXTURES, assertMarked, isRevealed, lineOf, onPage } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const [KITCHEN, WORKSHOP] = [`${FIXTURES}/kitchen.rs`, `${FIXTURES}/workshop.rs`];
const [kitchen, workshop] = [recordFixture("kitchen"), recordFixture("workshop")];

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

/** @type {(page: Page, task: number) => Promise<string | undefined>} */
const row = async (page, task) => (await rows(page)).find((text) => text.startsWith(`#${task} `));

/** @param {Page} page */
const wokenBranch = (page) => page.locator(".head:has(.woken) code").allInnerTexts();

/**
 * The function that is shown, and its marked line and state.
 * @param {Page} page
 */
const shown = (page) =>
  page.evaluate(() =>
    [["article:not([hidden])", "data-path"], [".source .line.marked", "data-line"], ["dl.marked", "data-name"]].flatMap(
      ([selector, name]) => [...document.querySelectorAll(selector)].map((part) => part.getAttribute(name)),
    ),
  );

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
    assert.equal(await page.innerText("#frames"), "It panicked. The recording does not say where.");
    assert.deepEqual(await shown(page), ["fails"]);
  });
});

test("a select! and a timeout name every branch, and the one that a wake is for", async () => {
  const [select, limit] = [lineOf(KITCHEN, "select! {"), lineOf(KITCHEN, "timeout(5")];
  await onPage("branches", ["--replay", kitchen], async (page) => {
    await forwardTo(page, "#4 baker suspends in AwaitingTimeout");
    assert.equal(await row(page, 2), `#2 cook waiting for orders.recv() or sleep(3 * MINUTE), line ${select}`);
    assert.equal(await row(page, 4), `#4 baker waiting for the time limit (5 * MINUTE) or bake(), line ${limit}`);
    assert.deepEqual(await wokenBranch(page), []);

    await forwardTo(page, "#2 cook is woken by a timer, for sleep(3 * MINUTE)");
    assert.deepEqual(await wokenBranch(page), ["sleep(3 * MINUTE)"]);
    await assertMarked(page, "AwaitingSelect", select);
    await forwardTo(page, "#2 cook suspends in AwaitingSelect");
    assert.deepEqual(await wokenBranch(page), []);
    await forwardTo(page, "#3 waiter wakes #2 cook, for orders.recv()");
    assert.equal(await row(page, 2), "#2 cook ready woken for orders.recv()");

    await forwardTo(page, "#4 baker is woken by a timer, for the time limit (5 * MINUTE)");
    await assertMarked(page, "AwaitingTimeout", limit);
    await page.click(".branch .frame button");
    await assertMarked(page, "AwaitingSleep", lineOf(KITCHEN, "sleep(30"));
  });
});

test("of several timers the one that fired is marked, however deep it is", async () => {
  const join = lineOf(WORKSHOP, "join!(");
  await onPage("timers", ["--replay", workshop], async (page) => {
    await forwardTo(page, "#5 build wakes itself, for sand()");
    await forwardTo(page, "#5 build resumes from AwaitingJoin");
    await assertMarked(page, "AfterYield", lineOf(WORKSHOP, "yield_now!()"));
    await forwardTo(page, "#5 build suspends in AwaitingJoin");
    await assertMarked(page, "AwaitingJoin", join);
    assert.equal(await row(page, 5), `#5 build waiting for glue() and paint(), line ${join}`);

    await forwardTo(page, "#5 build is woken by a timer, for paint()");
    await assertMarked(page, "AwaitingSleep", lineOf(WORKSHOP, "sleep(2 *"));
    await forwardTo(page, "#6 inspect wakes #1 open, for the handle of #6 inspect");
    await forwardTo(page, "#5 build is woken by a timer, for Sleep in timeout(8 * HOUR, sleep(HOUR))");
    await assertMarked(page, "AwaitingSelect", lineOf(WORKSHOP, "sleep(9 *") - 1);
    assert.deepEqual(await page.locator(".branch .branch .branch").allInnerTexts(), ["the time limit", "Sleep woken"]);
  });
});

test("a task that is aborted, or dropped with its scheduler, does not run on", async () => {
  await onPage("abort", ["--replay", kitchen], async (page) => {
    await forwardTo(page, "#1 main aborts #5 idler");
    assert.equal(await row(page, 5), "#5 idler ready to be dropped: aborted by #1 main");
    await page.click('[data-task="5"]');
    assert.match(await page.innerText("#frames"), /^It will be dropped here/);
    await forwardTo(page, "#5 idler wakes #2 cook, for orders.recv()");
    assert.equal(await row(page, 5), "#5 idler dropping its future");
    assert.match(await page.innerText("#frames"), /^It is being dropped here/);
    await forwardTo(page, "#5 idler is cancelled: aborted by #1 main");
    await assertMarked(page, "AwaitingSleep", lineOf(KITCHEN, "sleep(60"));
  });
  await onPage("shutdown", ["--replay", workshop], async (page) => {
    await forwardTo(page, "#7 glue is cancelled: aborted by #1 open");
    await forwardTo(page, "#3 borrow is cancelled: its scheduler is dropped");
    await assertMarked(page, "AwaitingLock", lineOf(WORKSHOP, "saw.lock()"));
  });
});

test("a panic shows its message and its line, and never a function that has returned", async () => {
  await onPage("panic", ["--replay", kitchen], async (page) => {
    await forwardTo(page, "#6 washer wakes #1 main");
    await assertMarked(page, "AwaitingCountPlates", lineOf(KITCHEN, "count_plates().await"));
    await forwardTo(page, "#6 washer panics: no <b>plates</b> left");
    assert.deepEqual(await shown(page), ["washer", String(lineOf(KITCHEN, "assert!(plates"))]);
    assert.equal(await page.innerText(".panic"), "no <b>plates</b> left");
    assert.doesNotMatch(await page.innerText("#frames"), /count_plates/);
  });
  await onPage("panic-elsewhere", ["--replay", workshop], async (page) => {
    await forwardTo(page, "#6 inspect panics: index out of bounds: the len is 2 but the index is 3");
    assert.deepEqual(await shown(page), ["inspect"]);
    assert.match(await page.innerText("#frames"), new RegExp(`main.rs:${lineOf(WORKSHOP, "lengths[3]")}\\.[^]*lengths\\[3]$`));
    await forwardTo(page, "#9 open panics: assertion `left == right` failed left: 2 right: 3");
    assert.deepEqual(await shown(page), ["check", String(lineOf(WORKSHOP, "assert_eq!(length"))]);
  });
});

test("a native task shows only a function that it is in", async () => {
  await onPage("native", ["--replay", workshop], async (page) => {
    for (const sentence of ["#4 open is polled for the first time", "#4 open resumes, and goes on to poll glue", "#4 open suspends in select!"]) {
      await forwardTo(page, sentence);
      assert.deepEqual(await shown(page), []);
      assert.match(await page.innerText("main"), /^#4 open is a native future/);
    }
    assert.equal(await row(page, 4), "#4 open waiting for glue() or paint()");
    await forwardTo(page, "#4 open is woken by a timer, for paint()");
    await assertMarked(page, "AwaitingSleep", lineOf(WORKSHOP, "sleep(2 *"));
    assert.ok(await page.isHidden(".no-function"));
    await forwardTo(page, "#8 Timeout<…> is woken by a timer, for the time limit");
    assert.deepEqual(await shown(page), []);
  });
});

test("every step fits its panes, and is the same from either side", async () => {
  for (const [name, recording] of Object.entries({ kitchen, workshop })) {
    await onPage(name, ["--replay", recording], async (page, screen) => {
      const look = async () => [await page.innerText("body"), await shown(page)];
      const last = Number(await page.getAttribute("#position", "max"));
      const seen = [];
      for (let index = 0; index <= last; index++) {
        seen.push(await look());
        const scrolling = await page.$$eval("#event, #tasks, #frames", (panes) =>
          panes.filter((pane) => pane.scrollHeight > pane.clientHeight).map((pane) => pane.id),
        );
        const allowed = screen.name === "phone" ? ["tasks", "frames"] : [];
        assert.deepEqual(scrolling.filter((id) => !allowed.includes(id)), [], `step ${index + 1} on a ${screen.name}`);
        for (const tag of await page.locator(".woken").all()) assert.ok(await isRevealed(tag));
        await page.keyboard.press("ArrowRight");
      }
      for (const expected of seen.reverse()) {
        assert.deepEqual(await look(), expected);
        await page.keyboard.press("ArrowLeft");
      }
    });
  }
});

test("a dozen tasks fit on a projector", async () => {
  const tasks = Array.from({ length: 12 }, (_, index) => index + 1);
  const start = { function: "echo", state: "Start", file: `${FIXTURES}/version_1.rs`, line: 6 };
  const spawns = tasks.map((task) => ({ event: "spawn", task, ready: tasks.slice(0, task), name: "echo", cause: "outside", start }));
  await onPage("dozen", ["--replay", save("dozen", spawns)], async (page, screen) => {
    await page.keyboard.press("End");
    for (const task of screen.name === "phone" ? [12] : tasks) assert.ok(await isRevealed(page.locator(`[data-task="${task}"]`)));
  });
});

test("an open page follows its address", async () => {
  await onPage("address", ["--replay", kitchen], async (page) => {
    const address = page.url().split("#")[0];
    await page.goto(`${address}#step=18&task=4&view=Expansion`);
    await page.waitForSelector('#step:has-text("Step 18 of")');
    assert.equal(await page.innerText("#frames-heading"), "Inside #4 baker");
    assert.equal(await page.innerText('article:not([hidden]) .tabs [aria-pressed="true"]'), "Expansion");
    await page.goto(`${address}#step=10`);
    await page.waitForSelector('#step:has-text("Step 10 of")');
    assert.equal(await page.innerText("#frames-heading"), "Inside #2 cook");
    await page.goBack();
    await page.waitForSelector('#step:has-text("Step 18 of")');
    await page.goto(`${address}#step=nonsense`);
    await page.waitForSelector('#step:has-text("Step 1 of")');
  });
});

test("a combinator that is recorded only by its type, or only in part, stays short", async () => {
  const at = { function: "gone", state: "AwaitingSelect", file: `${FIXTURES}/version_1.rs`, line: 1 };
  const awaits = `PollWith<${"Branch<Recv<u32>, ".repeat(9)}End${">".repeat(10)}`;
  const listed = [1, 2, 3, 4, 5].map((id) => ({ id, source: `<img src=${id}>`, awaits: "Sleep" }));
  const recording = save("long", [
    { event: "suspend", task: 1, ready: [], frames: [{ ...at, awaits }] },
    { event: "suspend", task: 2, ready: [], branches: { of: "join_all", listed, more: 95 } },
  ]);
  await onPage("long", ["--replay", recording], async (page) => {
    assert.equal(await page.innerText(".frame"), "gone: AwaitingSelect, line 1 awaits PollWith<…>");
    await page.keyboard.press("End");
    assert.deepEqual(await rows(page), [
      "#1 waiting for PollWith<…>, line 1",
      "#2 waiting for <img src=1> and <img src=2> and <img src=3> and <img src=4> and 96 more",
    ]);
    assert.match(await page.innerText("#frames"), /<img src=5>\s+and 95 more$/);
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
