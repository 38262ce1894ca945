// Runs Python, away from the page's own thread. It imports nothing of ours, as a worker has no import map.

/** @import { PyodideAPI } from "pyodide" */
/** @import { Files, Reply, Request, Update } from "#page/types.d.ts" */

const LIBRARY = "/zxbasic";
const ROMS = "/roms"; // ROMS_IN_PAGE, in zxbasic/machine/memory.py

/** @type {PyodideAPI} */
let pyodide;
/** The functions of ../bridge.py. @type {any} */
let bridge;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
/** Requests are dealt with in turn, though some must wait for a download. */
let queue = Promise.resolve();

self.addEventListener("message", (event) => {
  queue = queue.then(() => handle(event.data)).catch(fail);
});

/** @param {Request} request */
async function handle(request) {
  if (request.kind === "boot") {
    await boot(request.host, request.files, request.distribution);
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
 * @param {Files} files
 * @param {string} distribution
 */
async function boot(host, files, distribution) {
  // Pyodide asks for its files by URL. They are here already, whether they came in the page or were fetched.
  const fetchFromNetwork = fetch;
  self.fetch = async (url) => {
    const file = files[String(url).replace(distribution, "")];
    const headers = { "Content-Type": "application/wasm" };
    return new Response(file, { headers, status: file ? 200 : 404 });
  };
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await importScript(textOf(files["pyodide.mjs"]), "pyodide.mjs");
  const { default: createPyodideModule } = await importScript(textOf(files["pyodide.asm.mjs"]), "asm.mjs");
  // Pyodide would wait for ever on WebAssembly that does not compile.
  if (!WebAssembly.validate(files["pyodide.asm.wasm"])) {
    throw new Error("This browser is too old for Python's WebAssembly, or the download was damaged.");
  }
  reply({ kind: "progress", fraction: 0.6 });
  pyodide = await loadPyodide({
    indexURL: distribution,
    createPyodideModule,
    env: { PYTHONPATH: LIBRARY },
    async fsInit(disk) {
      unpack(files.python, disk, LIBRARY);
      unpack(files.bytecode, disk, LIBRARY);
      unpack(files.roms, disk, ROMS);
    },
  });
  if (files.roms) {
    pyodide.registerJsModule("z80_script", { ...(await importZ80(files)) });
  }
  self.fetch = fetchFromNetwork;
  reply({ kind: "progress", fraction: 0.9 });
  bridge = pyodide.pyimport("zxbasic.frontends.web.bridge").Bridge(host);
}

/**
 * Import a script from a data: URL, since WebKit does not let this worker import from a blob: URL.
 * @param {string} script
 * @param {string} name Without one, each row of a stack trace would hold the whole script.
 */
function importScript(script, name) {
  return import(`data:text/javascript;charset=utf-8,${encodeURIComponent(`${script}\n//# sourceURL=${name}`)}`);
}

/**
 * z80.js and the scripts that it needs, which come before it. They are joined, as they cannot import each other.
 * @param {Files} files
 */
function importZ80(files) {
  const scripts = Object.keys(files).filter((name) => name.startsWith("z80"));
  const joined = scripts.map((name) => textOf(files[name])).join("\n");
  return importScript(joined.replace(/^import .*$/gm, ""), "z80.js");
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
