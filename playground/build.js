// @ts-check
// Makes the playground, as one file: `npm --prefix playground run build`.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { readSamples } from "./samples.js";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const PAGE = join(HERE, "../coro-macros/explain/src/page");
const TARGET = "wasm32-unknown-unknown";

/** @type {(...path: string[]) => string} */
const read = (...path) => readFileSync(join(...path), "utf8");

/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: HERE, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

if (!existsSync(run("rustc", "--print", "target-libdir", "--target", TARGET))) run("rustup", "target", "add", TARGET);
run("cargo", "build", "--locked", "-p", "coro-playground", "--profile", "playground", "--target", TARGET);
const folder = JSON.parse(run("cargo", "metadata", "--no-deps", "--format-version", "1")).target_directory;
const wasm = readFileSync(join(folder, TARGET, "playground", "coro_playground.wasm"));

const { outputFiles, metafile } = buildSync({
  absWorkingDir: HERE,
  entryPoints: ["web/main.js"],
  bundle: true,
  minify: true,
  metafile: true,
  write: false,
  define: {
    COMPILER: JSON.stringify(gzipSync(wasm, { level: 9 }).toString("base64")),
    WORKER: JSON.stringify(read(HERE, "web/worker.js")),
    SAMPLES: JSON.stringify(readSamples(join(HERE, ".."))),
  },
});

/** The notices of the packages in the bundle, which their licences ask it to carry. */
function licences() {
  const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const notices = [...new Set(folders)].flatMap((name) =>
    readdirSync(join(HERE, name)).filter((file) => /^licen[cs]e/i.test(file)).map((file) => read(HERE, name, file)),
  );
  return [...new Set(notices)].join("\n");
}

/** @type {Record<string, string>} */
const parts = {
  STYLE: read(PAGE, "page.css") + read(PAGE, "steps.css") + read(HERE, "web/playground.css"),
  PAGE_SCRIPT: ["page.js", "stepper.js", "steps.js"].map((name) => read(PAGE, name)).join(""),
  SCRIPT: `${outputFiles[0].text}/* The editor is CodeMirror.\n\n${licences()}*/`,
};
const output = join(folder, "playground.html");
writeFileSync(output, read(HERE, "web/index.html").replace(/\/\* ([A-Z_]+) \*\//g, (_, name) => parts[name]));
console.log(output);
