// What the browser keeps between visits. It may be full or forbidden, and the page must work all the same.

import { fromBase64, toBase64 } from "#page/bytes.js";

/** @import { Files } from "#page/types.d.ts" */

/** What the browser would not take, for every store. It lasts until the page is closed. @type {Map<string, string>} */
const unkept = new Map();

export class Store {
  #prefix;

  /** @param {string[]} path Tells this store from the others of the same site. */
  constructor(...path) {
    this.#prefix = JSON.stringify(["zxbasic", ...path]);
  }

  /** @returns {string[]} */
  keys() {
    const all = [...new Set([...orElse(() => Object.keys(localStorage), []), ...unkept.keys()])];
    return all.filter((key) => key.startsWith(this.#prefix)).map((key) => key.slice(this.#prefix.length));
  }

  /** @param {string} key */
  get(key) {
    return unkept.get(this.#prefix + key) ?? orElse(() => localStorage.getItem(this.#prefix + key), null);
  }

  /**
   * Returns whether it will last.
   * @param {string} key
   * @param {string} value
   */
  set(key, value) {
    try {
      localStorage.setItem(this.#prefix + key, value);
      unkept.delete(this.#prefix + key);
      return true;
    } catch {
      unkept.set(this.#prefix + key, value);
      return false;
    }
  }

  /** @param {string} key */
  delete(key) {
    unkept.delete(this.#prefix + key);
    orElse(() => localStorage.removeItem(this.#prefix + key), undefined);
  }

  /**
   * Every entry, as a file.
   * @returns {Files}
   */
  files() {
    const decoded = (/** @type {string} */ name) => orElse(() => fromBase64(this.get(name) ?? ""), null);
    const files = this.keys().map((name) => [name, decoded(name)]);
    return Object.fromEntries(files.filter(([, data]) => data));
  }

  /**
   * Returns whether they will all last.
   * @param {Files} files
   */
  setFiles(files) {
    return Object.entries(files)
      .map(([name, data]) => this.set(name, toBase64(data)))
      .every(Boolean);
  }
}

/**
 * @template T
 * @param {() => T} attempt
 * @param {T} fallback
 */
export function orElse(attempt, fallback) {
  try {
    return attempt();
  } catch {
    return fallback;
  }
}

/** Where this page is. Pages on disk share one storage, as the pages of a site do. */
export const PLACE = location.pathname.replace(/index\.html?$/, "");
