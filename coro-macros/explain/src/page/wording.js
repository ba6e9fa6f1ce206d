// @ts-check
// The replay's sentences. Each is plain text, and says so where the recording lacks a fact.
"use strict";

/** How many tasks or futures a sentence names. */
const MOST_NAMED = 4;
/** Code or a message that is longer than this is cut short, or shown by its type. */
const LONGEST_EXPRESSION = 60;
/** A type that is longer than this loses its arguments. */
const LONGEST_TYPE = 40;

/** @param {string} text */
function shortened(text) {
  const characters = [...text.replace(/\s+/g, " ")];
  return characters.length > LONGEST_EXPRESSION ? `${characters.slice(0, LONGEST_EXPRESSION - 1).join("")}…` : characters.join("");
}

/** @param {string} type */
const shortType = (type) => (type.length > LONGEST_TYPE ? type.replace(/<.*>/, "<…>") : type);

/** @param {number} id */
const taskName = (id) => `#${id} ${shortType(timeline.tasks.get(id)?.name ?? "")}`.trim();

/** @type {(items: string[], more?: number, separator?: string) => string} */
function list(items, more = 0, separator = ", ") {
  const rest = items.slice(MOST_NAMED).length + more;
  return items.slice(0, MOST_NAMED).join(separator) + (rest ? `${separator === ", " ? " and " : separator}${rest} more` : "");
}

