// @ts-check
// Walks a function's flow, as `flow.rs` writes it. It knows nothing of the page.
"use strict";

/**
 * @typedef {{name: string, meaning: string | null, mayHaveDestructor: boolean}} Local
 * @typedef {{kind: "suspend", arm: number, state: string, line: number, awaits: string | null, locals: number[], linesLeft: number[]}} Suspend
 * @typedef {{kind: "branch", line: number, question: string, choices: {label: string, to: number}[]}} Branch
 * @typedef {Suspend | Branch
 *   | {kind: "line", line: number}
 *   | {kind: "start" | "move" | "mayMove", local: number}
 *   | {kind: "end", locals: number[]}
 *   | {kind: "jump", to: number}
 *   | {kind: "return", arm: number}
 *   | {kind: "borrow" | "panic"}} Instruction
 * @typedef {{locals: Local[], instructions: Instruction[]}} Flow
 *
 * @typedef {{what: "starts" | "moves" | "ends", local: Local, isCertain: boolean}} Change
 * @typedef {"asks" | "rests" | "returns" | "panics" | "hangs" | "dropped"} Outcome
 * @typedef {{lines: Set<number>, changes: Change[], outcome: Outcome}} Turn A poll, or the drop.
 */

class Stepper {
  /** @type {Turn[]} */
  turns = [];
  #flow;
  #index = 0;
  /** @type {Map<number, boolean>} The locals that may have a value, and whether they surely do. */
  #values = new Map();

  /** @param {Flow} flow */
  constructor(flow) {
    this.#flow = flow;
    // The call makes the future, and runs nothing but the passing of its arguments.
    this.#run({ lines: new Set(), changes: [], outcome: "asks" });
  }

  /** Where it rests, or what it asks about. */
  get instruction() {
    return this.#flow.instructions[this.#index];
  }

  /** @returns {Outcome} */
  get outcome() {
    return this.turns.at(-1)?.outcome ?? "rests";
  }

  /** Only while it rests. */
  poll() {
    /** @type {Turn} */
    const turn = { lines: new Set(), changes: [], outcome: "asks" };
    const { awaits, line } = /** @type {Suspend} */ (this.instruction);
    this.turns.push(turn);
    if (awaits === null) {
      this.#index += 1;
      this.#run(turn);
    } else {
      turn.lines.add(line);
    }
  }

  /**
   * Only while it asks. At an await, 0 is Pending and 1 is Ready.
   * @param {number} choice
   */
  answer(choice) {
    const [turn, asked] = [this.turns[this.turns.length - 1], this.instruction];
    if (asked.kind === "suspend" && choice === 0) {
      turn.outcome = "rests";
      return;
    }
    this.#index = asked.kind === "branch" ? asked.choices[choice].to : this.#index + 1;
    this.#run(turn);
  }

  /** Only while it rests. */
  drop() {
    /** @type {Turn} */
    const turn = { lines: new Set(), changes: [], outcome: "dropped" };
    this.turns.push(turn);
    for (const local of /** @type {Suspend} */ (this.instruction).locals) this.#take(local, "ends", turn);
  }

  /** @type {(local: number, what: "moves" | "ends", turn: Turn) => void} */
  #take(local, what, turn) {
    const isCertain = this.#values.get(local);
    if (isCertain !== undefined) turn.changes.push({ what, local: this.#flow.locals[local], isCertain });
    this.#values.delete(local);
  }

  /** @param {Turn} turn */
  #run(turn) {
    // With no question on the way, an instruction that comes twice comes for ever.
    const seen = new Set();
    for (; !seen.has(this.#index); this.#index += 1) {
      const instruction = this.instruction;
      seen.add(this.#index);
      switch (instruction.kind) {
        case "line":
          turn.lines.add(instruction.line);
          break;
        case "start": {
          const local = this.#flow.locals[instruction.local];
          if (!local.mayHaveDestructor && this.#values.has(instruction.local)) break;
          this.#take(instruction.local, "ends", turn);
          this.#values.set(instruction.local, true);
          turn.changes.push({ what: "starts", local, isCertain: true });
          break;
        }
        case "move":
          this.#take(instruction.local, "moves", turn);
          break;
        case "mayMove":
          if (this.#values.has(instruction.local)) this.#values.set(instruction.local, false);
          break;
        case "end":
          for (const local of instruction.locals) this.#take(local, "ends", turn);
          break;
        case "jump":
          this.#index = instruction.to - 1;
          break;
        case "branch":
          return;
        case "suspend":
          if (instruction.awaits === null) turn.outcome = "rests";
          return;
        case "return":
        case "panic":
          turn.outcome = instruction.kind === "return" ? "returns" : "panics";
          return;
      }
    }
    turn.outcome = "hangs";
  }
}
