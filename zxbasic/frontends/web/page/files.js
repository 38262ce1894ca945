// The files that are packed into the page, and Pyodide's, which may have to be fetched.

import { fromBase64, readAll, through } from "#page/bytes.js";
import { settings } from "#page/dom.js";

/** @import { Files } from "#page/types.d.ts" */

/** About how many bytes Pyodide's distribution sends, uncompressed. It is only for the progress bar. */
const PYODIDE_SIZE = 13_500_000;

/**
 * A file as `packed` in ../pages.py wrote it, if the page has it.
 * @param {string} name
 */
export function packed(name) {
  return document.getElementById(`file:${name}`)?.textContent;
}

/**
 * @param {string} name
 * @param {(size: number) => void} [onProgress]
 */
export async function read(name, onProgress) {
  const text = packed(name);
  if (text === undefined) {
    return download(name, onProgress);
  }
  try {
    return await readAll(through(fromBase64(text), new DecompressionStream("gzip")), onProgress);
  } catch {
    throw new Error("This page is damaged or cut short. Ask for another copy.");
  }
}

/**
 * @param {string} name
 * @param {(size: number) => void} [onProgress]
 */
async function download(name, onProgress) {
  try {
    const response = await fetch(settings.pyodide + name);
    if (response.ok && response.body) {
      return await readAll(response.body, onProgress);
    }
  } catch {
    // A browser does not tell a page why, so the message below serves for every cause.
  }
  const { host } = new URL(settings.pyodide);
  throw new Error(
    `Python could not be fetched from ${host}. Check your connection, and try again. ` +
      "A page made with --offline needs none.",
  );
}

/**
 * All that the worker needs to start Python.
 * @param {(fraction: number) => void} onProgress
 * @returns {Promise<Files>}
 */
export async function pythonFiles(onProgress) {
  let total = 0;
  const count = (/** @type {number} */ size) => onProgress(Math.min((total += size) / PYODIDE_SIZE, 1));
  const names = [...settings.pyodideFiles, "python", ...(packed("bytecode") ? ["bytecode"] : [])];
  const files = names.map(async (name) => [name, await read(name, count)]);
  return Object.fromEntries(await Promise.all(files));
}
