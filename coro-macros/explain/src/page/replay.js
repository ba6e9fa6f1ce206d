// @ts-check
// Steps through a recording. It runs after page.js, timeline.js and wording.js.
"use strict";

/** Rows are made this many at a time, so that a step is quick however many tasks there are. */
const ROWS_AT_A_TIME = 200;

/** @type {Step[]} */
const steps = JSON.parse(all("#events")[0].textContent ?? "");
const timeline = new Timeline(steps);
const slider = /** @type {HTMLInputElement} */ (all("#position")[0]);

const noFunction = element("p", "no-function");
all("main")[0].append(noFunction);

/**
 * Shows a function with no state chosen. Without one it shows none, or the last step's would stay.
 * @type {(machine: number | undefined) => void}
 */
function showUnmarked(machine) {
  if (machine === undefined) {
    for (const article of articles) article.hidden = true;
    picker.selectedIndex = -1;
    all("#count")[0].textContent = "";
    remember("function", null);
  } else {
    mark(machine, 0);
  }
  unmark();
  remember("state", null);
}

/** @type {(frame: Frame) => HTMLElement} */
function frameButton(frame) {
  const button = element("button", "", `${frame.function}: ${frame.state}, line ${frame.line}`);
  button.addEventListener("click", () => {
    for (const other of all("#frames .marked")) other.classList.remove("marked");
    button.classList.add("marked");
    if (frame.shown) mark(frame.shown.machine, frame.shown.arm);
    else showUnmarked(undefined);
  });
  return button;
}

/**
 * A node of an await tree: a frame with its locals, or a branch, and then what it awaits.
 * @type {(task: Task, wait: Wait, focus?: Frame, woken?: Wait) => HTMLElement}
 */
function waitView(task, wait, focus, woken) {
  const { frame, branch, branches } = wait;
  const head = element("div", "head");
  if (frame) head.append(frameButton(frame));
  if (branch) head.append(element("code", "", branchLabel(wait)));
  const awaited = describeAwaited(task, wait);
  if (awaited) head.append(frame || branch ? ` awaits ${awaited}` : awaited);
  if (wait === woken) head.append(" ", element("b", "woken", "woken"));
  head.classList.toggle("focus", frame !== undefined && frame === focus);

  const locals = (frame?.locals ?? []).map(({ name, type, value }) => {
    const local = element("div", "local", element("b", "", name), value === null ? `: ${shortType(type)}` : ` = ${value}`);
    local.title = type;
    return local;
  });
  const below = wait.below.map((inner) => waitView(task, inner, focus, woken));
  if (branches?.more) below.push(element("div", "branch", `and ${branches.more} more`));
  return element("div", frame ? "frame" : branch ? "branch" : "", head, ...locals, ...below);
}

/** @type {(pane: HTMLElement, task: Task, index: number) => void} */
function showTree(pane, task, index) {
  const snapshot = timeline.snapshotAt(task, index);
  const tree = treeOf(snapshot, snapshot.frames);
  // Past a `resume`, any frame but the task's own may have returned.
  const hasRunOn = snapshot.status === "running" && steps[index].event !== "resume";
  const path = hasRunOn || snapshot.wake?.abort ? [] : wokenPath(tree, snapshot.wake);
  const focus = !hasRunOn ? focusOf(tree, path) : task.start ? snapshot.frames[0] : undefined;

  const note = describeTree(task, snapshot, hasRunOn);
  if (note) pane.append(element("p", "note", note));
  pane.append(waitView(task, tree, focus, path.at(-1)));
  if (focus) all(".focus button", pane)[0].click();
  else showUnmarked(task.start?.shown?.machine);
  for (const part of [...all(".focus", pane), ...all(".woken", pane)]) reveal(pane, [part]);
}

/**
 * The frames of the last suspension are left out, since they may have returned before the panic.
 * @type {(pane: HTMLElement, task: Task) => void}
 */
function showPanic(pane, task) {
  const { panic } = steps[task.end];
  pane.append(element("p", "note", describePanic(panic)));
  if (panic?.message) pane.append(element("p", "panic", panic.message));
  if (panic?.code) pane.append(element("code", "", panic.code));
  showUnmarked(panic?.machine ?? task.start?.shown?.machine);
  if (typeof panic?.machine !== "number") return;
  const [source] = all(".source .pane", articles[panic.machine]);
  for (const line of all(`[data-line="${panic.line}"]`, source)) {
    line.classList.add("marked");
    reveal(source, [line]);
  }
}

/**
 * Shows what is known of a task at a step, and nothing that an earlier step showed.
 * @type {(task: Task | undefined, index: number) => void}
 */
function chooseTask(task, index) {
  const [pane] = all("#frames");
  for (const row of all(".task")) row.setAttribute("aria-pressed", String(row.dataset.task === String(task?.id)));
  all("#frames-heading")[0].textContent = task ? `Inside ${taskName(task.id)}` : "No task is chosen";
  noFunction.textContent = describeNoFunction(task);
  pane.replaceChildren();
  pane.scrollTop = 0;
  if (!task) return showUnmarked(undefined);

  const { status } = timeline.snapshotAt(task, index);
  if (status === "panicked") return showPanic(pane, task);
  if (status !== "returned") return showTree(pane, task, index);
  pane.append(element("p", "note", "It has returned, and keeps nothing."));
  const machine = task.start?.shown?.machine;
  if (machine === undefined) showUnmarked(undefined);
  else mark(machine, Number(all('dl[data-name="Finished"]', articles[machine])[0].dataset.arm));
}

/** @type {(task: Task, index: number) => HTMLElement} */
function taskRow(task, index) {
  const snapshot = timeline.snapshotAt(task, index);
  const cells = [
    element("b", "", taskName(task.id)),
    element("span", "status", snapshot.status),
    element("span", "", describeStatus(task, snapshot)),
  ];
  const row = element("button", "task", ...cells.flatMap((cell) => [cell, " "]));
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
  const snapshots = tasks.map((task) => timeline.snapshotAt(task, index));
  const statuses = snapshots.map((snapshot) => (isActive(snapshot) ? "running" : snapshot.status));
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

/** Goes where the address says. It may have been edited since the page last wrote it. */
function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  remember("view", address.get("view"));
  goTo((parseInt(address.get("step") ?? "") || 1) - 1, address.get("task"));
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
window.addEventListener("hashchange", followAddress);
followAddress();
