// @ts-check
// Makes the recordings that the tests of replays open.

import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { FIXTURES, ROOT, cargoRun, scratch } from "./support.js";

/** @param {string} example */
export function record(example) {
  const recording = join(scratch, `${example}.jsonl`);
  cargoRun(["--features", "inspect", "--example", example], { CORO_RECORD: recording });
  return recording;
}

/**
 * Runs a fixture as a user's own crate, so that the page is tested on what the recorder writes today.
 * @param {string} name
 */
export function recordFixture(name) {
  const [crate, recording] = [join(scratch, name), join(scratch, `${name}.jsonl`)];
  cpSync(join(ROOT, FIXTURES, `${name}.rs`), join(crate, "src/main.rs"));
  cpSync(join(ROOT, "Cargo.lock"), join(crate, "Cargo.lock"));
  const manifest = [
    `package = { name = "${name}", edition = "2024" }`,
    `dependencies.coro-core = { path = ${JSON.stringify(join(ROOT, "coro-core"))}, features = ["inspect"] }`,
    // With the workspace's profile and folder, most of what it has built is used again.
    `profile.dev.debug = "line-tables-only"`,
    "[workspace]",
  ];
  writeFileSync(join(crate, "Cargo.toml"), manifest.join("\n"));
  const target = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
  const env = { ...process.env, CARGO_TARGET_DIR: target, CORO_RECORD: recording };
  execFileSync("cargo", ["run", "--quiet"], { cwd: crate, env, stdio: "pipe" });
  return recording;
}

/** @type {(name: string, events: object[]) => string} */
export function save(name, events) {
  const recording = join(scratch, `${name}.jsonl`);
  const lines = [{ format: "coro-recording", version: 1 }, ...events].map((line) => JSON.stringify(line));
  writeFileSync(recording, lines.join("\n"));
  return recording;
}
