// @ts-check
// Steps through a recording. It runs after page.js, timeline.js and wording.js.
"use strict";

/** Rows are made this many at a time, so that a step is quick however many tasks there are. */
const ROWS_AT_A_TIME = 200;

/** @type {Step[]} */
const steps = JSON.parse(all("#events")[0].textContent ?? "");
const timeline = new Timeline(steps);
const slider = /** @type {HTMLInputElement} */ (all("#position")[0]);

/**
 * A frame, its locals and what it awaits. Its button marks its state.
 * @type {(task: Task, frame: Frame) => HTMLElement}
 */
function frameView(task, frame) {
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
  const leaf = describeLeaf(task, frame);
  const children = (frame.children ?? []).map((child) => frameView(task, child));
  return element("div", "frame", button, leaf ? ` awaits ${leaf}` : "", ...locals, ...children);
}

/**
 * Shows a task's await tree, and marks its innermost frame.
 * @type {(task: Task | undefined, index: number) => void}
 */
function chooseTask(task, index) {
  const [pane] = all("#frames");
  for (const row of all(".task")) row.setAttribute("aria-pressed", String(row.dataset.task === String(task?.id)));
  all("#frames-heading")[0].textContent = task ? `Inside ${taskName(task.id)}` : "No task is chosen";
  pane.replaceChildren();
  unmark();
  if (!task) return;

  const snapshot = timeline.snapshotAt(task, index);
  const note = describeTree(task, snapshot);
  if (note) pane.append(element("p", "note", note));
  if (snapshot.status === "returned") {
    const machine = task.start?.shown?.machine;
    if (machine !== undefined) mark(machine, all("dl", articles[machine]).length - 1);
    return;
  }
  pane.append(...snapshot.frames.map((frame) => frameView(task, frame)));
  if (snapshot.joins) pane.append(element("div", "", `awaits JoinHandle for ${describeJoins(snapshot.joins)}`));
  const [innermost] = all(".frame:not(:has(.frame)) button", pane);
  innermost?.click();
  if (innermost) reveal(pane, [innermost]);
}

/** @type {(task: Task, index: number) => HTMLElement} */
function taskRow(task, index) {
  const snapshot = timeline.snapshotAt(task, index);
  const cells = [
    element("b", "", taskName(task.id)),
    element("span", "status", snapshot.status),
    element("span", "", describeStatus(task, snapshot)),
  ];
  const row = element("button", "task", ...cells);
  Object.assign(row.dataset, { task: task.id, status: snapshot.status });
  row.setAttribute("aria-pressed", "false");
  row.addEventListener("click", () => {
    remember("task", String(task.id));
    chooseTask(task, index);
  });
  return row;
}

/**
 * Rows for the oldest of `tasks`, then a button that gives way to the next ones.
 * @type {(tasks: Task[], index: number) => HTMLElement[]}
 */
function taskRows(tasks, index) {
  const rows = tasks.slice(0, ROWS_AT_A_TIME).map((task) => taskRow(task, index));
  const rest = tasks.slice(ROWS_AT_A_TIME);
  if (rest.length === 0) return rows;
  const more = element("button", "more", `Show more of the other ${rest.length}`);
  more.addEventListener("click", () => {
    const next = taskRows(rest, index);
    more.replaceWith(...next);
    next[0].focus();
  });
  return [...rows, more];
}

/** @type {(index: number, wanted: number) => void} */
function showTasks(index, wanted) {
  const tasks = timeline.tasksAt(index);
  const statuses = tasks.map((task) => timeline.snapshotAt(task, index).status);
  const counts = ["running", "ready", "waiting"].map((status) => `${statuses.filter((it) => it === status).length} ${status}`);
  all("#tasks-heading")[0].textContent = `Tasks: ${counts.join(", ")}`;

  const [subject, running] = [timeline.tasks.get(steps[index].task), timeline.running[index]];
  const chosen = tasks.find((task) => task.id === wanted) ?? running ?? subject;
  // The tasks that the step is about always have rows, which come first if the list is too long.
  /** @param {Task} task */
  const isInvolved = (task) => task === chosen || task === subject || task === running;
  const isLong = tasks.length > ROWS_AT_A_TIME;
  const ordered = isLong ? [...tasks.filter(isInvolved), ...tasks.filter((task) => !isInvolved(task))] : tasks;
  const [pane] = all("#tasks");
  pane.replaceChildren(...taskRows(ordered, index));
  chooseTask(chosen, index);
  for (const row of all('.task[aria-pressed="true"]')) reveal(pane, [row]);
}

/**
 * @param {number} wanted
 * @param {string | null} task The id of a task to show in place of the running one.
 */
function goTo(wanted, task = null) {
  const index = Math.max(0, Math.min(wanted, steps.length - 1));
  slider.valueAsNumber = index;
  remember("step", String(index + 1));
  remember("task", task);
  all("#step")[0].textContent = `Step ${index + 1} of ${steps.length}`;
  all("#event")[0].textContent = describeStep(index);
  all("#ready")[0].textContent = describeReady(steps[index]);
  // A button that was really disabled would lose the keyboard's focus.
  all("#back")[0].setAttribute("aria-disabled", String(index === 0));
  all("#forward")[0].setAttribute("aria-disabled", String(index === steps.length - 1));
  showTasks(index, parseInt(task ?? ""));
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
goTo((parseInt(remembered("step") ?? "") || 1) - 1, remembered("task"));
