// @ts-check
// The playground's samples are the functions that the lessons list, so they cannot drift.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{title: string, source: string}} Sample */

const LISTED_FILE = /<!-- (?:listing|expansion|outline|states): (examples\/lessons\/\w+\.rs)/g;
/** rustfmt puts both the start and the closing brace of a free function at the margin. */
const ASYNC_FUNCTION = /^(?:#\[(?:async_fn|generator)\b|(?:pub )?async fn )[^]*?^}\n/gm;

/** @type {(root: string) => Sample[]} */
export function readSamples(root) {
  /** @param {string} path */
  const read = (path) => readFileSync(join(root, path), "utf8").replaceAll("\r\n", "\n");
  const pages = readdirSync(join(root, "docs/lessons")).filter((name) => /^\d/.test(name));
  return pages
    .sort((a, b) => parseInt(a) - parseInt(b))
    .map((name) => {
      const page = read(`docs/lessons/${name}`);
      const files = new Set(Array.from(page.matchAll(LISTED_FILE), (found) => found[1]));
      const functions = [...files].flatMap((file) => read(file).match(ASYNC_FUNCTION) ?? []);
      return { title: `Lesson ${page.split("\n")[0].slice(2).replaceAll("`", "")}`, source: functions.join("\n") };
    })
    .filter(({ source }) => source);
}
