// @ts-check
// Keeps the text: for a reload in the tab's storage, and for another day in the browser's.

const KEY = "coro-playground";

/** A browser may forbid storage. */
function attempt(/** @type {() => string | null | void} */ action) {
  try {
    return { value: action() ?? null };
  } catch {
    return null;
  }
}

export const textOfTab = () => attempt(() => sessionStorage.getItem(KEY))?.value ?? null;

/** The last text that the learner has typed in, in any tab. */
export const lastTyped = () => attempt(() => localStorage.getItem(KEY))?.value ?? null;

/**
 * A sample or a link does not replace what was typed, until it is edited. Returns whether it is kept.
 * @type {(text: string, isTyped: boolean) => boolean}
 */
export function keep(text, isTyped) {
  if (isTyped) attempt(() => localStorage.setItem(KEY, text));
  return attempt(() => sessionStorage.setItem(KEY, text)) !== null;
}
