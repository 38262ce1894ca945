// For Node, not for a page: node compile.js PYODIDE FOLDER runs ../bytecode.py on the Python in FOLDER.

import { pathToFileURL } from "node:url";

const [distribution, folder] = process.argv.slice(2);
const LIBRARY = "/zxbasic";

/** @type {typeof import("pyodide")} */
const { loadPyodide } = await import(pathToFileURL(`${distribution}/pyodide.mjs`).href);
const pyodide = await loadPyodide();
pyodide.mountNodeFS(LIBRARY, folder);
pyodide.pyimport("sys").path.append(LIBRARY);
pyodide.pyimport("zxbasic.frontends.web.bundle").compile_imported(LIBRARY);
