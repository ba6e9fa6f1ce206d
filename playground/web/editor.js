// @ts-check
// CodeMirror, with mistakes underlined and the chosen state's line marked.

import { rust } from "@codemirror/lang-rust";
import { indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, lineNumbers } from "@codemirror/view";
import { EditorView, minimalSetup } from "codemirror";

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const setChosen = StateEffect.define();

const chosenLine = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) => effects.find((effect) => effect.is(setChosen))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  /**
   * @param {Element} parent
   * @param {string} text
   * @param {{changed: (isTyped: boolean) => void, clicked: (line: number) => void}} on
   */
  constructor(parent, text, on) {
    const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      /** @param {string} event */
      const has = (event) => transactions.some((transaction) => transaction.isUserEvent(event));
      if (docChanged) on.changed(!has("replace"));
      else if (has("select.pointer") && state.selection.main.empty) {
        // A view takes no change while it reports one.
        queueMicrotask(() => on.clicked(state.doc.lineAt(state.selection.main.head).number));
      }
    });
    const label = EditorView.contentAttributes.of({ "aria-label": "Your code" });
    const looks = [lineNumbers(), EditorView.lineWrapping, rust(), indentUnit.of("    ")];
    this.view = new EditorView({ parent, doc: text, extensions: [minimalSetup, looks, label, chosenLine, listener] });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** Undo brings the old text back. */
  set text(insert) {
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    this.view.dispatch({ changes, selection: { anchor: 0 }, scrollIntoView: true, userEvent: "replace" });
  }

  /** @param {import("./compiler.js").Diagnostic[]} diagnostics */
  underline(diagnostics) {
    const { state } = this.view;
    const marks = diagnostics.map(({ start, end, message }) => {
      const [from, to] = [this.#offset(start), this.#offset(end)];
      // A mistake between two characters gets the one beside it.
      const range = from < to ? { from, to } : from < state.doc.lineAt(from).to ? { from, to: from + 1 } : { from: Math.max(0, from - 1), to: from };
      return { ...range, message, severity: /** @type {const} */ ("error") };
    });
    this.view.dispatch(setDiagnostics(state, marks));
  }

  /** @param {number} number Any other than that of a line marks none. */
  markLine(number) {
    const { doc } = this.view.state;
    const starts = number >= 1 && number <= doc.lines ? [doc.line(number).from] : [];
    const marks = Decoration.set(starts.map((start) => Decoration.line({ class: "chosen" }).range(start)));
    this.view.dispatch({ effects: setChosen.of(marks) });
    // Not `scrollIntoView`, which would move the page of a phone too, and never under the learner's hands.
    const { scrollDOM: pane, hasFocus } = this.view;
    for (const { top, bottom } of hasFocus ? [] : starts.map((start) => this.view.lineBlockAt(start))) {
      if (top < pane.scrollTop || bottom > pane.scrollTop + pane.clientHeight) pane.scrollTop = top - pane.clientHeight / 2;
    }
  }

  /**
   * The compiler counts code points, and the editor UTF-16 units.
   * @param {import("./compiler.js").Position} position
   */
  #offset({ line, column }) {
    const { doc } = this.view.state;
    const { from, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    return from + [...text].slice(0, column).join("").length;
  }
}
