// What the debugger puts in the editor: breakpoints on the rows' numbers, heat beside them, and the next statement.

import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, keymap, lineNumberMarkers, lineNumbers } from "@codemirror/view";
import { make } from "#page/dom.js";
import { decorations } from "#page/editor.js";
import { workspace } from "#page/running.js";

/** @import { EditorState, StateEffectType, Transaction } from "@codemirror/state" */
/** @import { Heat, Place } from "#page/types.d.ts" */

const { editor } = workspace;

// Breakpoints

/** Each is called when a breakpoint is set or cleared. @type {(() => void)[]} */
export const breakpointListeners = [];

const BREAKPOINT = new (class extends GutterMarker {
  elementClass = "breakpoint";
})();

/** Sets or clears the breakpoint of the row that starts here. @type {StateEffectType<number>} */
const toggle = StateEffect.define();

/** The starts of the rows that have breakpoints. @type {StateField<number[]>} */
const breakpoints = StateField.define({
  create: () => /** @type {number[]} */ ([]),
  update(starts, transaction) {
    const moved = transaction.docChanged ? followEdit(starts, transaction) : starts;
    const at = transaction.effects.find((effect) => effect.is(toggle))?.value;
    return at === undefined ? moved : moved.includes(at) ? moved.filter((each) => each !== at) : [...moved, at];
  },
  provide: (field) => lineNumberMarkers.from(field, (starts) => RangeSet.of(starts.map(BREAKPOINT.range, BREAKPOINT), true)),
});

/**
 * A breakpoint stays with its row's text, and goes when the row is deleted.
 * @param {number[]} starts
 * @param {Transaction} transaction
 */
function followEdit(starts, { startState, changes, newDoc }) {
  const kept = starts.filter((start) => {
    const { from, to } = startState.doc.lineAt(start);
    let isDeleted = false;
    changes.iterChangedRanges((first, last) => (isDeleted ||= first <= from && to <= last && last - first > to - from));
    return !isDeleted;
  });
  return [...new Set(kept.map((start) => newDoc.lineAt(changes.mapPos(start, 1)).from))];
}

/**
 * @param {EditorView} view
 * @param {number} offset
 */
function toggleBreakpoint(view, offset) {
  view.dispatch({ effects: toggle.of(view.state.doc.lineAt(offset).from) });
  breakpointListeners.forEach((listener) => listener());
  return true;
}

/** Each breakpoint's file, and its offset in the text that was run. */
export function breakpointPlaces() {
  return [...editor.states].flatMap(([file, state]) =>
    state.field(breakpoints).map((start) => [file, editor.whenRun(file, start)]),
  );
}

// Heat

class HeatMarker extends GutterMarker {
  /**
   * @param {number} share Of the run's time.
   * @param {number} strength From 0, to 1 for the slowest row.
   */
  constructor(share, strength) {
    super();
    this.text = share < 0.005 ? "·" : `${Math.round(100 * share)}%`;
    this.strength = strength.toFixed(2);
  }

  /** @param {HeatMarker} other */
  eq(other) {
    return this.text === other.text && this.strength === other.strength;
  }

  toDOM() {
    const element = make("div", { className: "heat" }, this.text);
    element.style.setProperty("--heat", this.strength);
    return element;
  }
}

/** @type {StateEffectType<RangeSet<GutterMarker>>} */
const setHeat = StateEffect.define();

/** @type {StateField<RangeSet<GutterMarker>>} */
const heat = StateField.define({
  create: () => RangeSet.empty,
  update: (old, { changes, effects }) => effects.find((each) => each.is(setHeat))?.value ?? old.map(changes),
});

/** The heat on show, for files that are opened later. @type {Heat[]} */
let hotRows = [];

/** @param {Heat[]} rows */
export function showHeat(rows) {
  const most = Math.max(0.001, ...rows.map((row) => row.share));
  hotRows = rows;
  for (const [file, { doc }] of editor.states) {
    const markers = rows
      .filter((row) => row.file === file)
      .map((row) => new HeatMarker(row.share, row.share / most).range(Math.min(editor.sinceRun(row).from, doc.length)));
    editor.dispatch(file, { effects: setHeat.of(RangeSet.of(markers, true)) });
  }
}

workspace.on("files", () => showHeat(hotRows));
workspace.on("opened", () => showHeat([]));

// The next statement

const [next, setNext] = decorations();

/** Counts the calls of `showNext`, so that one that had to open its file does not undo a later one. */
let shown = 0;

/**
 * Mark the statement that is to run next, and bring it into view. The cursor and the keyboard stay as they are.
 * @param {Place | null | undefined} place In the text that was run.
 */
export async function showNext(place) {
  const call = ++shown;
  if (place && place.file !== editor.file) {
    await workspace.openFile(place.file);
    await (call === shown && workspace.showFile(place.file));
  }
  for (const [file, state] of call === shown ? editor.states : []) {
    if (place?.file === file) {
      editor.dispatch(file, { effects: marksOfNext(state, editor.sinceRun(place)) });
    } else if (state.field(next).size) {
      editor.dispatch(file, { effects: setNext.of(Decoration.none) });
    }
  }
}

/**
 * @param {EditorState} state
 * @param {Place} place
 */
function marksOfNext({ doc }, place) {
  const [from, to] = [place.from, place.to].map((offset) => Math.min(offset, doc.length));
  const row = Decoration.line({ class: "next-row" }).range(doc.lineAt(from).from);
  const statement = from < to ? [Decoration.mark({ class: "next-statement" }).range(from, to)] : [];
  return [setNext.of(Decoration.set([row, ...statement], true)), EditorView.scrollIntoView(from, { yMargin: 48 })];
}

editor.extensions.push(
  breakpoints,
  heat,
  next,
  gutter({ class: "heat-gutter", markers: (view) => view.state.field(heat) }),
  lineNumbers({ domEventHandlers: { mousedown: () => true, click: (view, row) => toggleBreakpoint(view, row.from) } }),
  keymap.of([{ key: "F9", run: (view) => toggleBreakpoint(view, view.state.selection.main.head) }]),
);
