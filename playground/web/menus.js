// @ts-check
// The lists of samples and drafts. They are dialogs, since an arrow key on a closed `<select>` would choose.
/// <reference path="../../coro-macros/explain/src/page/page.js" />

import { allDrafts, removeDraft } from "./drafts.js";

const LONGEST_TITLE = 50;
const dialog = /** @type {HTMLDialogElement} */ (all("#menu")[0]);

/**
 * The names of its functions, or else its first words.
 * @param {string} text
 */
export function titleOf(text) {
  const names = Array.from(text.matchAll(/\bfn\s+([\p{L}\p{N}_]+)/gu), (found) => found[1]);
  const title = [...(names.join(", ") || text.trim().split("\n")[0])];
  return title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE).join("")}…` : title.join("");
}

/** @type {(heading: string, rows: HTMLElement[]) => void} */
function showMenu(heading, rows) {
  all("h2", dialog)[0].textContent = heading;
  all("ul", dialog)[0].replaceChildren(...rows);
  dialog.showModal();
}

/** @type {(content: (string | Node)[], choose: () => void) => HTMLElement} */
function entry(content, choose) {
  const button = element("button", "entry", ...content);
  button.addEventListener("click", () => {
    dialog.close();
    choose();
  });
  return button;
}

/** @type {(samples: import("../samples.js").Sample[], open: (text: string) => void) => void} */
export function showSamples(samples, open) {
  showMenu("Samples", samples.map(({ title, source }) => element("li", "", entry([title], () => open(source)))));
}

/** @type {(openId: string, open: (text: string) => void) => void} */
export function showDrafts(openId, open) {
  const rows = allDrafts().map(({ id, text, changedAt }) => {
    const time = new Date(changedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const lines = text.trimEnd().split("\n").length;
    const facts = `${lines} ${lines === 1 ? "line" : "lines"}, ${time}${id === openId ? ", open" : ""}`;
    const row = element("li", "", entry([element("code", "", titleOf(text)), element("small", "", facts)], () => open(text)));
    const remove = element("button", "delete", "Delete");
    remove.addEventListener("click", () => {
      if (remove.classList.toggle("sure")) {
        remove.textContent = "Delete for good";
      } else {
        removeDraft(id);
        row.remove();
      }
    });
    if (id !== openId) row.append(remove);
    return row;
  });
  showMenu("Drafts in this browser", rows.length > 0 ? rows : [element("li", "", "What you type is kept here.")]);
}
