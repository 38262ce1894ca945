// The user's programs, kept by the browser. Each has its own entry, so opening one never overwrites another.

import { orElse, PLACE, Store } from "#page/store.js";

/** @import { Project } from "#page/types.d.ts" */

export class Shelf {
  #projects = new Store(PLACE, "programs");
  #notes = new Store(PLACE, "notes");

  /** The id of the program that was open last. */
  get latest() {
    return this.#notes.get("latest") ?? "";
  }

  set latest(id) {
    this.#notes.set("latest", id);
  }

  /** Ids sort in the order in which they were made. */
  newId() {
    return `${Date.now()}-${Math.random().toString(36).slice(2, 8)}`;
  }

  /**
   * Each program with its id, the newest first.
   * @returns {[string, Project][]}
   */
  all() {
    return this.#projects
      .keys()
      .sort()
      .reverse()
      .flatMap((id) => {
        const project = this.get(id);
        return project ? [/** @type {[string, Project]} */ ([id, project])] : [];
      });
  }

  /** @param {string} id */
  get(id) {
    return orElse(() => parseProject(this.#projects.get(id) ?? ""), undefined);
  }

  /**
   * Returns whether it will last.
   * @param {string} id
   * @param {Project} project
   */
  keep(id, project) {
    this.latest = id;
    return this.#projects.set(id, JSON.stringify(project));
  }

  /** @param {string} id */
  delete(id) {
    this.#projects.delete(id);
  }

  /**
   * This name, with a number if another program has it already.
   * @param {string} name
   * @param {string} id Of the program that is to have it.
   */
  freeName(name, id) {
    const taken = new Set(this.all().flatMap(([other, project]) => (other === id ? [] : project.name.toLowerCase())));
    let free = name;
    for (let number = 2; taken.has(free.toLowerCase()); number++) {
      free = `${name} ${number}`;
    }
    return free;
  }
}

/**
 * Throws if it is not a project, as a link's may not be.
 * @param {string} json
 * @returns {Project}
 */
export function parseProject(json) {
  const { name, text, files, origin, program } = JSON.parse(json);
  if (![name, text, origin, ...Object.values(files)].every((value) => typeof value === "string")) {
    throw new TypeError("not a project");
  }
  const isFile = (/** @type {[string, string]} */ [file, data]) =>
    !/(^|\/)\.{0,2}$|\0/.test(file) && data.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(data);
  if (!Object.entries(files).every(isFile)) {
    throw new TypeError("not a project's files");
  }
  const project = { name, text: withPlainRows(text), files: { ...files }, origin };
  return Number.isInteger(program) ? { ...project, program } : project;
}

/**
 * The text with its rows ending as the editor's do.
 * @param {string} text
 */
export function withPlainRows(text) {
  return text.replace(/\r\r?\n|\r/g, "\n").replace(/^\ufeff/, "");
}
