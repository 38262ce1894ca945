// Runs Python, away from the page's own thread. It imports nothing of ours, as a worker has no import map.

/** @import { PyodideAPI } from "pyodide" */
/** @import { Reply, Request, Update } from "#page/types.d.ts" */

const LIBRARY = "/zxbasic";
const ROMS = "/roms"; // ROMS_IN_PAGE, in zxbasic/machine/memory.py
const DATA_WORDS = 1 << 20; // as in prepare.js

/** @type {PyodideAPI} */
let pyodide;
/** The functions of ../bridge.py. @type {any} */
let bridge;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
/** Requests are dealt with in turn, though some must wait for a download. */
let queue = Promise.resolve();

/** The files that Python starts with, which the page sends one by one. @type {Record<string, any>} */
let arrivals = {};

self.addEventListener("message", (/** @type {MessageEvent<Request>} */ { data: request }) => {
  if (request.kind === "file") {
    arrivals[request.name].resolve(request.data);
    return;
  }
  if (request.kind === "boot") {
    arrivals = Object.fromEntries(request.names.map((name) => [name, Promise.withResolvers()]));
  }
  queue = queue.then(() => handle(request)).catch(fail);
});

/** @param {Exclude<Request, { kind: "file" }>} request */
async function handle(request) {
  if (request.kind === "boot") {
    await boot(request.host, request.distribution);
    reply({ kind: "ready" });
  } else if (request.kind === "host") {
    reply({ id: request.id, ...(await askHost(request.method, request.parameters)) });
    if (request.method === "start") {
      tickAfter(0);
    }
  } else {
    call(bridge.tell_player, request.method, request.parameters);
    if (request.method === "press_break" || request.method === "configure") {
      tickAfter(0);
    }
  }
}

/**
 * @param {string} host
 * @param {string} distribution
 */
async function boot(host, distribution) {
  const [{ loadPyodide }, { default: createModule }, program] = await Promise.all([
    importFiles(["pyodide.mjs"]),
    importFiles(["pyodide.asm.mjs"]),
    arrivals["pyodide.asm.wasm"].promise.then(compile),
  ]);
  reply({ kind: "progress", fraction: 0.6 });

  // Pyodide asks for its files by URL. They are on their way already, and its WebAssembly is compiled.
  const [fetchFromNetwork, instantiateStreaming] = [fetch, WebAssembly.instantiateStreaming];
  self.fetch = async (url) => {
    const name = String(url).replace(distribution, "");
    return new Response(name.endsWith(".wasm") ? null : await arrivals[name].promise);
  };
  WebAssembly.instantiateStreaming = async (_, imports) => ({
    module: program,
    instance: await WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (program), imports),
  });
  /** Emscripten's `Module`. @type {any} */
  let module;
  pyodide = await loadPyodide({
    indexURL: distribution,
    env: { PYTHONPATH: LIBRARY },
    _loadSnapshot: arrivals.snapshot && new Uint8Array(), // see `useSnapshot`
    createPyodideModule: (/** @type {object} */ settings) => createModule((module = settings)),
    async fsInit(/** @type {PyodideAPI["FS"]} */ disk) {
      unpack(await arrivals.python.promise, disk, LIBRARY);
      unpack(await arrivals.bytecode?.promise, disk, LIBRARY);
      unpack(await arrivals.roms?.promise, disk, ROMS);
      if (arrivals.snapshot) {
        useSnapshot(await arrivals.snapshot.promise, module);
      }
    },
  });
  [self.fetch, WebAssembly.instantiateStreaming] = [fetchFromNetwork, instantiateStreaming];
  if (arrivals.roms) {
    const scripts = Object.keys(arrivals).filter((name) => name.startsWith("z80"));
    pyodide.registerJsModule("z80_script", { ...(await importFiles(scripts)) });
  }
  arrivals = {};
  reply({ kind: "progress", fraction: 0.9 });
  bridge = pyodide.pyimport("zxbasic.frontends.web.bridge").Bridge(host);
}

/** @param {Uint8Array<ArrayBuffer>} wasm */
function compile(wasm) {
  return WebAssembly.compile(wasm).catch(() => {
    throw new Error("This browser is too old for Python's WebAssembly, or the download was damaged.");
  });
}

