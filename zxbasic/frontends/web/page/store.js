// What the browser keeps between visits. It may be full or forbidden, and the page must work all the same.

import { fromBase64, toBase64 } from "#page/bytes.js";

/** @import { Files } from "#page/types.d.ts" */

export class Store {
  #prefix;
  /** What the browser would not take. It lasts until the page is closed. @type {Map<string, string>} */
  #unkept = new Map();

  /** @param {string[]} path Tells this store from the others of the same site. */
  constructor(...path) {
    this.#prefix = JSON.stringify(["zxbasic", ...path]);
  }

  /** @returns {string[]} */
  keys() {
    const kept = orElse(() => Object.keys(localStorage), []).filter((key) => key.startsWith(this.#prefix));
    return [...new Set([...kept.map((key) => key.slice(this.#prefix.length)), ...this.#unkept.keys()])];
  }

  /** @param {string} key */
  get(key) {
    return this.#unkept.get(key) ?? orElse(() => localStorage.getItem(this.#prefix + key), null);
  }

  /**
   * Returns whether it will last.
   * @param {string} key
   * @param {string} value
   */
  set(key, value) {
    try {
      localStorage.setItem(this.#prefix + key, value);
      this.#unkept.delete(key);
      return true;
    } catch {
      this.#unkept.set(key, value);
      return false;
    }
  }

  /** @param {string} key */
  delete(key) {
    this.#unkept.delete(key);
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
