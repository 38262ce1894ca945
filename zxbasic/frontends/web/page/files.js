// The files that are packed into the page, and those from npm, which may have to be fetched.

import { fromBase64, readAll } from "#page/bytes.js";
import { settings } from "#page/dom.js";

/** About how many bytes Pyodide's files have, uncompressed. It is only for the progress bar. */
const PYODIDE_SIZE = 13_500_000;
const PIECE_SIZE = 1 << 19;

/**
 * A file as `packed` in ../pages.py wrote it, if the page has it.
 * @param {string} name
 */
function packed(name) {
  return document.getElementById(`file:${name}`)?.getAttribute("value") ?? undefined;
}

/**
 * Scripts run while the files are still arriving. This resolves once a file is here, or the page has ended.
 * @param {string} name
 */
async function arrivalOf(name) {
  while (!document.getElementById(`file:${name}`) && document.readyState === "loading") {
    const { promise, resolve } = Promise.withResolvers();
    const watcher = new MutationObserver(resolve);
    watcher.observe(document.body, { childList: true });
    document.addEventListener("readystatechange", resolve);
    await promise;
    watcher.disconnect();
  }
}

/**
 * It lets the browser do other work now and then, since the worker cannot start or import a script without that.
 * @param {Uint8Array<ArrayBuffer>} data
 */
async function gunzip(data) {
  const whole = new Uint8Array(new DataView(data.buffer).getUint32(data.length - 4, true));
  const { readable, writable } = new DecompressionStream("gzip");
  let end = 0;
  const write = (/** @type {Uint8Array} */ piece) => {
    whole.set(piece, end);
    end += piece.length;
  };
  const feed = async (writer = writable.getWriter()) => {
    for (let start = 0; start < data.length; start += PIECE_SIZE) {
      await writer.write(data.subarray(start, start + PIECE_SIZE));
      await nextTask();
    }
    await writer.close();
  };
  await Promise.all([feed(), readable.pipeTo(new WritableStream({ write }))]);
  return whole;
}

/** Unlike a timer, this is not delayed in a hidden tab. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve));
}

/**
 * A file that the page holds.
 * @param {string} name
 */
export async function read(name) {
  await arrivalOf(name);
  try {
    return await gunzip(fromBase64(packed(name) ?? ""));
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
 * In the playground, the packed files that a game page of one kind is to hold.
 * @param {boolean} isOffline
 */
export function suppliesFor(isOffline) {
  const kind = isOffline ? "offline/" : "small/";
  const shared = isOffline ? [...Object.keys(settings.downloads), "snapshot"].filter(packed) : [];
  const own = [...document.querySelectorAll(`[id^="file:${kind}"]`)].map(({ id }) => id.replace("file:", ""));
  return Object.fromEntries([...shared, ...own].map((name) => [name.replace(kind, ""), packed(name)]));
}

/**
 * Give each of the worker's files to `take` as soon as it is ready, so that the worker can begin on it.
 * @param {(name: string, data: Uint8Array<ArrayBuffer>) => void} take
 * @param {(fraction: number) => void} onProgress
 */
export async function readWorkerFiles(take, onProgress) {
  let fetched = 0;
  const count = (/** @type {number} */ size) => onProgress(Math.min((fetched += size) / PYODIDE_SIZE, 1));
  const missing = settings.workerFiles.filter((name) => !settings.held.includes(name));
  const unpackInTurn = async () => {
    for (const name of settings.held) {
      take(name, await read(name));
    }
  };
  await Promise.all([...missing.map(async (name) => take(name, await download(name, count))), unpackInTurn()]);
}