/**
 * Have Pyodide start from a snapshot of Python's memory that prepare.js made. It is given an empty one at first,
 * so that it gets ready while the real one is being unpacked.
 * @param {Uint8Array} snapshot
 * @param {any} module Its memory must be as its WebAssembly has it, since the snapshot is a difference from that.
 */
function useSnapshot(snapshot, module) {
  const [words, firstMemory] = [new Uint32Array(snapshot.buffer), module.HEAPU32];
  const start = words[1] / 4;
  for (let index = 0; index < DATA_WORDS; index++) {
    words[start + index] ^= firstMemory[index];
  }
  if (words.length - start > firstMemory.length) {
    module.growMemory(4 * (words.length - start)); // which Pyodide forgets to do
  }
  const { restoreSnapshot } = module.API;
  module.API.restoreSnapshot = () => {
    module.API.restoreSnapshot = restoreSnapshot;
    return restoreSnapshot(snapshot);
  };
}

/**
 * Import some scripts, joined as one module, since they cannot import each other here. It is given a blob: URL,
 * as a long data: URL costs Firefox half a second; but WebKit lets this worker use only the second kind.
 * @param {string[]} names
 */
async function importFiles(names) {
  const scripts = (await Promise.all(names.map((name) => arrivals[name].promise))).map(textOf);
  const joined = scripts.length > 1 ? scripts.join("\n").replace(/^import .*$/gm, "") : scripts[0];
  const script = `${joined}\n//# sourceURL=${names.at(-1)}`; // or each row of a stack trace would hold the URL
  return import(URL.createObjectURL(new Blob([script], { type: "text/javascript" }))).catch(
    () => import(`data:text/javascript;charset=utf-8,${encodeURIComponent(script)}`),
  );
}

/** @param {Uint8Array} bytes */
function textOf(bytes) {
  return new TextDecoder().decode(bytes);
}

/**
 * Write out what `archive` in ../bundle.py packed, if the page has it.
 * @param {Uint8Array | undefined} archive
 * @param {PyodideAPI["FS"]} disk
 * @param {string} folder
 */
function unpack(archive, disk, folder) {
  if (!archive) {
    return;
  }
  let start = archive.indexOf("\n".charCodeAt(0)) + 1;
  for (const [name, size] of JSON.parse(textOf(archive.subarray(0, start)))) {
    const path = `${folder}/${name}`;
    disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    disk.writeFile(path, archive.subarray(start, (start += size)));
  }
}

/**
 * Pictures and recordings need packages that only Pyodide's distribution has. Each is fetched when it is missed.
 * @param {string} method
 * @param {unknown[]} parameters
 */
async function askHost(method, parameters) {
  const tried = new Set();
  for (;;) {
    const { missing, ...answer } = call(bridge.ask_host, method, parameters);
    if (!missing || tried.has(missing)) {
      return answer;
    }
    tried.add(missing);
    await pyodide.loadPackage(missing, { checkIntegrity: true, errorCallback() {} }).catch(() => {});
  }
}

/**
 * Call a Python function, and give its result as plain data.
 * @param {(...parameters: unknown[]) => any} method
 * @param {unknown[]} parameters
 */
function call(method, ...parameters) {
  const result = method(...parameters);
  const plain = result?.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false });
  result?.destroy();
  return plain;
}

/** @param {number} seconds */
function tickAfter(seconds) {
  clearTimeout(timer);
  timer = setTimeout(tick, seconds * 1000);
}

function tick() {
  try {
    /** @type {Update | undefined} */
    const update = call(bridge.tick);
    if (!update) {
      return;
    }
    tickAfter(update.delay);
    reply({ kind: "update", update });
  } catch (error) {
    fail(error);
  }
}

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  clearTimeout(timer);
  const rows = String(error instanceof Error ? error.message : error)
    .trim()
    .split("\n");
  reply({ kind: "failure", message: rows[rows.length - 1] });
}

/** @param {Reply} message */
function reply(message) {
  self.postMessage(message);
}
