// The program that is open: its name, its text, its files, and the menu that chooses another.
//
// A sample or a link's program is only on show until it is changed. Then it is kept as a new program.

import { byId, make, messageOf } from "#page/dom.js";
import { Editor } from "#page/editor.js";
import { forgetLink } from "#page/link.js";
import { Shelf } from "#page/shelf.js";

/** @import { Mark, Project, Samples } from "#page/types.d.ts" */

const NOT_KEPT = "The browser would not keep this program: its storage is full or switched off. Download it.";

/** @type {Project} */
const EMPTY = { name: "untitled", text: "", files: {}, origin: "" };

export class Workspace {
  /** The user has chosen another program from the menu. */
  onChoice = () => {};

  #shelf = new Shelf();
  #menu = byId("programs", HTMLSelectElement);
  #name = byId("name", HTMLInputElement);
  #samples;
  #notify;
  /** The open program's place on the shelf, or "" if it has none yet. */
  #id = "";
  #project = EMPTY;
  /** @type {Mark[]} */
  #marks = [];
  #marksShown = 0;

  /**
   * @param {Samples} samples
   * @param {(method: string, ...parameters: unknown[]) => Promise<any>} ask
   * @param {(text: string) => void} notify
   */
  constructor(samples, ask, notify) {
    this.#samples = samples;
    this.#notify = notify;
    this.editor = new Editor(byId("editor"), (method, ...rest) => ask(method, this.project, ...rest));
    this.editor.onEdit = () => this.#change({ text: this.editor.text });
    this.editor.onChecked = (marks) => this.#showMarks(marks);
    this.editor.onRefusal = (error) => notify(messageOf(error));
    this.#menu.addEventListener("change", () => this.#choose(this.#menu.value));
    this.#name.addEventListener("change", () =>
      this.#change({ name: this.#name.value.trim() || EMPTY.name }),
    );
    byId("delete").addEventListener("click", () => this.#delete());
    byId("problems").addEventListener("click", () => this.showNextMark());
    addEventListener("storage", () => this.#followOtherTab());
  }

  get project() {
    return this.#project;
  }

  /** Names what the program SAVEs, so that a link's program cannot write over the files of the user's own. */
  get key() {
    return this.#id || `${location.hash ? "link" : "sample"} ${this.#project.name}`;
  }

  /** The program that was open last, or else the first example. */
  openLatest() {
    const latest = this.#shelf.get(this.#shelf.latest);
    const [id, project] = latest
      ? [this.#shelf.latest, latest]
      : (this.#shelf.all()[0] ?? ["", this.#welcome()]);
    this.show(project, id);
  }

  /**
   * @param {Project} project
   * @param {string} id
   */
  show(project, id = "") {
    [this.#project, this.#id] = [project, id];
    this.editor.show(project.text);
    this.#showMarks([]);
    this.#refresh();
  }

  /**
   * Open a new program, and keep it at once.
   * @param {Project} project
   */
  add(project) {
    this.show(project);
    this.#change({});
  }

  /** @param {Record<string, string>} files */
  attach(files) {
    this.#change({ files: { ...this.#project.files, ...files } });
    this.editor.checkSoon();
  }

  showNextMark() {
    const errors = this.#marks.filter((mark) => mark.severity === "error");
    const marks = errors.length ? errors : this.#marks;
    const mark = marks[this.#marksShown++ % marks.length];
    if (mark) {
      this.editor.select(mark.from, mark.to);
      this.editor.focus();
      byId("problem").textContent = mark.message;
    }
  }

  /** @param {Partial<Project>} changes */
  #change(changes) {
    const isNew = !this.#id;
    this.#project = { ...this.#project, ...changes };
    if (isNew) {
      this.#id = this.#shelf.newId();
      this.#project.name = this.#shelf.freeName(this.#project.name);
    }
    if (this.#shelf.keep(this.#id, this.#project)) {
      forgetLink();
    } else {
      this.#notify(NOT_KEPT);
    }
    if (isNew || !("text" in changes)) {
      this.#refresh();
    }
  }

  /** @param {string} choice "new", or a group and a key within it. */
  #choose(choice) {
    const [group, key] = choice.split(":");
    const kept = group === "mine" ? this.#shelf.get(key) : undefined;
    forgetLink();
    if (kept) {
      this.#shelf.latest = key;
      this.show(kept, key);
    } else {
      this.show(this.#samples[group]?.[Number(key)][1] ?? EMPTY);
    }
    this.onChoice();
  }

  #delete() {
    if (confirm(`Delete ${this.#project.name} from this browser?`)) {
      this.#shelf.delete(this.#id);
      this.openLatest();
    }
  }

  /** Two tabs on one program would otherwise undo each other's work. */
  #followOtherTab() {
    const kept = this.#id ? this.#shelf.get(this.#id) : undefined;
    if (kept && JSON.stringify(kept) !== JSON.stringify(this.#project)) {
      this.show(kept, this.#id);
    } else {
      this.#fillMenu();
    }
  }

  #welcome() {
    return (
      Object.values(this.#samples)
        .flat()
        .find(([, { name }]) => name === "rainbow")?.[1] ?? EMPTY
    );
  }

  #refresh() {
    this.#name.value = this.#project.name;
    byId("delete").hidden = !this.#id;
    byId("files").replaceChildren(...Object.keys(this.#project.files).map((name) => make("li", {}, name)));
    this.#fillMenu();
  }

  /** The menu always shows its heading, so that any entry can be chosen again. */
  #fillMenu() {
    const mine = this.#shelf.all().map(([id, { name }]) => new Option(name, `mine:${id}`));
    const samples = Object.entries(this.#samples).map(([label, entries]) =>
      make("optgroup", { label }, ...entries.map(([title], index) => new Option(title, `${label}:${index}`))),
    );
    this.#menu.replaceChildren(
      make("option", { selected: true, hidden: true, value: "" }, "Programs"),
      new Option("New program", "new"),
      ...(mine.length ? [make("optgroup", { label: "Yours" }, ...mine)] : []),
      ...samples,
    );
  }

  /** @param {Mark[]} marks */
  #showMarks(marks) {
    [this.#marks, this.#marksShown] = [marks, 0];
    const errors = marks.filter((mark) => mark.severity === "error");
    const counts = [counted(errors.length, "error"), counted(marks.length - errors.length, "warning")];
    const button = byId("problems");
    button.hidden = !marks.length;
    button.className = errors.length ? "error" : "warning";
    byId("problem-count").textContent = counts.filter(Boolean).join(", ");
    byId("problem").textContent = (errors[0] ?? marks[0])?.message ?? "";
  }
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return count ? `${count} ${noun}${count > 1 ? "s" : ""}` : "";
}
