// @ts-check
// The replay's sentences. Each is plain text, and says so where the recording lacks a fact.
"use strict";

/** How many tasks or futures a sentence names. */
const MOST_NAMED = 4;
/** An awaited expression that is longer than this is shown by its type. */
const LONGEST_EXPRESSION = 60;

/** @param {number} id */
const taskName = (id) => `#${id} ${timeline.tasks.get(id)?.name ?? ""}`.trim();

/** @type {(items: string[], more?: number) => string} */
function list(items, more = 0) {
  const rest = items.slice(MOST_NAMED).length + more;
  return items.slice(0, MOST_NAMED).join(", ") + (rest ? ` and ${rest} more` : "");
}

/** @param {number} index */
function describeStep(index) {
  const step = steps[index];
  const task = timeline.tasks.get(step.task);
  if (!task) return "The recording reached its size limit, and the program ran on";
  const name = taskName(task.id);
  switch (step.event) {
    case "spawn": {
      if (step.existing) return `${name} was spawned ${describeCause(step)} before the recording began`;
      const by = step.by ?? (task.hasFacts ? null : timeline.running[index]?.id);
      return by ? `${taskName(by)} spawns ${name}` : `${name} is spawned ${describeCause(step)}`;
    }
    case "resume":
      if (timeline.snapshotAt(task, index - 1).isNew) return `${name} is polled for the first time`;
      return `${name} resumes${step.at ? describePlace("from", task, step.at) : ""}`;
    case "suspend":
      return `${name} suspends${step.frames?.length ? describePlace("in", task, step.frames[0]) : ""}`;
    case "wake":
      if (step.by === task.id) return `${name} wakes itself`;
      return step.by ? `${taskName(step.by)} wakes ${name}` : `${name} is woken ${describeCause(step)}`;
    default:
      return `${name} ${ENDINGS.get(ending(step)) ?? "is rejected (cause not recorded)"}`;
  }
}

const ENDINGS = new Map([
  ["returned", "returns"],
  ["panicked", "panics"],
  ["cancelled", "is cancelled"],
]);

const CAUSES = new Map([
  ["timer", "by a timer"],
  ["io", "by I/O"],
  ["thread", "by another thread"],
  ["outside", "from outside any task"],
]);

/** @param {Step} step */
const describeCause = ({ by, cause }) => (by ? `by ${taskName(by)}` : (CAUSES.get(cause ?? "") ?? "(cause not recorded)"));

/**
 * A state that may not be the task's own comes with its function.
 * @type {(preposition: string, task: Task, frame: Frame) => string}
 */
const describePlace = (preposition, task, frame) =>
  task.start ? ` ${preposition} ${frame.state}` : `, with ${frame.function} in ${frame.state}`;

/** @param {Joins} joins */
const describeJoins = ({ tasks, more }) => list(tasks.map(taskName), more);

/**
 * What a frame awaits other than machines, if anything.
 * @type {(task: Task, frame: Frame) => string | undefined}
 */
function describeLeaf(task, { awaits, children, joins }) {
  const type = children?.length ? undefined : awaits;
  if (joins) return `${type ?? "JoinHandle"} for ${describeJoins(joins)}`;
  return type?.includes("JoinHandle<") && !task.hasFacts ? `${type} (task not recorded)` : (type ?? undefined);
}

/**
 * The tasks and futures at the leaves of an await tree.
 * @type {(task: Task, frames: Frame[], joins?: Joins | null) => string[]}
 */
function leavesOf(task, frames, joins) {
  const leaves = frames.flatMap((frame) => {
    const { children = [], shown, line } = frame;
    if (children.length || frame.joins) return leavesOf(task, children, frame.joins);
    const code = shown && all(`dl[data-arm="${shown.arm}"] .waits-on`, articles[shown.machine])[0].textContent?.trim();
    const isClear = code && code.length <= LONGEST_EXPRESSION && !frame.awaits?.includes("JoinHandle<");
    return frame.awaits ? [`${isClear ? code : describeLeaf(task, frame)}, line ${line}`] : [];
  });
  return joins ? [describeJoins(joins), ...leaves] : leaves;
}

/**
 * What follows a task's status in its row.
 * @type {(task: Task, snapshot: Snapshot) => string}
 */
function describeStatus(task, { status, isNew, isWoken, frames, joins }) {
  if (status === "running") return isWoken ? "and already woken" : "";
  if (status !== "waiting") return !isNew ? "" : status === "ready" ? "not polled yet" : "never polled";
  const leaves = leavesOf(task, frames, joins);
  return leaves.length ? `for ${list(leaves)}` : task.isNative ? "for a wake, inside a native future" : "for a wake";
}

/**
 * What to say above a task's await tree.
 * @type {(task: Task, snapshot: Snapshot) => string}
 */
function describeTree(task, { status, frames }) {
  if (status === "returned") return "It has returned, and keeps nothing.";
  const kind = task.isNative ? "A native future" : "The recording does not say what kind of future this is";
  if (!frames.length) return task.isNative ? `${kind}: its states and locals cannot be seen.` : `${kind}.`;
  const hasLocals = frames[0].locals !== undefined;
  const isSuspended = status === "ready" || status === "waiting";
  const age = isSuspended ? "" : status === "running" ? "It runs on from here." : "It was last here.";
  const locals = !hasLocals ? "No locals are recorded before it suspends." : age && "Locals are as it last suspended.";
  return [age, locals, task.start ? "" : `${kind}. It polls:`].filter(Boolean).join(" ");
}

/** @param {Step} step */
function describeReady({ ready, ready_more: more }) {
  if (!ready) return "Ready list: not recorded";
  return `Ready list: ${list(ready.map((id) => `#${id}`), more) || "empty"}`;
}
