// @ts-check
// What each task is doing at each step. An event lists only the front of the ready list, so this is
// worked out from the events themselves, in one pass.
"use strict";

/**
 * @typedef {{machine: number, arm: number}} Shown
 * @typedef {{name: string, type: string, value: string | null}} Local
 * @typedef {{tasks: number[], more: number}} Joins
 * @typedef {{of: string, listed: Branch[], more: number}} Branches
 * @typedef {{id: number, source?: string | null, awaits: string, joins?: Joins | null,
 *   branches?: Branches | null}} Branch
 * @typedef {{function: string, state: string, line: number, shown: Shown | null, locals?: Local[],
 *   awaits?: string | null, children?: Frame[], joins?: Joins | null, branches?: Branches | null,
 *   branch?: number | null}} Frame
 * @typedef {{cause?: string | null, by?: number | null}} Origin
 * @typedef {{message: string | null, file: string | null, line: number | null, code: string | null,
 *   machine: number | null}} Panic
 * @typedef {{event: string, task: number, ready?: number[], ready_more?: number, name?: string,
 *   cause?: string | null, by?: number | null, start?: Frame | null, native?: boolean | null,
 *   existing?: string | null, at?: Frame | null, frames?: Frame[], joins?: Joins | null,
 *   branches?: Branches | null, branch?: Branch | null, abort?: boolean | null, status?: string,
 *   panic?: Panic | null, aborted?: Origin | null, shutdown?: boolean | null}} Step
 *
 * @typedef {object} Snapshot A task, from the step `since` until its next snapshot.
 * @property {number} since
 * @property {string} status `ready`, `running`, `dropping` or `waiting`, or else how it ended.
 * @property {boolean} isNew It is known never to have been polled.
 * @property {boolean} isWoken It was woken while it ran, so it will be ready when it suspends.
 * @property {Frame[]} frames At its last suspension. Before the first, only where it starts.
 * @property {Joins | null} [joins]
 * @property {Branches | null} [branches]
 * @property {Step} [wake] The one that earned it this poll, or its next.
 *
 * @typedef {object} Wait A node of an await tree: a frame, a branch, or at the root neither.
 * @property {Frame} [frame]
 * @property {Branch} [branch]
 * @property {boolean} [isTimer] It is the branch that ends a `timeout`.
 * @property {Branches | null} [branches]
 * @property {Joins} [joins] Only the tasks that no branch below it waits for.
 * @property {Wait[]} below
 *
 * @typedef {object} Task
 * @property {number} id
 * @property {string} name
 * @property {Frame | null} [start] Set if its own future is known to be a machine.
 * @property {boolean} isNative Set if its own future is known not to be.
 * @property {boolean} hasFacts Whether the recording has causes, starts and joins.
 * @property {number} end The step of its finish, or infinity.
 * @property {Snapshot[]} snapshots
 */

class Timeline {
  /** @type {Map<number, Task>} */
  tasks = new Map();
  /** @type {(Task | undefined)[]} The task whose code is running after each step. */
  running = [];

  /** @param {Step[]} steps */
  constructor(steps) {
    /** @type {Task | undefined} */
    let running;
    steps.forEach((step, index) => {
      if (step.event !== "limit") {
        const task = this.tasks.get(step.task) ?? this.#add(step, index);
        this.#apply(task, step, index);
        // The destructor of a cancelled task has no `resume`, and shows only by what it does.
        const actor = step.event === "resume" ? task : !step.existing && this.tasks.get(step.by ?? NaN);
        if (actor && actor !== running) {
          running = actor;
          this.#change(actor, index, { status: step.event === "resume" ? "running" : "dropping" });
        }
        if (step.event === "suspend" || step.event === "finish") running = undefined;
      }
      this.running.push(running);
    });
  }

  /**
   * The tasks that are alive at a step, or end in it, oldest first.
   * @param {number} index
   */
  tasksAt(index) {
    return [...this.tasks.values()].filter((task) => task.snapshots[0].since <= index && index <= task.end);
  }

  /** @type {(task: Task, index: number) => Snapshot} */
  snapshotAt({ snapshots }, index) {
    let [low, high] = [0, snapshots.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (snapshots[middle].since <= index) low = middle;
      else high = middle;
    }
    return snapshots[low];
  }

