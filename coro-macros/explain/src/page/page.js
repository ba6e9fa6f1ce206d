// @ts-check
// What every page does. The replay and the playground run after it, and use these:
//
//   mark(machine, arm)   shows that function, and chooses the arm in every pane
//   unmark()             chooses no arm
//   refresh()            takes in new articles
//   remembered(key), remember(key, value)   state that outlives a reload, in the URL's fragment
//   all, element, withCode, reveal, isPlain
//
// Each choice fires `choose` on the document, with the source line as its detail.
"use strict";

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/** @type {(tag: string, className: string, ...content: (string | Node)[]) => HTMLElement} */
function element(tag, className, ...content) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

/**
 * Sets what a sentence has in backticks as code.
 * @param {string} sentence
 */
const withCode = (sentence) => sentence.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));

/** @param {KeyboardEvent} event */
const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);

const memory = new URLSearchParams(location.hash.slice(1));

/** @param {string} key */
const remembered = (key) => memory.get(key);

/** @type {(key: string, value: string | null) => void} */
function remember(key, value) {
  if (value === remembered(key)) return;
  if (value === null) memory.delete(key);
  else memory.set(key, value);
  try {
    history.replaceState(null, "", `#${memory}`);
  } catch {
    // Safari refuses when a held key changes it too often. The next change catches up.
  }
}

const picker = /** @type {HTMLSelectElement} */ (all("#functions")[0]);

/** @type {HTMLElement[]} */
let articles = [];

/** Shows the function and the state that were last chosen, if they are still there. */
function refresh() {
  articles = all("article");
  const options = articles.map((article) => {
    const note = article.matches(".refused") ? " (refused)" : "";
    return new Option(`${article.dataset.path}${note}`);
  });
  picker.replaceChildren(...options);
  if (articles.length === 0) return;
  const machine = Math.max(0, articles.findIndex(({ dataset }) => dataset.path === remembered("function")));
  const names = all("dl", articles[machine]).map(({ dataset }) => dataset.name);
  const arm = names.indexOf(remembered("state") ?? "");
  if (arm < 0) enter(machine);
  else mark(machine, arm);
}

/**
 * Shows a function at its largest state if the page has its bytes, and otherwise at its start.
 * @param {number} machine
 */
function enter(machine) {
  mark(machine, Number(all(".largest[data-arm]", articles[machine])[0]?.dataset.arm ?? 0));
}

/** @param {number} machine */
function show(machine) {
  articles.forEach((article, index) => (article.hidden = index !== machine));
  picker.selectedIndex = machine;
  const refused = articles.filter((article) => article.matches(".refused")).length;
  all("#count")[0].textContent = `${machine + 1} of ${articles.length}${refused ? `, ${refused} refused` : ""}`;
  remember("function", articles[machine].dataset.path ?? null);
  showView(articles[machine]);
  const isZoomed = remembered("zoom") !== null;
  all(".diagram", articles[machine])[0]?.classList.toggle("zoomed", isZoomed);
  all(".zoom", articles[machine])[0]?.setAttribute("aria-pressed", String(isZoomed));
}

/** @param {HTMLElement} article */
function showView(article) {
  const [tabs] = all(".tabs", article);
  if (!tabs) return;
  const panes = all(".views .pane", article);
  if (!tabs.firstChild) tabs.append(...panes.map((pane) => element("button", "", pane.getAttribute("aria-label") ?? "")));
  const shown = Math.max(0, panes.findIndex((pane) => pane.getAttribute("aria-label") === remembered("view")));
  panes.forEach((pane, index) => {
    pane.hidden = index !== shown;
    tabs.children[index].setAttribute("aria-pressed", String(index === shown));
  });
}

function unmark() {
  for (const part of all("article .marked")) part.classList.remove("marked");
}

/**
 * An arm's source line, its code, its node and its description.
 * @type {(article: HTMLElement, arm: number) => HTMLElement[]}
 */
