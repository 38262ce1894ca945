// The program that is open: its name, its files and their text, and the menu that chooses another.
//
// A sample or a link's program is only on show until it is changed. Then it is kept as a new program.

import { fromBase64, toBase64 } from "#page/bytes.js";
import { byId, make } from "#page/dom.js";
import { Editor, MAIN } from "#page/editor.js";
import { complain, notify, showView } from "#page/layout.js";
import { forgetLink } from "#page/link.js";
import { Shelf, withPlainRows } from "#page/shelf.js";
import { orElse } from "#page/store.js";

/** @import { Card, Mark, Place, Project, Samples, ScreenEdit } from "#page/types.d.ts" */

/**
 * opened: another program is open. choice: the user chose it from the menu. edit: a file's text has changed.
 * files: the files have changed, or which of them is on show. marks: the program has been checked.
 * @typedef {"opened" | "choice" | "edit" | "files" | "marks"} Happening
 */

const NOT_KEPT = "The browser would not keep this program: its storage is full or switched off. Download it.";

/** @type {Project} */
export const EMPTY = { name: "untitled", text: "", files: {}, origin: "" };

export class Workspace {
  /** The mistakes in all the files. @type {Mark[]} */
  marks = [];

  #events = new EventTarget();
  #shelf = new Shelf();
  #menu = byId("programs", HTMLSelectElement);
  #samples;
  #ask;
  /** The open program's place on the shelf, or "" if it has none yet. */
  #id = "";
  #project = EMPTY;
  /** The open program as this tab last read it from the shelf, or put it there. */
  #shelved = EMPTY;
  /** The open program as it was when the Spectrum was given it, if it has been. @type {Project | undefined} */
  #started;
  /** Counts the programs that have been opened, so that a late answer about one is not given to the next. */
  #opened = 0;
  /** For each open file that is not text. The editor holds an empty text for it. @type {Map<string, Card>} */
  #cards = new Map();
  /**
   * The lines that have been typed on the screen since the listing was last edited, with its text before and after.
   * Each new one is added with those, since they shift the numbers of a listing that has none written.
   * @type {{ lines: ScreenEdit[], before: string, after: string } | undefined}
   */
  #typed;

  /**
   * @param {Samples} samples
   * @param {(method: string, ...parameters: unknown[]) => Promise<any>} ask
   */
  constructor(samples, ask) {
    this.#samples = samples;
    this.#ask = ask;
    this.editor = new Editor(byId("editor"), (method, ...rest) => ask(method, this.project, ...rest));
    this.editor.onEdit = (file, text) => {
      this.#tell("edit");
      this.#change((project) => withText(project, file, String(this.editor.states.get(file)?.doc ?? text)));
    };
    this.editor.onChecked = (marks) => this.#showMarks(marks);
    this.editor.onRefusal = complain;
    this.#menu.addEventListener("change", () => this.#choose(this.#menu.value));
    addEventListener("storage", () => {
      this.#followOtherTab();
      this.#fillMenu();
    });
  }

  /**
   * @param {Happening} happening
   * @param {() => void} listener
   */
  on(happening, listener) {
    this.#events.addEventListener(happening, listener);
  }

  get project() {
    return this.#project;
  }

  /** The open program as the Spectrum was given it, if that is what it has. `editor.sinceRun` moves its places. */
  get started() {
    return this.#started === EMPTY ? undefined : this.#started;
  }

  get isKept() {
    return Boolean(this.#id);
  }

  /** The key of the file on show. */
  get file() {
    return this.editor.file;
  }

  /** What is shown of that file, if it is not text. */
  get card() {
    return this.#cards.get(this.file);
  }

  /** @param {string} file */
  titleOf(file) {
    return file === MAIN ? `${this.#project.name}.bas` : file;
  }

  /**
   * Ask Python about the open program. Throws if another is open by the time that it answers.
   * @param {string} method
   * @param {unknown[]} parameters
   */
  async askWhileOpen(method, ...parameters) {
    const opening = this.#opened;
    const answer = await this.#ask(method, this.#project, ...parameters);
    if (opening !== this.#opened) {
      throw new Error("Another program was opened before that was done. Try it again.");
    }
    return answer;
  }

  // Programs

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
    this.#cards.clear();
    this.editor.reset(project.text);
    if (id) {
      this.#change((kept) => ({ ...kept, name: this.#shelf.freeName(kept.name, id) })); // an older playground let two share one
    }
    this.#tell("opened");
    this.#showMarks([]);
    this.#refresh();
  }

