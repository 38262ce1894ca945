// The graphics panel. A stroke on its grid is an edit to the figure's source, and the grid shows what that says.

import { invertedEffects, isolateHistory, redo, undo } from "@codemirror/commands";
import { StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { byId, make } from "#page/dom.js";
import { attempt, complain, makeButton, notify, Panel } from "#page/layout.js";
import { PixelGrid } from "#page/pixel-grid.js";
import { workspace } from "#page/running.js";

/** @import { StateEffectType } from "@codemirror/state" */
/** @import { Stroke } from "#page/pixel-grid.js" */
/** @import { Figure, Place } from "#page/types.d.ts" */

const { editor } = workspace;
const panel = new Panel("graphics", "Graphics", "listing");
const grid = new PixelGrid();
const heading = make("h2");
const list = make("div");
const nothing = make("p", {}, "This program has no graphics or font to draw on yet.");
const undoButtons = [makeButton("Undo", () => useHistory(undo)), makeButton("Redo", () => useHistory(redo))];
const tools = make("div", { className: "buttons" }, heading, ...undoButtons);
const addFont = makeButton("Add a font", () => add("new_font"));
const adders = make("div", { className: "buttons" }, makeButton("Add a graphic", () => add("new_graphic")), addFont);
const choices = make("div", { id: "figure-choices" }, tools, nothing, list, adders);
panel.element.append(make("div", {}, grid.element, choices));

/** @type {Figure[]} */
let figures = [];
/** A button for each, by its title. @type {Map<string, HTMLButtonElement>} */
let thumbnails = new Map();
/** The title of the one on the grid. */
let chosen = "";
/** Strokes, undoing and showing are done in turn, since each starts from the source that the last one left. */
let queue = Promise.resolve();
let waiting = 0;

/**
 * A file that is not text changes by this effect, so that it is in the editor's undo too.
 * @type {StateEffectType<[before: string, after: string]>}
 */
const changeBytes = StateEffect.define();
editor.extensions.push(
  invertedEffects.of(({ effects }) =>
    effects.filter((each) => each.is(changeBytes)).map(({ value: [before, after] }) => changeBytes.of([after, before])),
  ),
  EditorView.updateListener.of(({ transactions }) => {
    for (const effect of transactions.flatMap((each) => each.effects)) {
      if (effect.is(changeBytes) && workspace.project.files[editor.file] === effect.value[0]) {
        workspace.changeBytes(editor.file, effect.value[1]);
      }
    }
  }),
);

/**
 * Do something after all that was asked for before. The last in the queue shows the source as it then is.
 * @param {() => unknown} job
 */
function inTurn(job) {
  waiting++;
  queue = queue.then(async () => {
    await Promise.resolve().then(job).catch(complain);
    if (waiting === 1) {
      await refresh().catch(() => {}); // the editor's own check says what is wrong
    }
    waiting--;
  });
  return queue;
}

function chosenFigure() {
  return figures.find((figure) => figure.title === chosen);
}

async function refresh() {
  figures = JSON.parse(await workspace.askWhileOpen("figures"));
  chosen = (chosenFigure() ?? figures[0])?.title ?? "";
  if (waiting === 1) {
    show();
  }
}

function show() {
  const figure = chosenFigure();
  grid.element.hidden = tools.hidden = !figure;
  nothing.hidden = Boolean(figure);
  addFont.hidden = figures.some((each) => each.isFont);
  heading.textContent = chosen;
  grid.show(chosen, figure?.rows ?? []);
  if (String([...thumbnails.keys()]) !== String(figures.map((each) => each.title))) {
    fillList();
  }
  figures.forEach(showThumbnail);
}

/** The buttons are kept while the titles stay the same, so that a click or the focus is never lost. */
function fillList() {
  thumbnails = new Map(figures.map(({ title }) => [title, make("button", { title, ariaLabel: title })]));
  thumbnails.forEach((button, title) => {
    button.append(make("canvas"));
    button.addEventListener("click", () => choose(title));
  });
  list.replaceChildren();
  for (const [name, isFont] of Object.entries({ Graphics: false, Font: true })) {
    const buttons = [...thumbnails.values()].filter((_, index) => figures[index].isFont === isFont);
    if (buttons.length) {
      list.append(make("h3", {}, name), make("div", { className: "figures" }, ...buttons));
    }
  }
}

/** @param {Figure} figure */
function showThumbnail({ title, rows, isFont }) {
  const button = thumbnails.get(title);
  const canvas = button?.querySelector("canvas");
  if (button && canvas) {
    Object.assign(button, { ariaPressed: String(title === chosen), tabIndex: title === chosen ? 0 : -1 });
    canvas.width = canvas.height = rows.length;
    canvas.style.width = `${rows.length * (isFont || rows.length > 8 ? 2 : 4)}px`;
    const context = canvas.getContext("2d");
    rows.forEach((row, y) => [...row].forEach((pixel, x) => pixel === "1" && context?.fillRect(x, y, 1, 1)));
  }
}

/** @param {string} title */
function choose(title) {
  chosen = title;
  show();
  thumbnails.get(title)?.focus();
  attempt(showSource);
}

async function showSource() {
  const figure = chosenFigure();
  if (figure) {
    await workspace.showFile(figure.file);
    if (figure.place) {
      const from = Math.min(figure.place.from, editor.view.state.doc.length);
      const effects = EditorView.scrollIntoView(from, { y: "start", yMargin: 52 });
      editor.view.dispatch({ selection: { anchor: from }, effects });
    }
  }
}

/**
 * @param {string} title
 * @param {Stroke} stroke
 * @returns {Promise<void>}
 */
async function draw(title, stroke) {
  const { project } = workspace;
  /** @type {{ edits: (Place & { insert: string })[], contents?: string }} */
  const { edits, contents } = await workspace.askWhileOpen("draw", title, stroke);
  const file = edits[0]?.file ?? figures.find((each) => each.title === title)?.file ?? editor.file;
  await Promise.all(edits.map((edit) => workspace.openFile(edit.file)));
  await workspace.showFile(file);
  if (project !== workspace.project) {
    return draw(title, stroke); // the text has changed meanwhile
  }
  const annotations = isolateHistory.of("full");
  if (contents) {
    editor.dispatch(file, { effects: changeBytes.of([project.files[file], contents]), annotations });
  }
  for (const each of new Set(edits.map((edit) => edit.file))) {
    const changes = edits.filter((edit) => edit.file === each);
    editor.dispatch(each, { changes, annotations, effects: EditorView.scrollIntoView(changes[0].from) });
  }
}

/** @param {typeof undo} command Undo or redo, for the chosen figure's file. */
function useHistory(command) {
  return inTurn(async () => {
    await workspace.showFile(chosenFigure()?.file ?? editor.file);
    command(editor.view);
  });
}

/** @param {string} method */
function add(method) {
  return inTurn(async () => {
    const { title, rows, files } = await workspace.askWhileOpen(method);
    workspace.putFiles(files);
    workspace.append(rows);
    chosen = title;
    await refresh();
    await showSource();
  });
}

grid.onStroke = (/** @type {Stroke} */ stroke) => {
  const title = chosen;
  notify("");
  inTurn(() => draw(title, stroke));
};
panel.onOpen = () =>
  void inTurn(async () => {
    await refresh();
    chosen = figureHere()?.title ?? chosen;
    await showSource();
  });

/** The figure at the cursor, or one from the picture or the font that is on show. */
function figureHere() {
  const { head } = editor.view.state.selection.main;
  const here = figures.filter((figure) => figure.file === editor.file);
  const inPicture = here.find((figure) => !figure.place && figure.title === chosen);
  return inPicture ?? here.findLast((figure) => figure.place && figure.place.from <= head) ?? here[0];
}

/** The tab of a picture or a font gets a button that opens the panel. */
async function offerToDraw() {
  await refresh();
  if (figureHere() && !document.getElementById("draw")) {
    byId("card").append(Object.assign(makeButton("Draw on it", () => panel.open()), { id: "draw" }));
  }
}

workspace.on("marks", () => panel.isOpen && waiting < 2 && inTurn(() => {}));
workspace.on("files", () => {
  if (panel.isOpen && !waiting && chosenFigure()?.file !== editor.file) {
    chosen = figureHere()?.title ?? chosen;
    show();
  } else if (!panel.isOpen && workspace.card) {
    inTurn(offerToDraw);
  }
});
workspace.on("opened", () => {
  [figures, chosen] = [[], ""];
  show();
});

list.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  if (step) {
    event.preventDefault();
    choose(figures.at((figures.findIndex((each) => each.title === chosen) + step) % figures.length)?.title ?? "");
  }
});
panel.element.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
    event.preventDefault();
    useHistory(key === "y" || event.shiftKey ? redo : undo);
  }
});
