// CodeMirror, with its colours, marks, completion and help all asked of ../workbench.py.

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
import { Decoration, EditorView, highlightActiveLine, hoverTooltip, keymap } from "@codemirror/view";
import { make } from "#page/dom.js";

/** @import { CompletionContext } from "@codemirror/autocomplete" */
/** @import { DecorationSet } from "@codemirror/view" */
/** @import { Findings, Mark } from "#page/types.d.ts" */

/** Milliseconds without typing before the listing is checked. */
const CHECKING_DELAY = 120;

const [colours, setColours] = decorations();
const [failure, setFailure] = decorations();

export class Editor {
  /** The user has changed the text. */
  onEdit = () => {};
  /** @type {(marks: Mark[]) => void} */
  onChecked = () => {};
  /** @type {(error: unknown) => void} */
  onRefusal = () => {};

  #ask;
  #view;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** How the text has changed since it was run, unless another listing has been shown. @type {ChangeSet | undefined} */
  #sinceRun;

  /**
   * @param {HTMLElement} parent
   * @param {(method: string, ...parameters: unknown[]) => Promise<any>} ask Asks about the present listing.
   */
  constructor(parent, ask) {
    this.#ask = ask;
    this.#view = new EditorView({ parent });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /**
   * Show another listing. It cannot be undone into the last one.
   * @param {string} text
   */
  show(text) {
    const extensions = [
      colours,
      failure,
      history(),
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
      EditorView.contentAttributes.of({ "aria-label": "The listing" }),
      EditorView.updateListener.of(({ docChanged, changes }) => {
        if (docChanged) {
          this.#sinceRun = this.#sinceRun?.compose(changes);
          this.onEdit();
          this.checkSoon();
        }
      }),
    ];
    this.#sinceRun = undefined;
    this.#view.setState(EditorState.create({ doc: text, extensions }));
    this.#view.scrollDOM.scrollTop = 0;
    this.checkSoon();
  }

  /**
   * Change the text as an edit that can be undone, and leave the cursor where it is.
   * @param {string} text
   */
  edit(text) {
    this.#view.dispatch({ changes: difference(this.text, text), annotations: isolateHistory.of("full") });
  }

  /**
   * Take in a change that was made elsewhere. The cursor, and the edits made here, stay and can be undone.
   * @param {string} base The text that both started from.
   * @param {string} theirs
   */
  merge(base, theirs) {
    const changes = difference(base, theirs).map(difference(base, this.text));
    this.#view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  }

  /** The text as it stands is being run, so it is the one that `showFailure` will be told of. */
  noteRun() {
    this.#sinceRun = ChangeSet.empty(this.#view.state.doc.length);
    this.showFailure([]);
  }

  /**
   * Highlight the statement at which a run failed. The cursor goes to it unless the user is in the editor.
   * @param {number[]} range Its start and end in the text that was run, or nothing.
   */
  showFailure([start, end]) {
    const changes = this.#sinceRun;
    const [from, to] = changes && end <= changes.length ? [changes.mapPos(start, 1), changes.mapPos(end)] : [0, 0];
    const marks = from < to ? [Decoration.mark({ class: "failed-statement" }).range(from, to)] : [];
    this.#view.dispatch({ effects: setFailure.of(Decoration.set(marks)) });
    if (marks.length && !this.#view.dom.contains(document.activeElement)) {
      this.select(from, from);
    }
  }

  checkSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check().catch(this.onRefusal), CHECKING_DELAY);
  }

  /**
   * Select some of the text, and bring it into view.
   * @param {number} anchor
   * @param {number} head
   */
  select(anchor, head) {
    const { length } = this.#view.state.doc;
    const selection = { anchor: Math.min(anchor, length), head: Math.min(head, length) };
    this.#view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.anchor, { y: "center" }) });
  }

  focus() {
    this.#view.focus();
  }

  async #check() {
    const { doc } = this.#view.state;
    /** @type {Findings} */
    const { words, marks } = JSON.parse(await this.#ask("check"));
    if (doc !== this.#view.state.doc) {
      return; // another check is on its way
    }
    const coloured = words
      .filter(([from, to]) => from < to)
      .map(([from, to, kind]) => Decoration.mark({ class: `word-${kind}` }).range(from, to));
    this.#view.dispatch(
      { effects: setColours.of(Decoration.set(coloured, true)) },
      setDiagnostics(this.#view.state, marks.map(withFix)),
    );
    this.onChecked(marks);
  }

  /** @param {CompletionContext} context */
  async #complete(context) {
    if (!context.explicit && !context.matchBefore(/[A-Za-z@#\\{][\w$]*/)) {
      return null;
    }
    return this.#ask("complete", context.pos).catch(() => null);
  }

  /** @param {number} offset */
  async #describe(offset) {
    /** @type {string} */
    const markdown = await this.#ask("describe", offset).catch(() => "");
    return markdown ? { pos: offset, above: true, create: () => ({ dom: helpBox(markdown) }) } : null;
  }
}

/**
 * A set of decorations that moves with the text, and the effect that replaces it.
 * @returns {[StateField<DecorationSet>, import("@codemirror/state").StateEffectType<DecorationSet>]}
 */
function decorations() {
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
function withFix({ fix, ...mark }) {
  if (!fix) {
    return mark;
  }
  const [start, end] = fix.range.map((offset) => offset - mark.from); // the mark may have moved since
  /** @type {(view: EditorView, from: number) => void} */
  const apply = (view, from) =>
    view.dispatch({ changes: { from: from + start, to: from + end, insert: fix.text } });
  return { ...mark, actions: [{ name: fix.title, apply }] };
}

/**
 * The manual's Markdown, as far as help needs it: paragraphs, blocks and code.
 * @param {string} markdown
 */
function helpBox(markdown) {
  const blocks = markdown.split(/^```.*\n?/m).flatMap((part, index) =>
    index % 2
      ? [make("pre", {}, part)]
      : part
          .split("\n\n")
          .filter((text) => text.trim())
          .map(paragraph),
  );
  return make("div", { className: "help-box" }, ...blocks);
}

/** @param {string} markdown */
function paragraph(markdown) {
  const parts = markdown
    .replace(/\[([^\]]+)\]\([^)]*\)/g, "$1")
    .replaceAll("**", "")
    .split("`");
  const tag = markdown.startsWith("|") ? "pre" : "p";
  return make(tag, {}, ...parts.map((part, index) => (index % 2 ? make("code", {}, part) : part)));
}