  /**
   * Open a new program, and keep it at once.
   * @param {Project} project
   */
  add(project) {
    this.show(project);
    this.#change((same) => same);
  }

  /**
   * Throws if the program cannot have the name.
   * @param {string} wanted
   */
  rename(wanted) {
    const name = wanted.trim().replace(/\.bas$/i, "") || EMPTY.name;
    if (this.#shelf.freeName(name, this.#id) !== name) {
      throw new Error(`You have a program called ${name} already.`);
    }
    if (Object.keys(this.#project.files).some((file) => file.toLowerCase() === `${name}.bas`.toLowerCase())) {
      throw new Error(`This program already has a file called ${name}.bas.`);
    }
    this.#change((project) => ({ ...project, name }));
  }

  delete() {
    this.#shelf.delete(this.#id);
    this.openLatest();
  }

  // Files

  /**
   * Have a file ready in the editor, without showing it.
   * @param {string} file
   */
  async openFile(file) {
    while (!this.editor.states.has(file)) {
      const data = this.#project.files[file];
      if (data === undefined) {
        throw new Error(`This program no longer has a file called ${file}.`);
      }
      const { text, ...card } = await this.askWhileOpen("view", file);
      if (data === this.#project.files[file]) {
        this.editor.open(file, text ?? "");
        if (text === undefined) {
          this.#cards.set(file, card);
        }
      }
    }
  }

  /** @param {string} file */
  async showFile(file) {
    await this.openFile(file);
    if (file !== this.file) {
      this.editor.show(file);
      this.#tell("files");
    }
  }

  /**
   * Show a place, with the cursor and the keyboard there.
   * @param {Place} place
   */
  async reveal({ file, from, to }) {
    showView("listing");
    await this.showFile(file);
    this.editor.select(from, to);
    this.editor.focus();
  }

  /** Go to the first error. Resolves to whether there is one. */
  async revealError() {
    await this.editor.check();
    const error = this.marks.find((mark) => mark.severity === "error");
    if (error) {
      await this.reveal({ ...error, to: error.from });
    }
    return Boolean(error);
  }

  /**
   * Add files, or replace them.
   * @param {Record<string, string>} files In base 64.
   */
  putFiles(files) {
    const shown = this.file;
    Object.keys(files).forEach((file) => this.#closeFile(file));
    this.#change((project) => ({ ...project, files: { ...project.files, ...files } }));
    this.showFile(shown).catch(complain);
  }

  /**
   * Change the bytes of a file that is not text. It stays open, with its undo.
   * @param {string} file
   * @param {string} data In base 64.
   */
  changeBytes(file, data) {
    this.#change((project) => ({ ...project, files: { ...project.files, [file]: data } }));
  }

  /** @param {string} rows To go at the end of the main listing. */
  append(rows) {
    this.editor.edit(MAIN, `${this.#project.text.replace(/(?<=[^\n])$/, "\n")}${rows}\n`);
  }

  /**
   * The rows that name the file follow it.
   * @param {string} old
   * @param {string} name
   */
  async renameFile(old, name) {
    const { key, texts } = await this.askWhileOpen("rename_file", old, name);
    for (const [file, text] of texts) {
      await this.openFile(file);
      this.editor.edit(file, text);
    }
    this.#closeFile(old, this.#cards.has(old) ? undefined : key);
    const follow = (/** @type {string} */ file) => (file === old ? key : file);
    this.#change((project) => ({
      ...project,
      files: Object.fromEntries(Object.entries(project.files).map(([file, data]) => [follow(file), data])),
      origin: follow(project.origin),
    }));
    await this.showFile(key);
  }

  /** @param {string} file */
  removeFile(file) {
    this.#closeFile(file);
    this.#change((project) => ({
      ...project,
      files: Object.fromEntries(Object.entries(project.files).filter(([each]) => each !== file)),
    }));
  }

  // Running

  /**
   * Give the Spectrum the program as it stands.
   * @param {(key: string, project: Project) => Promise<void>} start
   */
  async start(start) {
    const [project, opening] = [this.#project, this.#opened];
    this.#started &&= EMPTY; // if this run is refused, the last one's reports have no place in the text
    this.editor.noteRun();
    await start(this.#key, project);
    this.#started = opening === this.#opened ? { ...project } : undefined;
    this.#typed = undefined;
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
      this.editor.edit(MAIN, text);
      return;
    }
    this.add({ ...project, name: `${project.name} typed`, text: line.program, origin: "" });
    this.#started = EMPTY; // no report has a place in this text
    notify(
      `Line ${line.number} could not go into ${project.name}, which is still under Programs. ` +
        `The Spectrum's own program is now open, as ${this.#project.name}.`,
    );
  }

  /** Names what the program SAVEs, so that a link's program cannot write over the files of the user's own. */
  get #key() {
    return this.#id || `${location.hash ? "link" : "sample"} ${this.#project.name}`;
  }

  /** @param {Happening} happening */
  #tell(happening) {
    this.#events.dispatchEvent(new Event(happening));
  }

  /** @param {Mark[]} marks */
  #showMarks(marks) {
    this.marks = marks;
    this.#tell("marks");
  }

  /**
   * @param {string} file
   * @param {string} [renamed] The key under which the editor is to keep it.
   */
  #closeFile(file, renamed) {
    this.editor.close(file, renamed);
    this.#cards.delete(file);
  }

  /**
   * Change the program, after taking in what another tab has done to it, and keep it.
   * @param {(project: Project) => Project} change
   */
  #change(change) {
    const isNew = !this.#id;
    this.#followOtherTab();
    const [before, project] = [this.#project, change(this.#project)];
    if (!isNew && isSame(project, this.#shelved)) {
      this.#project = project;
      return;
    }
    this.#id ||= this.#shelf.newId();
    const name = isNew ? this.#shelf.freeName(project.name, this.#id) : project.name;
    this.#project = this.#shelved = { ...project, name };
    if (this.#shelf.keep(this.#id, this.#project)) {
      forgetLink();
    } else {
      notify(NOT_KEPT);
    }
    this.editor.checkSoon();
    if (isNew || this.card || outline(before) !== outline(this.#project)) {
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
    this.#tell("choice");
  }

  /** Take in what another tab has done to the open program, or the next change here would undo it. */
  #followOtherTab() {
    const [base, theirs] = [this.#shelved, this.#id ? this.#shelf.get(this.#id) : undefined];
    if (!theirs || isSame(theirs, base)) {
      return;
    }
    this.#project = this.#shelved = theirs;
    for (const file of this.editor.states.keys()) {
      if (this.#cards.has(file) ? file in theirs.files : file && base.files[file] === theirs.files[file]) {
        continue;
      }
      const [before, after] = [textOf(base, file), textOf(theirs, file)];
      if (before === undefined || after === undefined) {
        this.#closeFile(file);
      } else {
        this.editor.merge(file, before, after);
      }
    }
    this.#refresh();
    this.editor.checkSoon();
  }

  #welcome() {
    return (
      Object.values(this.#samples)
        .flat()
        .find(([, { name }]) => name === "rainbow")?.[1] ?? EMPTY
    );
  }

  #refresh() {
    this.#tell("files");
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
}

/**
 * @param {Project} project
 * @param {string} file
 * @param {string} text
 */
function withText(project, file, text) {
  if (file === MAIN) {
    return { ...project, text };
  }
  return { ...project, files: { ...project.files, [file]: toBase64(new TextEncoder().encode(text)) } };
}

/**
 * A file's text, unless it has gone or is not in UTF-8, as one that has been edited is.
 * @param {Project} project
 * @param {string} file
 */
function textOf(project, file) {
  const decoded = () => new TextDecoder("utf-8", { fatal: true }).decode(fromBase64(project.files[file]));
  return file === MAIN ? project.text : orElse(() => withPlainRows(decoded()), undefined);
}

/**
 * What the menu and the tabs show of a program.
 * @param {Project} project
 */
function outline({ name, files }) {
  return JSON.stringify([name, Object.keys(files)]);
}

/**
 * @param {Project} one
 * @param {Project} other
 */
function isSame(one, other) {
  const fields = (/** @type {Project} */ { name, text, files, origin }) => JSON.stringify([name, text, files, origin]);
  return fields(one) === fields(other);
}
