// The files that are packed into the page, and those from npm, which may have to be fetched.

import { fromBase64, readAll, through } from "#page/bytes.js";
import { settings } from "#page/dom.js";

/** @import { Files } from "#page/types.d.ts" */

/** About how many bytes Pyodide's files have, uncompressed. It is only for the progress bar. */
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
  const { url, hash } = settings.downloads[name];
  const { host } = new URL(url);
  const data = await fetchBytes(url, onProgress);
  if (!data) {
    throw new Error(
      `Python could not be fetched from ${host}. Check your connection, and try again. ` +
        "A page made with --offline needs none.",
    );
  }
  if (!(await hasHash(data, hash))) {
    throw new Error(
      `The ${name} that came from ${host} is not the one that this page was made for, so it was not run. ` +
        "Try again, or on another network.",
    );
  }
  return data;
}

/**
 * Gives nothing if it fails, since a browser does not tell a page why.
 * @param {string} url
 * @param {(size: number) => void} [onProgress]
 */
async function fetchBytes(url, onProgress) {
  try {
    const response = await fetch(url);
    return response.ok && response.body ? await readAll(response.body, onProgress) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * `fetch` checks a copy, because a page served by plain HTTP has no `crypto.subtle`. If it checked the download
 * itself, that would show no progress, and a wrong file could not be told from a lost connection.
 * @param {Uint8Array<ArrayBuffer>} data
 * @param {string} integrity
 */
async function hasHash(data, integrity) {
  const url = URL.createObjectURL(new Blob([data]));
  try {
    return Boolean(integrity) && (await fetch(url, { integrity })).ok;
  } catch {
    return false;
  } finally {
    URL.revokeObjectURL(url);
  }
}

/**
 * All that the worker needs to start Python.
 * @param {(fraction: number) => void} onProgress
 * @returns {Promise<Files>}
 */
export async function pythonFiles(onProgress) {
  let total = 0;
  const count = (/** @type {number} */ size) => onProgress(Math.min((total += size) / PYODIDE_SIZE, 1));
  const files = settings.workerFiles.map(async (name) => [name, await read(name, count)]);
  return Object.fromEntries(await Promise.all(files));
}