function partsOf(article, arm) {
  const line = all(`dl[data-arm="${arm}"]`, article)[0]?.dataset.line;
  // A refused function has no arms, so the lines of its causes are marked.
  const lines = line ? [line] : all("[data-cause]", article).map(({ dataset }) => dataset.cause);
  const inSource = lines.map((number) => `.source [data-line="${number}"]`);
  return all([...inSource, `[data-arm="${arm}"]:not(.source .line)`].join(), article);
}

/**
 * @param {number} machine
 * @param {number} arm
 * @param {Element | null} [still] The pane under the pointer, which must not move away from it.
 */
function mark(machine, arm, still) {
  show(machine);
  unmark();
  for (const part of partsOf(articles[machine], arm)) part.classList.add("marked");
  revealMarked(articles[machine], still);
  const facts = all("dl.marked", articles[machine])[0]?.dataset;
  remember("state", facts?.name ?? null);
  document.dispatchEvent(new CustomEvent("choose", { detail: Number(facts?.line) }));
}

/** @type {(article: HTMLElement, still?: Element | null) => void} */
function revealMarked(article, still) {
  for (const pane of all(".pane:not([hidden])", article).filter((pane) => pane !== still)) {
    const parts = all(".marked:not(.edge)", pane);
    // In code, an arm's variant comes first, and then a gap, and then the arm itself.
    const last = parts.findLastIndex((part, index) => index > 0 && part.previousElementSibling !== parts[index - 1]);
    const isAtStart = pane.closest(".views") && parts[0]?.dataset.arm === "0";
    if (isAtStart) pane.scrollTop = 0;
    else if (parts.length > 0) reveal(pane, pane.closest(".views") ? parts.slice(Math.max(0, last)) : parts);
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

/** @param {Event} event */
const partAt = (event) =>
  event.target instanceof Element && !event.target.matches("[data-block]") ? event.target.closest("article [data-arm]:not(dl)") : null;

/** @param {Element} part */
const choose = (part) => mark(picker.selectedIndex, Number(part.getAttribute("data-arm")), part.closest(".pane"));

document.addEventListener("click", (event) => {
  const [target, part, article] = [/** @type {Element} */ (event.target), partAt(event), articles[picker.selectedIndex]];
  if (part) {
    choose(part);
  } else if (target.matches(".tabs button")) {
    remember("view", target.textContent);
    showView(article);
    revealMarked(article);
  } else if (target.matches(".zoom")) {
    remember("zoom", remembered("zoom") === null ? "on" : null);
    show(picker.selectedIndex);
    revealMarked(article);
  } else if (target.matches("[data-block]")) {
    enter(articles.findIndex(({ dataset }) => dataset.path === target.getAttribute("data-block")));
  }
});

// Pointing only shows what belongs together. The chosen state stays chosen.
document.addEventListener("mouseover", (event) => {
  for (const part of all(".pointed")) part.classList.remove("pointed");
  const arm = partAt(event)?.getAttribute("data-arm");
  if (!arm) return;
  for (const part of partsOf(articles[picker.selectedIndex], Number(arm))) part.classList.add("pointed");
});

document.addEventListener("keydown", (event) => {
  const [target, part] = [/** @type {Element} */ (event.target), partAt(event)];
  if (!isPlain(event)) return;
  if (part && (event.key === "Enter" || event.key === " ")) {
    event.preventDefault();
    return choose(part);
  }
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  // These have their own use for the arrows.
  if (!step || target.matches("section:not(.diagram) .pane, input, select, [contenteditable]")) return;
  event.preventDefault();
  const nodes = all("article:not([hidden]) .node");
  const next = nodes[nodes.findIndex((node) => node.classList.contains("marked")) + step];
  if (!next) return;
  next.focus();
  choose(next);
});

picker.addEventListener("change", () => enter(picker.selectedIndex));
refresh();
