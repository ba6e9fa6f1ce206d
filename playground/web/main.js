// @ts-check
// Joins the editor, the drafts, the compiler and coro-explain's page, whose script has run already.
/// <reference path="../../coro-macros/explain/src/page/page.js" />
/* `build.js` defines COMPILER, WORKER and SAMPLES. */

import { startCompiler } from "./compiler.js";
import { OpenDraft } from "./drafts.js";
import { Editor } from "./editor.js";
import { showDrafts, showSamples, titleOf } from "./menus.js";
import { Panes } from "./panes.js";

const NOTHING_FOUND = "Write an `async fn`, an `async` block, or a function with `#[async_fn]` or `#[generator]`.";

/** @type {import("../samples.js").Sample[]} */
const samples = SAMPLES;
const notice = all("#notice")[0];
const link = /** @type {HTMLInputElement} */ (all("#link")[0]);

const compiler = startCompiler(COMPILER, WORKER);
let isCompiling = false;

const draft = new OpenDraft(samples.map(({ source }) => source));
const editor = new Editor(all("#editor")[0], draft.text, { edited, replaced, moved: (isClick) => panes.followCaret(isClick) });
const panes = new Panes(editor);

/** @param {string} text */
const open = (text) => (editor.text = text);

/** @param {(string | Node)[]} content With none, the notice goes. */
function notify(...content) {
  notice.replaceChildren(...content);
  notice.hidden = content.length === 0;
}

function edited() {
  if (draft.edit(editor.text)) notify("Another tab has changed this draft, so your version is now a draft of its own.");
  changed();
}

function replaced() {
  const old = { wasKept: draft.isKept, text: draft.replace(editor.text) };
  const back = element("button", "", "Go back to it");
  back.addEventListener("click", () => open(old.text ?? ""));
  const where = old.wasKept ? "is put aside under Drafts" : "could not be saved, and is lost when this tab closes";
  notify(...(old.text === null ? [] : ["Your text ", element("code", "", titleOf(old.text)), ` ${where}. `, back]));
  panes.clear();
  changed();
}

function changed() {
  if (!draft.isKept && notice.hidden) notify("This browser keeps no more drafts. Copy your text before you close the tab.");
  // Where there is no storage, the address keeps the text.
  remember("source", draft.isKeptInTab ? null : draft.text);
  link.hidden = true;
  compile().catch((error) => panes.showFailure(`The compiler cannot run in this browser: ${error}`));
}

/** Keys that come during a run make one more run, and no queue. */
async function compile() {
  if (isCompiling) return;
  isCompiling = true;
  const explain = await compiler;
  let text, answer, older;
  do {
    text = draft.text;
    answer = await explain(text);
    older = !answer.articles && articles.length === 0 && draft.good ? await explain(draft.good) : null;
  } while (text !== draft.text);
  isCompiling = false;

  const { articles: html, diagnostics = [], failure } = answer;
  const shown = html ?? older?.articles;
  if (shown) panes.showResult(shown);
  editor.underline(diagnostics);
  const [first] = diagnostics;
  if (html) draft.markGood();
  else panes.showFailure(failure ?? (first ? `Line ${first.start.line}: ${first.message}.` : NOTHING_FOUND));
}

all("#samples")[0].addEventListener("click", () => showSamples(samples, open));
all("#drafts")[0].addEventListener("click", () => showDrafts(draft.id, open));

all("#share")[0].addEventListener("click", async () => {
  const state = new URLSearchParams(location.hash.slice(1));
  state.set("source", editor.text);
  link.value = new URL(`#${state}`, location.href).href;
  link.hidden = false;
  link.select();
  const isCopied = await navigator.clipboard?.writeText(link.value).then(() => true, () => false);
  const reach = location.protocol === "file:" ? " This page is a file on your disk, so the link works only on this computer." : "";
  notify(`${isCopied ? "The link is copied." : "The browser did not let the page copy the link, so copy it by hand."}${reach}`);
});

// A link that is pasted into this tab's address bar loads no page by itself.
addEventListener("hashchange", () => location.reload());

const linked = remembered("source");
panes.clear();
if (linked === null || linked === draft.text) changed();
else open(linked);
