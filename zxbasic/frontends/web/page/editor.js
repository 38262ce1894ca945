// CodeMirror, with its colours, marks, completion and help all asked of ../workbench.py.
//
// It shows one file at a time. Each file that has been shown keeps its own cursor and its own undo.

import {
  acceptCompletion,
  autocompletion,
  completionStatus,
  selectedCompletionIndex,
  setSelectedCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { ChangeSet, EditorState, StateEffect, StateField, Transaction } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLine, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
import { make } from "#page/dom.js";
import { fromMarkdown } from "#page/markdown.js";

/** @import { CompletionContext } from "@codemirror/autocomplete" */
/** @import { Extension, TransactionSpec } from "@codemirror/state" */
/** @import { DecorationSet } from "@codemirror/view" */
/** @import { Findings, Mark, Place } from "#page/types.d.ts" */

/** The key of the main listing. Any other file's is its name in the project. */
export const MAIN = "";

/** Milliseconds without typing before the listing is checked. */
const CHECKING_DELAY = 120;

const [colours, setColours] = decorations();
const [failure, setFailure] = decorations();

export class Editor {
  /** A file's text has changed. @type {(file: string, text: string) => void} */
  onEdit = () => {};
  /** @type {(marks: Mark[]) => void} */
  onChecked = () => {};
  /** @type {(error: unknown) => void} */
  onRefusal = () => {};
  /** What other parts add to every file, such as a gutter. Add it before a program is opened. @type {Extension[]} */
  extensions = [];
  view;

  #ask;
  #file = MAIN;
  /** The files that are open, but not on show. @type {Map<string, EditorState>} */
  #others = new Map();
  /** Where each was scrolled to. @type {Map<string, StateEffect<unknown>>} */
  #scrolls = new Map();
  /** How each has changed since the program was run. @type {Map<string, ChangeSet>} */
  #sinceRun = new Map();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {HTMLElement} parent
   * @param {(method: string, ...parameters: unknown[]) => Promise<any>} ask Asks about the open program.
   */
  constructor(parent, ask) {
    this.#ask = (/** @type {string} */ method, /** @type {unknown[]} */ ...rest) => ask(method, this.#file, ...rest);
    this.view = new EditorView({ parent });
  }

  /** The key of the file on show. */
  get file() {
    return this.#file;
  }

  /** The state of each open file, by its key. */
  get states() {
    return new Map([...this.#others, [this.#file, this.view.state]]);
  }

  get hasFocus() {
    return this.view.dom.contains(document.activeElement);
  }

  /**
   * Show another program's main listing. It cannot be undone into the last one.
   * @param {string} text
   */
  reset(text) {
    [this.#others, this.#scrolls, this.#sinceRun].forEach((each) => each.clear());
    this.#file = MAIN;
    this.view.setState(this.#newState(text));
    this.view.scrollDOM.scrollTop = 0;
    this.checkSoon(0);
  }

  /**
   * Have a file ready to be shown or changed, unless it is so already.
   * @param {string} file
   * @param {string} text
   */
  open(file, text) {
    if (!this.states.has(file)) {
      this.#others.set(file, this.#newState(text));
    }
  }

  /** @param {string} file One that is open. */
  show(file) {
    const state = this.#others.get(file);
    if (state) {
      this.#others.set(this.#file, this.view.state).delete(file);
      this.#scrolls.set(this.#file, this.view.scrollSnapshot());
      this.#file = file;
      this.view.setState(state);
      this.view.dispatch({ effects: this.#scrolls.get(file) ?? EditorView.scrollIntoView(0) });
      this.checkSoon(0);
    }
  }

  /**
   * Forget a file, or keep it under another key.
   * @param {string} file
   * @param {string} [renamed]
   */
  close(file, renamed) {
    if (file === this.#file) {
      this.show(MAIN);
    }
    const state = this.#others.get(file);
    [this.#others, this.#scrolls, this.#sinceRun].forEach((each) => each.delete(file));
    if (state && renamed) {
      this.#others.set(renamed, state);
    }
  }

  /**
   * Change an open file, whether it is on show or not.
   * @param {string} file
   * @param {TransactionSpec} change
   */
  dispatch(file, change) {
    const transaction = this.#others.get(file)?.update(change);
    if (transaction) {
      this.#others.set(file, transaction.state);
      this.#noteChange(file, transaction);
    } else if (file === this.#file) {
      this.view.dispatch(change);
    }
  }

  /**
   * Change an open file's text as an edit that can be undone, and leave the cursor where it is.
   * @param {string} file
   * @param {string} text
   */
  edit(file, text) {
    const changes = difference(String(this.states.get(file)?.doc), text);
    this.dispatch(file, { changes, annotations: isolateHistory.of("full") });
  }

  /**
   * Take in a change that was made elsewhere. The cursor, and the edits made here, stay and can be undone.
   * @param {string} file
   * @param {string} base The text that both started from.
   * @param {string} theirs
   */
  merge(file, base, theirs) {
    const changes = difference(base, theirs).map(difference(base, String(this.states.get(file)?.doc)));
    this.dispatch(file, { changes, annotations: Transaction.addToHistory.of(false) });
  }

  /** The text as it stands is being run. */
  noteRun() {
    this.#sinceRun.clear();
    this.showFailure(undefined);
  }

  /**
   * Where a place in the text that was run is now.
   * @param {Place} place
   * @returns {Place}
   */
  sinceRun(place) {
    const [changes, state] = [this.#sinceRun.get(place.file), this.states.get(place.file)];
    if (!changes || !state || place.to > changes.length) {
      return place;
    }
    const from = changes.mapPos(place.from, 1);
    return { ...place, from, to: Math.max(from, changes.mapPos(place.to)), row: state.doc.lineAt(from).number };
  }

  /**
   * Where an offset in a file was in the text that was run.
   * @param {string} file
   * @param {number} offset
   */
  whenRun(file, offset) {
    return this.#sinceRun.get(file)?.invertedDesc.mapPos(offset, 1) ?? offset;
  }

  /**
   * Mark the statement at which a run failed, until it is edited.
   * @param {Place | undefined} place
   */
  showFailure(place) {
    for (const [file, { doc }] of this.states) {
      const isHere = place?.file === file && place.from < place.to && place.to <= doc.length;
      const marks = isHere ? [Decoration.mark({ class: "failed-statement" }).range(place.from, place.to)] : [];
      this.dispatch(file, { effects: setFailure.of(Decoration.set(marks)) });
    }
  }

  get hasFailure() {
    return [...this.states.values()].some((state) => state.field(failure).size);
  }

  checkSoon(delay = CHECKING_DELAY) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.check().catch(this.onRefusal), delay);
  }

  async check() {
    const { doc } = this.view.state;
    /** @type {Findings} */
    const { words, marks } = JSON.parse(await this.#ask("check"));
    if (doc !== this.view.state.doc) {
      return; // another check is on its way
    }
    const coloured = words
      .filter(([from, to]) => from < to)
      .map(([from, to, kind]) => Decoration.mark({ class: `word-${kind}` }).range(from, to));
    this.view.dispatch(
      { effects: setColours.of(Decoration.set(coloured, true)) },
      setDiagnostics(this.view.state, marks.filter((mark) => mark.file === this.#file).map(withFix)),
    );
    this.onChecked(marks);
  }

  /**
   * Select some of the text on show, and bring it into view.
   * @param {number} anchor
   * @param {number} head
   */
  select(anchor, head) {
    const { length } = this.view.state.doc;
    const selection = { anchor: Math.min(anchor, length), head: Math.min(head, length) };
    this.view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.anchor, { y: "center" }) });
  }

  focus() {
    this.view.focus();
  }

  /** @param {string} text */
  #newState(text) {
    const extensions = [
      colours,
      failure,
      EditorState.transactionExtender.of(unmarkEditedFailure),
      history(),
      this.extensions,
      lineNumbers(),
      lintGutter(),
      highlightActiveLine(),
      autocompletion({
        override: [(context) => this.#complete(context)],
        icons: false,
        selectOnOpen: false,
        interactionDelay: 0,
      }),
      hoverTooltip((_, offset) => this.#describe(offset), { hoverTime: 500, hideOnChange: true }),
      keymap.of([
        { key: "Tab", run: completeWord },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      EditorView.lineWrapping,
      EditorView.theme({}, { dark: true }),
      EditorView.contentAttributes.of({ "aria-label": "The listing", "aria-describedby": "problems" }),
      EditorView.updateListener.of((update) => this.#noteChange(this.#file, update)),
    ];
    return EditorState.create({ doc: text, extensions });
  }

  /**
   * @param {string} file
   * @param {{ changes: ChangeSet, state: EditorState }} update
   */
  #noteChange(file, { changes, state }) {
    if (!changes.empty) {
      this.#sinceRun.set(file, this.#sinceRun.get(file)?.compose(changes) ?? changes);
      this.onEdit(file, String(state.doc));
      this.checkSoon();
    }
  }

  /** @param {CompletionContext} context */
  async #complete(context) {
    if (!context.explicit && !context.matchBefore(/[A-Za-z@#\\{][\w$]*/)) {
      return null;
    }
    return (await this.#ask("complete", context.pos).catch(() => null)) ?? null;
  }

  /** @param {number} offset */
  async #describe(offset) {
    /** @type {string} */
    const markdown = await this.#ask("describe", offset).catch(() => "");
    const create = () => ({ dom: make("div", { className: "help-box prose" }, ...fromMarkdown(markdown)) });
    return markdown ? { pos: offset, above: true, create } : null;
  }
}

/** @param {Transaction} transaction */
function unmarkEditedFailure({ startState, changes }) {
  const { value, from, to } = startState.field(failure).iter();
  const isEdited = value && changes.touchesRange(from, to);
  return isEdited ? { effects: setFailure.of(Decoration.none) } : null;
}

/**
 * A set of decorations that moves with the text, and the effect that replaces it.
 * @returns {[StateField<DecorationSet>, import("@codemirror/state").StateEffectType<DecorationSet>]}
 */
export function decorations() {
  /** @type {import("@codemirror/state").StateEffectType<DecorationSet>} */
  const replace = StateEffect.define();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (old, { changes, effects }) => effects.find((each) => each.is(replace))?.value ?? old.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
  return [field, replace];
}

/**
 * The change from one text to another, which leaves alone the start and the end that they share.
 * @param {string} before
 * @param {string} after
 */
function difference(before, after) {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) {
    head++;
  }
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) {
    tail++;
  }
  const insert = after.slice(head, after.length - tail);
  return ChangeSet.of({ from: head, to: before.length - tail, insert }, before.length);
}

/**
 * Tab takes the chosen completion, or else the first. Enter takes one only if the arrows have chosen it, so
 * that a line can end in a short name.
 * @param {EditorView} view
 */
function completeWord(view) {
  if (completionStatus(view.state) === "active" && selectedCompletionIndex(view.state) === null) {
    view.dispatch({ effects: setSelectedCompletion(0) });
  }
  return acceptCompletion(view);
}

/** @param {Mark} mark */
function withFix({ fix, from, to, severity, message }) {
  const mark = { from, to, severity, message };
  if (!fix) {
    return mark;
  }
  const [start, end] = fix.range.map((offset) => offset - mark.from); // the mark may have moved since
  /** @type {(view: EditorView, from: number) => void} */
  const apply = (view, from) =>
    view.dispatch({ changes: { from: from + start, to: from + end, insert: fix.text } });
  return { ...mark, actions: [{ name: fix.title, apply }] };
}
