// @ts-check
// Keeps each text as a draft of its own in the browser's storage, and the open one in the tab's too.

/**
 * `good` is the last version that had a result to show.
 * @typedef {{id: string, text: string, good: string | null, changedAt: number}} Draft
 */

const PREFIX = "coro-playground:draft:";
const OF_TAB = "coro-playground:tab";
/** Version 1 had one text under this key in each storage. */
const VERSION_1 = "coro-playground";

/**
 * A browser may forbid storage, or have no room left. Then this gives `undefined`.
 * @type {<T>(action: () => T) => T | undefined}
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** @type {(text: string, good?: string | null) => Draft} */
const newDraft = (text, good = null) => ({ id: `${Date.now()}-${Math.random().toString(36).slice(2)}`, text, good, changedAt: Date.now() });

/** @type {(json: string | null) => Draft | null} */
function parsed(json) {
  const draft = attempt(() => JSON.parse(json ?? ""));
  return typeof draft?.text === "string" ? draft : null;
}

/** @type {(id: string) => Draft | null} */
const read = (id) => attempt(() => parsed(localStorage.getItem(PREFIX + id))) ?? null;

/** @type {(draft: Draft) => boolean} */
const write = (draft) => attempt(() => (localStorage.setItem(PREFIX + draft.id, JSON.stringify(draft)), true)) ?? false;

/** @param {string} id */
export const removeDraft = (id) => attempt(() => localStorage.removeItem(PREFIX + id));

/** The latest first. */
export function allDrafts() {
  const keys = attempt(() => Object.keys(localStorage))?.filter((key) => key.startsWith(PREFIX)) ?? [];
  return keys.flatMap((key) => read(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.changedAt - a.changedAt);
}

/** @param {string} text */
const draftWith = (text) => allDrafts().find((draft) => draft.text === text);

/** The old text is removed only once it is a draft. Gives what the tab had open under version 1. */
function migrate() {
  const typed = attempt(() => localStorage.getItem(VERSION_1));
  if (typed && (draftWith(typed) || write(newDraft(typed)))) localStorage.removeItem(VERSION_1);
  return { typed, open: attempt(() => sessionStorage.getItem(VERSION_1)) };
}

/** The text that this tab edits. */
export class OpenDraft {
  /** @type {Draft} */
  #draft;
  #isWorthKeeping;
  /** It is among the drafts, or there is nothing of the learner's in it. */
  isKept = true;
  /** It would outlive a reload. */
  isKeptInTab = true;

  /**
   * Opens what the tab had before a reload, or else the latest draft, or else the first sample.
   * @param {string[]} samples
   */
  constructor(samples) {
    this.#isWorthKeeping = (/** @type {string} */ text) => text.trim() !== "" && !samples.includes(text);
    const old = migrate();
    const ofTab = parsed(attempt(() => sessionStorage.getItem(OF_TAB)) ?? null);
    this.#draft = ofTab ?? newDraft("");
    // Another tab may have changed or deleted the draft since, so this goes by the text.
    this.replace(ofTab?.text ?? old.open ?? allDrafts()[0]?.text ?? old.typed ?? samples[0], ofTab?.good);
  }

  get text() {
    return this.#draft.text;
  }

  get good() {
    return this.#draft.good;
  }

  get id() {
    return this.#draft.id;
  }

  /**
   * Opens another text, and gives the one that it has put aside, if that was the learner's.
   * @type {(text: string, good?: string | null) => string | null}
   */
  replace(text, good = null) {
    const old = this.#draft;
    const isPutAside = old.text !== text && this.#isWorthKeeping(old.text);
    if (isPutAside && !draftWith(old.text)) write(newDraft(old.text, old.good));
    this.#draft = draftWith(text) ?? newDraft(text, good);
    this.#save();
    return isPutAside ? old.text : null;
  }

  /**
   * Gives whether the text had to become a new draft, since another tab had changed the old one.
   * @param {string} text
   */
  edit(text) {
    const isChangedElsewhere = this.#isChangedElsewhere();
    this.#draft = isChangedElsewhere ? newDraft(text, this.good) : { ...this.#draft, text, changedAt: Date.now() };
    this.#save();
    return isChangedElsewhere;
  }

  markGood() {
    this.#draft.good = this.text;
    if (!this.#isChangedElsewhere()) this.#save();
  }

  /** If the last save failed, the stored text is this tab's own older one. */
  #isChangedElsewhere() {
    const stored = read(this.id);
    return this.isKept && stored !== null && stored.text !== this.text;
  }

  #save() {
    const isWorthKeeping = this.#isWorthKeeping(this.text);
    if (!isWorthKeeping) removeDraft(this.id);
    this.isKept = !isWorthKeeping || write(this.#draft);
    this.isKeptInTab = attempt(() => (sessionStorage.setItem(OF_TAB, JSON.stringify(this.#draft)), true)) ?? false;
  }
}
