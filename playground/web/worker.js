// @ts-check
// Runs the compiler away from the page, which therefore outlives its crashes.

/** @type {Promise<{memory: WebAssembly.Memory, buffer: (length: number) => number, explain: () => number}>} */
let compiler;

/** @param {MessageEvent<WebAssembly.Module | string>} message */
onmessage = async ({ data }) => {
  if (typeof data !== "string") {
    compiler = WebAssembly.instantiate(data).then(({ exports }) => /** @type {any} */ (exports));
    return;
  }
  try {
    const { memory, buffer, explain } = await compiler;
    /** @param {number} length */
    const bytes = (length) => {
      // The call may grow the memory, so it comes first.
      const address = buffer(length);
      return new Uint8Array(memory.buffer, address >>> 0, length);
    };
    const source = new TextEncoder().encode(data);
    bytes(source.length).set(source);
    postMessage(JSON.parse(new TextDecoder().decode(bytes(explain()))));
  } catch {
    postMessage({ failure: "The compiler crashed on this code." });
  }
};
