// @ts-check
// CodeMirror, with mistakes underlined and lines marked.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { isolateHistory } from "@codemirror/commands";
import { rust } from "@codemirror/lang-rust";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, keymap, lineNumbers } from "@codemirror/view";
import { EditorView, minimalSetup } from "codemirror";

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const setMarks = StateEffect.define();

const lineMarks = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) => effects.find((effect) => effect.is(setMarks))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** A `'` starts a lifetime or a label more often than a character. */
const closedBrackets = EditorState.languageData.of(() => [{ closeBrackets: { brackets: ["(", "[", "{", '"'] } }]);

/**
 * Whether nothing of the old text is left, as after a paste over all of it.
 * @param {import("@codemirror/view").ViewUpdate} update
 */
function replacesAll({ changes, startState }) {
  let removed = 0;
  changes.iterChangedRanges((from, to) => (removed += to - from));
  return removed === startState.doc.length;
}

export class Editor {
  /**
   * @param {Element} parent
   * @param {string} text
   * @param {{edited: () => void, replaced: () => void, moved: (isClick: boolean) => void}} on
   */
  constructor(parent, text, on) {
    const listener = EditorView.updateListener.of((update) => {
      const isClick = update.transactions.some((transaction) => transaction.isUserEvent("select.pointer"));
      if (update.docChanged) (replacesAll(update) ? on.replaced : on.edited)();
      // A view takes no change while it reports one.
      else if (update.selectionSet && update.state.selection.main.empty) queueMicrotask(() => on.moved(isClick));
    });
    const label = EditorView.contentAttributes.of({ "aria-label": "Your code" });
    const typing = [closedBrackets, closeBrackets(), keymap.of(closeBracketsKeymap), indentOnInput(), indentUnit.of("    ")];
    const looks = [lineNumbers(), EditorView.lineWrapping, rust(), bracketMatching()];
    this.view = new EditorView({ parent, doc: text, extensions: [typing, minimalSetup, looks, label, lineMarks, listener] });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** Undo brings the old text back. */
  set text(insert) {
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    this.view.dispatch({ changes, selection: { anchor: 0 }, scrollIntoView: true, annotations: isolateHistory.of("full") });
  }

  /** `null` unless the editor has the focus. */
  get caretLine() {
    const { state, hasFocus } = this.view;
    return hasFocus ? state.doc.lineAt(state.selection.main.head).number : null;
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

  /** @param {{line: number, className: string}[]} marks They replace all earlier ones. */
  markLines(marks) {
    const { doc } = this.view.state;
    const inText = marks.filter(({ line }) => line >= 1 && line <= doc.lines);
    const ranges = inText.map(({ line, className }) => Decoration.line({ class: className }).range(doc.line(line).from));
    this.view.dispatch({ effects: setMarks.of(Decoration.set(ranges, true)) });
  }

  /**
   * Scrolls the line into view, but never under the learner's hands.
   * @param {number} line
   */
  reveal(line) {
    const { state, hasFocus } = this.view;
    if (hasFocus || !(line >= 1 && line <= state.doc.lines)) return;
    const effects = EditorView.scrollIntoView(state.doc.line(line).from, { y: "nearest", yMargin: 40 });
    this.view.dispatch({ effects });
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
