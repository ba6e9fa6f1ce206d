// @ts-check
// What each task is doing at each step. An event lists only the front of the ready list, so this is
// worked out from the events themselves, in one pass.
"use strict";

/**
 * @typedef {{machine: number, arm: number}} Shown
 * @typedef {{name: string, type: string, value: string | null}} Local
 * @typedef {{tasks: number[], more: number}} Joins
 * @typedef {{function: string, state: string, line: number, shown: Shown | null, locals?: Local[],
 *   awaits?: string | null, children?: Frame[], joins?: Joins | null}} Frame
 * @typedef {{event: string, task: number, ready?: number[], ready_more?: number, name?: string,
 *   cause?: string | null, by?: number | null, start?: Frame | null, native?: boolean | null,
 *   existing?: string | null, at?: Frame | null, frames?: Frame[], joins?: Joins | null,
 *   status?: string}} Step
 *
 * @typedef {object} Snapshot A task, from the step `since` until its next snapshot.
 * @property {number} since
 * @property {string} status `ready`, `running` or `waiting`, or else how it ended.
 * @property {boolean} isNew It is known never to have been polled.
 * @property {boolean} isWoken It was woken while it ran, so it will be ready when it suspends.
 * @property {Frame[]} frames At its last suspension. Before the first, only where it starts.
 * @property {Joins | null} [joins]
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
          this.#change(actor, index, { status: "running" });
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
  #add({ task: id, name, cause, start, native, existing, frames, joins }, since) {
    const isNew = existing ? existing === "not started" : Boolean(cause);
    const first = {
      since,
      status: existing && !isNew ? existing : "ready",
      isNew,
      isWoken: false,
      frames: frames?.length ? frames : start ? [start] : [],
      joins,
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
        const frames = last.frames.length || !step.at ? last.frames : [step.at];
        return this.#change(task, index, { status: "running", isNew: false, isWoken: false, frames });
      }
      case "suspend": {
        const status = last.isWoken || step.ready?.includes(task.id) ? "ready" : "waiting";
        return this.#change(task, index, { status, frames: step.frames ?? [], joins: step.joins });
      }
      case "wake":
        return this.#change(task, index, last.status === "running" ? { isWoken: true } : { status: "ready" });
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
