// @ts-check
"use strict";

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

const articles = all("article");
const tabs = all("nav button");

/** @param {number} machine */
function show(machine) {
  articles.forEach((article, index) => (article.hidden = index !== machine));
  tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", String(index === machine)));
}

function unmark() {
  for (const element of all("article .marked")) element.classList.remove("marked");
}

/**
 * Marks an arm's source line, its code, its node and its description.
 * @param {number} machine
 * @param {number} arm
 * @param {Element | null} [still] The pane under the pointer, which must not move away from it.
 */
function mark(machine, arm, still) {
  show(machine);
  unmark();
  const article = articles[machine];
  const line = all(`dl[data-arm="${arm}"]`, article)[0].dataset.line;
  for (const pane of all(".pane", article)) {
    const selector = pane.closest(".source") ? `[data-line="${line}"]` : `[data-arm="${arm}"]`;
    const parts = all(selector, pane);
    for (const part of parts) part.classList.add("marked");
    if (parts.length > 0 && pane !== still) reveal(pane, parts);
  }
}

/**
 * Centres `parts` unless they are in view. If they are too tall, their start is shown.
 * @param {HTMLElement} pane
 * @param {HTMLElement[]} parts
 */
function reveal(pane, parts) {
  const view = pane.getBoundingClientRect();
  const { top, left, right } = parts[0].getBoundingClientRect();
  const { bottom } = parts[parts.length - 1].getBoundingClientRect();
  if (top < view.top || bottom > view.top + pane.clientHeight) {
    pane.scrollTop += top - view.top - Math.max(0, (pane.clientHeight - (bottom - top)) / 2);
  }
  if (left < view.left || right > view.left + pane.clientWidth) {
    pane.scrollLeft += (left + right - view.left - view.right) / 2;
  }
}

/** @param {KeyboardEvent} event */
const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);

articles.forEach((article, machine) => {
  /** @param {Event} event */
  const point = (event) => {
    const part = /** @type {Element} */ (event.target).closest(".line[data-arm], .node");
    if (!part || part.classList.contains("marked")) return;
    mark(machine, Number(part.getAttribute("data-arm")), part.closest(".pane"));
  };
  // Not `mouseover`, which also fires when a key moves the page under a resting pointer.
  for (const type of ["mousemove", "click", "focusin"]) article.addEventListener(type, point);
  tabs[machine].addEventListener("click", () => mark(machine, 0));
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const target = /** @type {Element} */ (event.target);
  // A focused pane of text scrolls with these keys, and the slider moves.
  if (!step || !isPlain(event) || target.matches("section:not(.diagram) .pane, input")) return;
  event.preventDefault();
  const nodes = all("article:not([hidden]) .node");
  nodes[nodes.findIndex((node) => node.classList.contains("marked")) + step]?.focus();
});

if (articles.length > 0) mark(0, 0);
