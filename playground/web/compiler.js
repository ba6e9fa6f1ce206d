// @ts-check
// Hands the compiler one text at a time, and starts it afresh after a crash or a hang.

/**
 * @typedef {{line: number, column: number}} Position
 * @typedef {{start: Position, end: Position, message: string}} Diagnostic
 * @typedef {{articles?: string | null, diagnostics?: Diagnostic[], failure?: string}} Answer
 */

const PATIENCE_SECONDS = 5;
const LONGEST_SOURCE = 200_000;

/** @param {string} base64 Of a module under gzip. */
async function compileModule(base64) {
  const packed = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
  const unpacked = new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
  return WebAssembly.compile(await unpacked.arrayBuffer());
}

/** @type {(base64: string, script: string) => Promise<(source: string) => Promise<Answer>>} */
export async function startCompiler(base64, script) {
  const module = await compileModule(base64);
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const start = () => {
    const worker = new Worker(address);
    worker.postMessage(module);
    return worker;
  };
  let worker = start();

  return async (source) => {
    if (source.length > LONGEST_SOURCE) {
      return { failure: `This is over the limit of ${LONGEST_SOURCE.toLocaleString("en")} characters.` };
    }
    /** @type {Answer} */
    const answer = await new Promise((resolve) => {
      const failure = `The compiler was stopped after ${PATIENCE_SECONDS} seconds.`;
      const timer = setTimeout(resolve, PATIENCE_SECONDS * 1000, { failure });
      worker.onmessage = ({ data }) => {
        clearTimeout(timer);
        resolve(data);
      };
      worker.postMessage(source);
    });
    if (answer.failure) {
      worker.terminate();
      worker = start();
    }
    return answer;
  };
}
