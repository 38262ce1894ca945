// For Node, not for a page: node prepare.js PYODIDE FOLDER runs ../preparing.py on the Python in FOLDER/python,
// and leaves what that makes in FOLDER/made, with a snapshot of Python's memory.

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [distribution, folder] = process.argv.slice(2);
const [LIBRARY, MADE] = ["/zxbasic", "/made"];
const DATA_WORDS = 1 << 20; // as in worker.js

const { loadPyodide } = await import(pathToFileURL(`${distribution}/pyodide.mjs`).href);
const { default: createModule } = await import(pathToFileURL(`${distribution}/pyodide.asm.mjs`).href);

/** The start of Python's memory before it has run at all, which is the data in its WebAssembly. */
let firstMemory = new Uint32Array();

/**
 * Call a function of preparing.py in a new Python, which is told nothing of this computer.
 * @param {string} name
 */
async function callInNewPython(name) {
  const pyodide = await loadPyodide({
    _makeSnapshot: true,
    _sysExecutable: "python",
    env: { PYTHONPATH: LIBRARY, LANG: "C.UTF-8" },
    createPyodideModule(/** @type {any} */ settings) {
      settings.preRun.push((/** @type {any} */ { FS, HEAPU32 }) => {
        firstMemory = HEAPU32.slice(0, DATA_WORDS);
        for (const [path, root] of Object.entries({ [LIBRARY]: `${folder}/python`, [MADE]: `${folder}/made` })) {
          FS.mkdir(path);
          FS.mount(FS.filesystems.NODEFS, { root }, path);
        }
      });
      return createModule(settings);
    },
  });
  pyodide.runPython(`from zxbasic.frontends.web import preparing; preparing.${name}("${LIBRARY}", "${MADE}")`);
  return pyodide;
}

await callInNewPython("write_bytecode");
// The second starts from the bytecode, so its memory holds nothing left over from compiling.
const snapshot = (await callInNewPython("get_ready_for_snapshot")).makeMemorySnapshot();

// A page holds the WebAssembly too, so the snapshot keeps only how it differs from that. worker.js undoes this.
const words = new Uint32Array(snapshot.buffer);
const start = words[1] / 4;
firstMemory.forEach((word, index) => (words[start + index] ^= word));
writeFileSync(`${folder}/made/snapshot`, snapshot);