  /** @type {(step: Step, index: number) => Task} */
  #add({ task: id, name, cause, start, native, existing, frames, joins, branches }, since) {
    const isNew = existing ? existing === "not started" : Boolean(cause);
    const first = {
      since,
      status: existing && !isNew ? existing : "ready",
      isNew,
      isWoken: false,
      frames: frames?.length ? frames : start ? [start] : [],
      joins,
      branches,
    };
    const facts = { start, isNative: Boolean(native), hasFacts: Boolean(cause) };
    const task = { id, name: name ?? "", ...facts, end: Infinity, snapshots: [first] };
    this.tasks.set(id, task);
    return task;
  }

  /** @type {(task: Task, step: Step, index: number) => void} */
  #apply(task, step, index) {
    const last = task.snapshots[task.snapshots.length - 1];
    if (!task.hasFacts && task.snapshots.length === 1) inferStart(task, step);
    switch (step.event) {
      case "resume": {
        // A native future may run a long way before it reaches the machine in `at`.
        const frames = last.frames.length || !step.at || task.isNative ? last.frames : [step.at];
        return this.#change(task, index, { status: "running", isNew: false, isWoken: false, frames });
      }
      case "suspend": {
        const status = last.isWoken || step.ready?.includes(task.id) ? "ready" : "waiting";
        const { frames = [], joins, branches } = step;
        return this.#change(task, index, { status, frames, joins, branches, wake: last.isWoken ? last.wake : undefined });
      }
      case "wake":
        return this.#change(task, index, { wake: step, ...(isActive(last) ? { isWoken: true } : { status: "ready" }) });
      case "finish":
        task.end = index;
        return this.#change(task, index, { status: ending(step) });
    }
  }

  /** @type {(task: Task, since: number, changes: Partial<Snapshot>) => void} */
  #change({ snapshots }, since, changes) {
    snapshots.push({ ...snapshots[snapshots.length - 1], ...changes, since });
  }
}

/**
 * Whether the task's code is running, be it a poll or a destructor.
 * @param {Snapshot} snapshot
 */
const isActive = ({ status }) => status === "running" || status === "dropping";

/** @param {Step} finish */
const ending = ({ status, cause }) => (status === "fulfilled" ? "returned" : (cause ?? "rejected"));

/**
 * Fills in what a bare `spawn` leaves out, from that event and the task's next.
 * @param {Task} task
 * @param {Step} step
 */
function inferStart(task, step) {
  const [first] = task.snapshots;
  // A task that is older than the recording may be waiting at its `spawn`.
  const isUnlisted = step.event === "spawn" && !step.ready_more && !step.ready?.includes(task.id);
  if (isUnlisted || step.event === "wake") first.status = "waiting";
  if (step.event !== "resume") return;
  first.status = "ready";
  // A task is named after its own function, so any other is one that a native future polls.
  if (step.at && task.name.replace(/<.*>/, "").split("::").pop() === step.at.function) {
    task.start = step.at;
    Object.assign(first, { frames: [step.at], isNew: step.at.state === "Start" });
  }
}

/**
 * A recording lists a frame's machines beside its branches. Here each hangs below its own branch.
 * @type {(holder: {joins?: Joins | null, branches?: Branches | null}, machines: Frame[], id?: number) => Wait}
 */
function treeOf({ joins, branches }, machines, id) {
  const frames = machines.filter(({ branch }) => (branch ?? undefined) === id);
  const below = [
    ...(branches?.listed ?? []).map((branch, index, listed) => ({
      ...treeOf(branch, machines, branch.id),
      branch,
      // A timer that has already fired is no longer listed.
      isTimer: branches?.of === "timeout" && index === 0 && listed.length === 2,
    })),
    ...frames.map((frame) => ({ ...treeOf(frame, frame.children ?? []), frame })),
  ];
  const inBranches = joinedIn(branches);
  const tasks = joins?.tasks.filter((task) => !inBranches.includes(task)) ?? [];
  return { branches, below, joins: joins && tasks.length && !branches?.more ? { tasks, more: joins.more } : undefined };
}

/** @type {(branches?: Branches | null) => number[]} */
const joinedIn = (branches) =>
  branches?.listed.flatMap((branch) => [...(branch.joins?.tasks ?? []), ...joinedIn(branch.branches)]) ?? [];

/**
 * The nodes from `wait` down to the branch that `wake` was for. It is empty if there is none.
 * @type {(wait: Wait, wake?: Step) => Wait[]}
 */
function wokenPath(wait, wake) {
  if (!wake?.branch) return [];
  if (wait.branch?.id === wake.branch.id) return [wait];
  const rest = wait.below.map((inner) => wokenPath(inner, wake)).find((path) => path.length);
  return rest ? [wait, ...rest] : [];
}

/**
 * The innermost frame that a task is at. Of several branches only a woken one is entered, since any
 * other choice would be a guess.
 * @type {(wait: Wait, woken: Wait[]) => Frame | undefined}
 */
function focusOf(wait, woken) {
  const only = wait.below.length === 1 && !wait.branches?.more ? wait.below[0] : undefined;
  const next = wait.below.find((inner) => woken.includes(inner)) ?? only;
  return (next && focusOf(next, woken)) ?? wait.frame;
}
