// @ts-check
// Runs after page.js, and uses its `all`, `mark`, `unmark`, `reveal` and `isPlain`.
"use strict";

/**
 * @typedef {{machine: number, arm: number}} Shown
 * @typedef {{name: string, type: string, value: string | null}} Local
 * @typedef {{function: string, state: string, line: number, shown: Shown | null,
 *   locals?: Local[], awaits?: string | null, children?: Frame[]}} Frame
 * @typedef {{event: string, task: number, ready?: number[], ready_more?: number, name?: string,
 *   by?: number | null, at?: Frame | null, frames?: Frame[], status?: string}} Step
 * @typedef {{name: string, start?: Frame | null, frames?: Frame[]}} Task
 */

/** @type {Step[]} */
const steps = JSON.parse(all("#events")[0].textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (all("#position")[0]);

/** @type {Map<number, Task>} */
const tasks = new Map();

/** Where each step's task last suspended, if it has. */
const framesAt = steps.map((step) => {
  const task = tasks.get(step.task) ?? { name: step.name ?? "" };
  tasks.set(step.task, task);
  if (!task.frames) task.start ??= step.at;
  if (step.frames) task.frames = step.frames;
  return task.frames;
});

/** @param {number} id */
const taskName = (id) => `#${id} ${tasks.get(id)?.name ?? ""}`.trim();

/** @param {Step} step */
function describe(step) {
  const task = taskName(step.task);
  switch (step.event) {
    case "spawn":
      return `${task} is spawned`;
    case "resume":
      return `${task} resumes${step.at ? ` from ${step.at.state}` : ""}`;
    case "suspend":
      return `${task} suspends${step.frames?.length ? ` in ${step.frames[0].state}` : ""}`;
    case "wake":
      if (step.by === step.task) return `${task} wakes itself`;
      return `${task} is woken${step.by ? ` by ${taskName(step.by)}` : ""}`;
    case "finish":
      return `${task} finishes: ${step.status}`;
    default:
      return "The recording reached its size limit, and the program ran on";
  }
}

/**
 * A frame, its locals and what it awaits. Its button marks its state.
 * @param {Frame} frame
 * @returns {HTMLElement}
 */
function frameView(frame) {
  const button = element("button", "", `${frame.function}: ${frame.state}, line ${frame.line}`);
  button.addEventListener("click", () => {
    for (const other of all("#frames .marked")) other.classList.remove("marked");
    button.classList.add("marked");
    if (frame.shown) mark(frame.shown.machine, frame.shown.arm);
    else unmark();
  });
  const locals = (frame.locals ?? []).map(({ name, type, value }) =>
    element("div", "local", element("b", "", name), value === null ? `: ${type}` : ` = ${value}`),
  );
  const awaits = frame.awaits && !frame.children?.length ? ` awaits ${frame.awaits}` : "";
  const children = (frame.children ?? []).map(frameView);
  return element("div", "frame", button, awaits, ...locals, ...children);
}

/** @param {number} index */
function showTask(index) {
  const step = steps[index];
  const [pane] = all("#frames");
  const start = tasks.get(step.task)?.start;
  const isStale = framesAt[index] && (step.event === "resume" || step.event === "wake");
  all("#frames-heading")[0].textContent =
    step.event === "limit" ? "Locals" : `Locals of ${taskName(step.task)}${isStale ? ", as it last suspended" : ""}`;
  unmark();
  if (step.event === "limit") {
    pane.replaceChildren("Not recorded.");
  } else if (step.event === "finish") {
    pane.replaceChildren("None: the task has ended.");
    if (start?.shown && step.status === "fulfilled") {
      const { machine } = start.shown;
      mark(machine, all("dl", articles[machine]).length - 1);
    }
  } else {
    pane.replaceChildren(...(framesAt[index] ?? (start ? [start] : [])).map(frameView));
    const innermost = all(".frame:not(:has(.frame))", pane)[0];
    if (!innermost) return pane.append("A native future shows none.");
    if (!framesAt[index]) pane.append("Locals are recorded from the first suspension on.");
    all("button", innermost)[0].click();
    reveal(pane, [innermost]);
  }
}

/** @param {Step} step */
function showReady({ ready, ready_more: more }) {
  const rows = (ready ?? []).map((id) => element("div", "task", taskName(id)));
  const rest = !ready ? "Not recorded." : more ? `and ${more} more` : rows.length ? "" : "Empty.";
  all("#ready")[0].replaceChildren(...rows, rest);
}

/** @param {number} wanted */
function goTo(wanted) {
  const index = Math.max(0, Math.min(wanted, steps.length - 1));
  slider.valueAsNumber = index;
  all("#step")[0].textContent = `Step ${index + 1} of ${steps.length}`;
  all("#event")[0].textContent = describe(steps[index]);
  // A button that was really disabled would lose the keyboard's focus.
  all("#back")[0].setAttribute("aria-disabled", String(index === 0));
  all("#forward")[0].setAttribute("aria-disabled", String(index === steps.length - 1));
  showTask(index);
  showReady(steps[index]);
}

slider.max = String(steps.length - 1);
slider.addEventListener("input", () => goTo(slider.valueAsNumber));
all("#back")[0].addEventListener("click", () => goTo(slider.valueAsNumber - 1));
all("#forward")[0].addEventListener("click", () => goTo(slider.valueAsNumber + 1));
document.addEventListener("keydown", (event) => {
  const now = slider.valueAsNumber;
  const wanted = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: Infinity }[event.key];
  if (wanted === undefined || !isPlain(event)) return;
  event.preventDefault();
  goTo(wanted);
});
goTo(0);
