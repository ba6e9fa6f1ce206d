// @ts-check
// Keeps coro-explain's panes, the editor's marks and the status in step.
/// <reference path="../../coro-macros/explain/src/page/page.js" />

const [status, shown] = [all("#status")[0], all("#articles")[0]];

/** What each class of a line in an article's source is called in the editor. */
const MARKS = { marked: "chosen", ran: "ran", asked: "asked", never: "never" };

export class Panes {
  #editor;
  /** @type {string | null} Why the text has no result at all. The articles are then those of an older text. */
  #failure = null;

  /** @param {import("./editor.js").Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    document.addEventListener("choose", (event) => {
      this.#describe();
      if (this.#failure === null) editor.reveal(/** @type {CustomEvent<number>} */ (event).detail);
    });
  }

  /** @param {string} html The compiler has escaped all of the source that is in it. */
  showResult(html) {
    const scrolled = all("article:not([hidden]) .pane").map((pane) => pane.scrollTop);
    this.#failure = null;
    shown.innerHTML = html;
    refresh();
    all("article:not([hidden]) .pane").forEach((pane, index) => (pane.scrollTop = scrolled[index] ?? 0));
    this.followCaret(false);
  }

  /** @param {string} failure */
  showFailure(failure) {
    this.#failure = failure;
    this.#describe();
  }

  /** Another text has nothing to do with what is shown. */
  clear() {
    shown.replaceChildren(element("p", "note", "The states appear here once the code has a machine."));
    all("#count")[0].textContent = "";
    refresh();
  }

  /**
   * Shows the function or the block around the caret, and chooses a state on its line.
   * @param {boolean} isClick Another click on a line goes to its next state.
   */
  followCaret(isClick) {
    const line = this.#editor.caretLine;
    const around = articles.filter((article) => article.querySelector(`.source [data-line="${line}"]`));
    if (this.#failure !== null || around.length === 0) return;
    /** @type {(article: HTMLElement) => number} */
    const length = (article) => all(".source .line", article).length;
    around.sort((a, b) => length(a) - length(b));
    const here = around.flatMap((article) => ["state", "label"].flatMap((kind) => all(`dl.${kind}[data-line="${line}"]`, article)));
    const chosen = here.findIndex((facts) => facts.matches(".marked"));
    const next = isClick || chosen < 0 ? here[(chosen + 1) % here.length] : here[chosen];
    const machine = articles.indexOf(next?.closest("article") ?? around[0]);
    if (next || machine !== picker.selectedIndex) mark(machine, Number(next?.dataset.arm ?? 0));
  }

  #describe() {
    const current = articles[picker.selectedIndex];
    shown.classList.toggle("stale", this.#failure !== null);
    const mistake = this.#mistake(current);
    status.replaceChildren(...withCode(mistake ?? "No mistake found. Types and borrows are not checked."));
    status.classList.toggle("mistake", mistake !== null);

    /** @type {(parts: HTMLElement[], className: string) => {line: number, className: string}[]} */
    const asMarks = (parts, className) => parts.map(({ dataset }) => ({ line: Number(dataset.line), className }));
    const marksOf = (/** @type {HTMLElement} */ article) => [
      ...asMarks(all("dl.state"), "has-state"),
      ...Object.entries(MARKS).flatMap(([name, className]) => asMarks(all(`.source .line.${name}`, article), className)),
    ];
    this.#editor.markLines(current && this.#failure === null ? marksOf(current) : []);
  }

  /** @param {HTMLElement | undefined} current */
  #mistake(current) {
    if (this.#failure !== null) return current ? `${this.#failure} The last good result is shown.` : this.#failure;
    const refused = current?.matches(".refused") ? current : all("article.refused")[0];
    if (!refused) return null;
    const [cause] = all("[data-cause]", refused);
    const words = Array.from(cause.childNodes, (part) => (part instanceof Element ? `\`${part.textContent}\`` : part.textContent));
    const others = refused === current ? "" : `No mistake found in \`${current?.dataset.path}\`. `;
    return `${others}\`${refused.dataset.path}\` has no machine. ${words.join("")}.`;
  }
}
