// @ts-check
// Poll and Drop: the buttons, the pane "Steps" and the marks on the source. `stepper.js` does the walking.
/// <reference path="page.js" />
/// <reference path="stepper.js" />
"use strict";

/** @type {WeakMap<HTMLElement, Stepper>} By article. */
const steppers = new WeakMap();

/**
 * Such as "lines 3–5, 9".
 * @param {Iterable<number>} numbers
 */
function lineList(numbers) {
  const sorted = [...numbers].sort((a, b) => a - b);
  const firsts = sorted.filter((line, index) => sorted[index - 1] !== line - 1);
  const lasts = sorted.filter((line, index) => sorted[index + 1] !== line + 1);
  const runs = firsts.map((first, index) => (first === lasts[index] ? `${first}` : `${first}–${lasts[index]}`));
  return `${sorted.length === 1 ? "line" : "lines"} ${runs.join(", ")}`;
}

/** @param {Change} change */
function describeChange({ what, local, isCertain }) {
  const verb = { starts: "starts", moves: "is moved, or copied for the last time", ends: local.mayHaveDestructor ? "drops" : "ends" }[what];
  const meaning = local.meaning && what !== "moves" ? ` (${local.meaning})` : "";
  const item = element("li", what, ...withCode(`\`${local.name}\`${meaning} ${verb}${isCertain ? "" : ", unless it was moved"}`));
  item.dataset.local = local.name;
  return item;
}

/** @type {(turn: Turn, stepper: Stepper) => string} The sentence for the latest turn. */
function describeOutcome({ outcome, changes }, { instruction }) {
  const { state, linesLeft } = /** @type {Suspend} */ (instruction);
  const nothing = changes.some(({ local }) => local.mayHaveDestructor) ? "" : "Nothing drops. ";
  return {
    asks: () => "",
    rests: () => `It suspends, and rests in \`${state}\`.`,
    returns: () => "It returns, and is `Finished`.",
    panics: () => "It panics, and may not be polled again.",
    hangs: () => "It loops for ever without suspending, so this poll never returns.",
    dropped: () => nothing + (linesLeft.length > 0 ? `What was still to come never runs: ${lineList(linesLeft)}.` : "No code was left to run."),
  }[outcome]();
}

/** @param {Stepper} stepper */
function describeQuestion({ instruction }) {
  const asked = /** @type {Suspend | Branch} */ (instruction);
  const [question, labels] =
    asked.kind === "branch"
      ? [asked.question, asked.choices.map(({ label }) => label)]
      : [`It polls \`${asked.awaits?.replaceAll("`", "'")}\``, ["`Pending`", "`Ready`"]];
  const answers = labels.map((label) => element("button", "answer", ...withCode(label)));
  return element("div", "question", element("p", "", ...withCode(`Line ${asked.line}: ${question}. Choose:`)), ...answers);
}

/**
 * Writes the latest turn. The earlier ones do not change.
 * @type {(pane: HTMLElement, stepper: Stepper) => void}
 */
function writeTurn(pane, stepper) {
  const number = stepper.turns.length;
  const turn = stepper.turns[number - 1];
  const isDrop = turn.outcome === "dropped";
  const changes = turn.changes.filter(({ local }) => !isDrop || local.mayHaveDestructor);
  const heading = isDrop ? "Drop" : `Poll ${number}${turn.lines.size > 0 ? ` runs ${lineList(turn.lines)}` : ""}`;
  const last = turn.outcome === "asks" ? describeQuestion(stepper) : element("p", "outcome", ...withCode(describeOutcome(turn, stepper)));
  const written = element("div", "turn", element("h3", "", heading), element("ol", "", ...changes.map(describeChange)), last);
  all(".turn", pane)[number - 1]?.remove();
  pane.append(written);
}

/** @type {(article: HTMLElement, stepper: Stepper) => void} */
function showSteps(article, stepper) {
  const { outcome, instruction, turns } = stepper;
  const [pane] = all(".steps", article);
  if (turns.length > 0) writeTurn(pane, stepper);
  else for (const turn of all(".turn", pane)) turn.remove();
  for (const button of all(".poll, .drop", article)) button.ariaDisabled = String(outcome !== "rests");

  const { line: current, linesLeft, arm } = /** @type {Suspend} */ (instruction);
  for (const line of all(".source .line", article)) {
    const number = Number(line.dataset.line);
    line.classList.toggle("ran", turns.at(-1)?.lines.has(number) ?? false);
    line.classList.toggle("asked", outcome === "asks" && number === current);
    line.classList.toggle("never", outcome === "dropped" && number !== current && linesLeft.includes(number));
  }
  remember("view", "Steps");
  if (arm === undefined) {
    show(picker.selectedIndex);
    unmark();
    all(".source .asked", article).forEach((line) => reveal(all(".source .pane", article)[0], [line]));
    document.dispatchEvent(new CustomEvent("choose", { detail: current }));
  } else {
    mark(picker.selectedIndex, arm);
  }
  pane.scrollTop = pane.scrollHeight;
  const [next] = all(outcome === "asks" ? ".answer" : outcome === "rests" ? ".poll" : ".again", article);
  next.focus({ preventScroll: outcome !== "asks" });
}

document.addEventListener("click", ({ target }) => {
  const button = /** @type {Element} */ (target).closest(".poll, .drop, .again, .answer");
  const article = button?.closest("article");
  if (!button || !article || button.ariaDisabled === "true") return;
  const known = button.matches(".again") ? null : steppers.get(article);
  const stepper = known ?? new Stepper(JSON.parse(all(".steps", article)[0].dataset.flow ?? ""));
  steppers.set(article, stepper);
  if (button.matches(".poll")) stepper.poll();
  else if (button.matches(".drop")) stepper.drop();
  else if (button.matches(".answer")) stepper.answer(all(".answer", article).findIndex((it) => it === button));
  showSteps(article, stepper);
});
