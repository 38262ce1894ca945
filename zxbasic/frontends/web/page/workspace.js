// The program that is open: its name, its text, its files, and the menu that chooses another.
//
// A sample or a link's program is only on show until it is changed. Then it is kept as a new program.

import { byId, make, messageOf } from "#page/dom.js";
import { Editor } from "#page/editor.js";
import { forgetLink } from "#page/link.js";
import { Shelf } from "#page/shelf.js";

/** @import { Files, Mark, Project, Samples, Span, ScreenEdit } from "#page/types.d.ts" */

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
  #ask;
  #notify;
  /** The open program's place on the shelf, or "" if it has none yet. */
  #id = "";
  #project = EMPTY;
  /** The open program as this tab last read it from the shelf, or put it there. */
  #shelved = EMPTY;
  /** The open program as it was when the Spectrum was given it, if it has been. @type {Project | undefined} */
  #started;
  /** Counts the programs that have been opened, so that a late answer about one is not given to the next. */
  #opened = 0;
  /**
   * The lines that have been typed on the screen since the listing was last edited, with its text before and after.
   * Each new one is added with those, since they shift the numbers of a listing that has none written.
   * @type {{ lines: ScreenEdit[], before: string, after: string } | undefined}
   */
  #typed;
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
    this.#ask = ask;
    this.#notify = notify;
    this.editor = new Editor(byId("editor"), (method, ...rest) => ask(method, this.project, ...rest));
    this.editor.onEdit = () => this.#change({});
    this.editor.onChecked = (marks) => this.#showMarks(marks);
    this.editor.onRefusal = (error) => notify(messageOf(error));
    this.#menu.addEventListener("change", () => this.#choose(this.#menu.value));
    this.#name.addEventListener("change", () =>
      this.#change({ name: this.#name.value.trim() || EMPTY.name }),
    );
    byId("delete").addEventListener("click", () => this.#delete());
    byId("problems").addEventListener("click", () => this.showNextMark());
    addEventListener("storage", () => {
      this.#followOtherTab();
      this.#fillMenu();
    });
  }

  get project() {
    return this.#project;
  }

  /** Names what the program SAVEs, so that a link's program cannot write over the files of the user's own. */
  get #key() {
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
    [this.#project, this.#shelved, this.#id, this.#started] = [project, project, id, undefined];
    this.#typed = undefined;
    this.#opened++;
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

  /**
   * Add files to the program if it names them, and otherwise open them. Resolves to whether it opened them.
   * @param {Files} files
   */
  async takeFiles(files) {
    const opening = this.#opened;
    const { attached, opened } = await this.#ask("open", this.#project, files);
    if (opened) {
      this.add(opened);
    } else if (opening === this.#opened) {
      this.#followOtherTab();
      this.#change({ files: { ...this.#project.files, ...attached } });
      this.editor.checkSoon();
    } else {
      throw new Error("Another program was opened before the files had been read. Drop them again.");
    }
    return Boolean(opened);
  }

  /**
   * Give the Spectrum the program as it stands.
   * @param {(key: string, project: Project) => Promise<void>} start
   */
  async start(start) {
    const [project, opening] = [this.#project, this.#opened];
    this.#started &&= EMPTY; // if this run is refused, the last one's reports have no place in the text
    this.editor.noteRun();
    await start(this.#key, project);
    this.#started = opening === this.#opened ? project : undefined;
    this.#typed = undefined;
  }

  /** @param {Span} [span] The statement at which the Spectrum has stopped with an error, if it has. */
  async showFailure(span) {
    this.editor.showFailure(span && this.#started ? await this.#ask("locate", this.#started, span) : []);
  }

  /**
   * Put a line from the Spectrum's screen into the listing. If it does not fit, keep the Spectrum's program.
   * @param {ScreenEdit} line
   * @returns {Promise<void>}
   */
  async takeLine(line) {
    const project = this.#project;
    const earlier = this.#typed?.after === project.text ? this.#typed : { lines: [], before: project.text };
    const [lines, before] = [[...earlier.lines, line], earlier.before];
    const text = this.#started && (await this.#ask("take_lines", { ...project, text: before }, lines));
    if (project !== this.#project) {
      return this.takeLine(line); // the listing has changed meanwhile
    }
    if (typeof text === "string") {
      this.#typed = { lines, before, after: text };
      this.editor.edit(text);
      return;
    }
    this.add({ ...project, name: `${project.name} typed`, text: line.program, origin: "" });
    this.#started = EMPTY; // no report has a place in this text
    this.#notify(
      `Line ${line.number} could not go into ${project.name}, which is still under Programs. ` +
        `The Spectrum's own program is now open, as ${this.#project.name}.`,
    );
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

  /** @param {Partial<Project>} changes Anything but the text, which is the editor's. */
  #change(changes) {
    const isNew = !this.#id;
    this.#followOtherTab();
    const project = { ...this.#project, ...changes, text: this.editor.text };
    if (!isNew && isSame(project, this.#shelved)) {
      this.#project = project;
      return;
    }
    this.#project = this.#shelved = project;
    if (isNew) {
      this.#id = this.#shelf.newId();
      this.#project.name = this.#shelf.freeName(this.#project.name);
    }
    if (this.#shelf.keep(this.#id, this.#project)) {
      forgetLink();
    } else {
      this.#notify(NOT_KEPT);
    }
    if (isNew || Object.keys(changes).length) {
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

  /** Take in what another tab has done to the open program, or the next change here would undo it. */
  #followOtherTab() {
    const [base, theirs] = [this.#shelved, this.#id ? this.#shelf.get(this.#id) : undefined];
    if (theirs && !isSame(theirs, base)) {
      this.#project = this.#shelved = theirs;
      this.editor.merge(base.text, theirs.text);
      if (!isSame({ ...theirs, text: base.text }, base)) {
        this.#refresh();
        this.editor.checkSoon();
      }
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
 * @param {Project} one
 * @param {Project} other
 */
function isSame(one, other) {
  const fields = (/** @type {Project} */ { name, text, files, origin }) => JSON.stringify([name, text, files, origin]);
  return fields(one) === fields(other);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return count ? `${count} ${noun}${count > 1 ? "s" : ""}` : "";
}
