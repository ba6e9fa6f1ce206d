// @ts-check
// Joins the editor, the compiler and coro-explain's page, whose script has run already.
/// <reference path="../../coro-macros/explain/src/page/page.js" />
/* `build.js` defines COMPILER, WORKER and SAMPLES. */

import { startCompiler } from "./compiler.js";
import { Editor } from "./editor.js";
import { keep, lastTyped, textOfTab } from "./storage.js";

/** @type {import("../samples.js").Sample[]} */
const samples = SAMPLES;
const [status, shown] = [all("#status")[0], all("#articles")[0]];
const menu = /** @type {HTMLSelectElement} */ (all("#samples")[0]);
const link = /** @type {HTMLInputElement} */ (all("#link")[0]);

const compiler = startCompiler(COMPILER, WORKER);
let isCompiling = false;

const editor = new Editor(all("#editor")[0], remembered("source") ?? textOfTab() ?? lastTyped() ?? samples[0].source, {
  changed,
  clicked: chooseOnLine,
});

/** @param {boolean} isTyped */
function changed(isTyped) {
  // Where there is no storage, the address keeps the text.
  remember("source", keep(editor.text, isTyped) ? null : editor.text);
  link.hidden = true;
  compile().catch((error) => report(`The compiler cannot run in this browser: ${error}`));
}

/** Keys that come during a run make one more run, and no queue. */
async function compile() {
  if (isCompiling) return;
  isCompiling = true;
  let text, answer;
  do {
    const explain = await compiler;
    text = editor.text;
    answer = await explain(text);
  } while (text !== editor.text);
  isCompiling = false;
  present(answer);
}

/** @param {import("./compiler.js").Answer} answer */
function present({ articles: html, diagnostics = [], failure }) {
  if (html) {
    replaceArticles(html);
  } else {
    for (const article of articles) article.classList.add("stale");
    editor.markLine(0);
  }
  editor.underline(diagnostics);
  const [first] = diagnostics;
  const nothing = html ? null : "Write an `async fn`, or a function with `#[async_fn]` or `#[generator]`.";
  const mistake = failure ?? (first ? `Line ${first.start.line}: ${first.message}.` : nothing);
  const isStale = articles[picker.selectedIndex]?.matches(".stale");
  report(mistake && isStale ? `${mistake} The last good result is shown.` : mistake);
}

/**
 * A function that is refused now keeps the machine that it had.
 * @param {string} html The compiler has escaped all of the source that is in it.
 */
function replaceArticles(html) {
  const good = new Map(all("article:not(.refused)").map((article) => [article.dataset.path, article]));
  const scrolled = all("article:not([hidden]) .pane").map((pane) => pane.scrollTop);
  shown.innerHTML = html;
  for (const refused of all("article.refused")) {
    const old = good.get(refused.dataset.path);
    old?.classList.add("stale");
    refused.replaceWith(old ?? refused);
  }
  refresh();
  all("article:not([hidden]) .pane").forEach((pane, index) => (pane.scrollTop = scrolled[index] ?? 0));
}

/** @param {string | null} mistake */
function report(mistake) {
  const parts = (mistake ?? "No mistake found. Types and borrows are not checked.").split("`");
  status.replaceChildren(...parts.map((part, index) => (index % 2 ? element("code", "", part) : part)));
  status.classList.toggle("mistake", mistake !== null);
}

/**
 * Shows the function around a line, and chooses the next state on that line.
 * @param {number} line
 */
function chooseOnLine(line) {
  const machine = articles.findLastIndex((article) => article.querySelector(`.source [data-line="${line}"]`));
  if (machine < 0 || articles[machine].matches(".stale")) return;
  const here = ["state", "label"].flatMap((kind) => all(`dl.${kind}[data-line="${line}"]`, articles[machine]));
  const next = here[(here.findIndex((facts) => facts.matches(".marked")) + 1) % here.length];
  if (next || machine !== picker.selectedIndex) mark(machine, Number(next?.dataset.arm ?? 0));
}

document.addEventListener("choose", (event) => {
  const isStale = articles[picker.selectedIndex].matches(".stale");
  editor.markLine(isStale ? 0 : /** @type {CustomEvent<number>} */ (event).detail);
});

menu.append(...samples.map(({ title }, index) => new Option(title, String(index))), new Option("What you last typed", "typed"));
menu.addEventListener("change", () => {
  editor.text = samples[Number(menu.value)]?.source ?? lastTyped() ?? editor.text;
  menu.value = "";
});

all("#share")[0].addEventListener("click", () => {
  const state = new URLSearchParams(location.hash.slice(1));
  state.set("source", editor.text);
  link.value = new URL(`#${state}`, location.href).href;
  link.hidden = false;
  link.select();
  // Without the clipboard, the link is still there to copy by hand.
  navigator.clipboard?.writeText(link.value).catch(() => {});
});

// A link that is pasted into this tab's address bar loads no page by itself.
addEventListener("hashchange", () => location.reload());
changed(false);