/** @param {number} index */
function describeStep(index) {
  const step = steps[index];
  const task = timeline.tasks.get(step.task);
  if (!task) return "The recording reached its size limit, and the program ran on";
  const [name, snapshot] = [taskName(task.id), timeline.snapshotAt(task, index)];
  switch (step.event) {
    case "spawn": {
      if (step.existing) return `${name} was spawned ${describeCause(step)} before the recording began`;
      const by = step.by ?? (task.hasFacts ? null : timeline.running[index]?.id);
      return by ? `${taskName(by)} spawns ${name}` : `${name} is spawned ${describeCause(step)}`;
    }
    case "resume": {
      const place = describePlace("from", task, snapshot);
      const reached = !place && step.at ? `, and goes on to poll ${step.at.function}` : "";
      const isNew = timeline.snapshotAt(task, index - 1).isNew;
      return `${name} ${isNew ? "is polled for the first time" : `resumes${place}`}${reached}`;
    }
    case "suspend":
      return `${name} suspends${describePlace("in", task, snapshot)}`;
    case "wake": {
      const [active, passive] = step.abort ? ["aborts", "aborted"] : ["wakes", "woken"];
      const branch = describeWokenBranch(snapshot);
      const what = step.by
        ? `${taskName(step.by)} ${active} ${step.by === task.id ? "itself" : name}`
        : `${name} is ${passive} ${describeCause(step)}`;
      return branch ? `${what}, for ${branch}` : what;
    }
    default: {
      const why = step.panic?.message ? shortened(step.panic.message) : describeCancellation(step);
      return `${name} ${ENDINGS.get(ending(step)) ?? "is rejected (cause not recorded)"}${why && `: ${why}`}`;
    }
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

/** @param {Origin} origin */
const describeCause = ({ by, cause }) => (by ? `by ${taskName(by)}` : (CAUSES.get(cause ?? "") ?? "(cause not recorded)"));

/** @param {Step} finish */
const describeCancellation = ({ aborted, shutdown }) =>
  aborted ? `aborted ${describeCause(aborted)}` : shutdown ? "its scheduler is dropped" : "";

/**
 * A state that may not be the task's own comes with its function.
 * @type {(preposition: string, task: Task, snapshot: Snapshot) => string}
 */
function describePlace(preposition, task, { frames, branches }) {
  if (branches) return ` ${preposition} ${branches.of}`;
  if (!frames.length) return "";
  if (task.start) return ` ${preposition} ${frames[0].state}`;
  return `, with ${list(frames.map((frame) => `${frame.function} in ${frame.state}`))}`;
}

/** @param {Joins} joins */
const describeJoins = ({ tasks, more }) => list(tasks.map(taskName), more);

/**
 * A branch as it is written, or else by its type.
 * @param {Pick<Wait, "branch" | "isTimer">} wait
 */
function branchLabel({ branch, isTimer }) {
  const source = branch?.source && shortened(branch.source);
  if (isTimer) return source ? `the time limit (${source})` : "the time limit";
  return source || shortType(branch?.awaits ?? "");
}

/**
 * A branch in a sentence, where the task behind a handle says more than the handle's name.
 * @type {(wait: Wait) => string}
 */
function describeBranch(wait) {
  if (wait.branches && !wait.branch?.source) return `(${describeBranches(wait)})`;
  return wait.joins ? describeJoins(wait.joins) : branchLabel(wait);
}

/** @type {(wait: Wait) => string} */
function describeBranches({ branches, below }) {
  const separator = branches?.of.includes("join") ? " and " : " or ";
  return list(below.filter(({ branch }) => branch).map(describeBranch), branches?.more, separator);
}

/** @param {Snapshot} snapshot */
function describeWokenBranch(snapshot) {
  const { wake, frames } = snapshot;
  if (!wake?.branch || wake.abort) return "";
  const [woken, ...outer] = wokenPath(treeOf(snapshot, frames), wake).reverse();
  // A branch that wakes its task in its own first poll is in no tree yet.
  if (!woken) return branchLabel({ branch: wake.branch });
  if (woken.joins) return `the handle of ${describeJoins(woken.joins)}`;
  const written = woken.branch?.source ? undefined : outer.find(({ branch }) => branch?.source);
  return describeBranch(woken) + (written ? ` in ${branchLabel(written)}` : "");
}

/**
 * What a node awaits, other than the machines below it.
 * @type {(task: Task, wait: Wait) => string}
 */
function describeAwaited(task, { frame, branches, joins, below }) {
  const type = below.length ? "" : shortType(frame?.awaits ?? "");
  const handles = joins && `${type || "JoinHandle"} for ${describeJoins(joins)}`;
  if (branches || handles) return [branches?.of, handles].filter(Boolean).join(" and ");
  return type.includes("JoinHandle<") && !task.hasFacts ? `${type} (task not recorded)` : type;
}

/**
 * The tasks and futures that an await tree waits for. A combinator names its branches, and no more.
 * @type {(task: Task, wait: Wait) => string[]}
 */
function leavesOf(task, wait) {
  const { frame, branches, joins, below } = wait;
  const place = frame ? `, line ${frame.line}` : "";
  const leaves = [
    ...(joins ? [describeJoins(joins)] : []),
    ...(branches ? [describeBranches(wait) + place] : []),
    ...below.filter((inner) => inner.frame).flatMap((inner) => leavesOf(task, inner)),
  ];
  if (joins || below.length || !frame?.awaits) return leaves;
  const { shown, awaits } = frame;
  const code = shown && all(`dl[data-arm="${shown.arm}"] .waits-on`, articles[shown.machine])[0].textContent?.trim();
  const isClear = code && code.length <= LONGEST_EXPRESSION && !awaits.includes("JoinHandle<");
  return [(isClear ? code : describeAwaited(task, wait)) + place];
}

/**
 * What follows a task's status in its row.
 * @type {(task: Task, snapshot: Snapshot) => string}
 */
function describeStatus(task, snapshot) {
  const { status, isNew, isWoken, frames, wake } = snapshot;
  switch (status) {
    case "running":
      return isWoken ? `and already ${wake?.abort ? "aborted" : "woken"}` : "";
    case "dropping":
      return "its future";
    case "ready": {
      if (wake?.abort) return `to be dropped: aborted ${describeCause(wake)}`;
      const branch = describeWokenBranch(snapshot);
      return isNew ? "not polled yet" : branch && `woken for ${branch}`;
    }
    case "waiting": {
      const leaves = leavesOf(task, treeOf(snapshot, frames));
      return leaves.length ? `for ${list(leaves)}` : task.isNative ? "for a wake, inside a native future" : "for a wake";
    }
    default:
      return isNew ? "never polled" : "";
  }
}

/** @type {(panic?: Panic | null) => string} */
const describePanic = (panic) =>
  panic?.file ? `It panicked at ${panic.file}:${panic.line}.` : "It panicked. The recording does not say where.";

/**
 * What to say above a task's await tree.
 * @type {(task: Task, snapshot: Snapshot, hasRunOn: boolean) => string}
 */
function describeTree(task, { status, frames, branches, wake }, hasRunOn) {
  const kind = task.isNative ? "A native future" : "The recording does not say what kind of future this is";
  if (!frames.length && !branches) return task.isNative ? `${kind}: its states and locals cannot be seen.` : `${kind}.`;
  const moment = {
    running: hasRunOn ? "This poll began here, and has moved on." : "It runs on from here.",
    ready: wake?.abort ? "It will be dropped here, without another poll." : "",
    dropping: "It is being dropped here, without another poll. Only destructors run.",
    cancelled: "It was dropped here.",
  }[status];
  const isStale = status !== "ready" && status !== "waiting" && frames.some((frame) => frame.locals?.length);
  const isUnstarted = frames.length && frames[0].locals === undefined;
  const locals = isUnstarted ? "No locals are recorded before it suspends." : isStale && "Locals are as it last suspended.";
  return [moment, locals, task.start ? "" : `${kind}. It polls:`].filter(Boolean).join(" ");
}

/**
 * Why no function is shown.
 * @type {(task?: Task) => string}
 */
function describeNoFunction(task) {
  if (!task) return "No task is chosen.";
  if (!task.isNative) return `The page has no source for ${taskName(task.id)} at this step.`;
  return `${taskName(task.id)} is a native future, and the recording does not say where in the source it is at this step.`;
}

/** @param {Step} step */
function describeReady({ ready, ready_more: more }) {
  if (!ready) return "Ready list: not recorded";
  return `Ready list: ${list(ready.map((id) => `#${id}`), more) || "empty"}`;
}
