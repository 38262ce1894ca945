// The guide: the steps of the manual's first program. It opens beside a new, empty program.

import { make } from "#page/dom.js";
import { MAIN } from "#page/editor.js";
import { complain, makeButton, Panel } from "#page/layout.js";
import { showEntry } from "#page/manual.js";
import { fromMarkdown } from "#page/markdown.js";
import { ask, run, workspace } from "#page/running.js";
import { EMPTY } from "#page/workspace.js";

const panel = new Panel("guide", "Guide", "listing");
panel.button.parentElement?.prepend(panel.button);
/** The title and Markdown of each. @type {[string, string][]} */
let steps = [];
let step = 0;
/** Whether the open program was begun empty, and so may be given the guide's lines. */
let isLesson = false;
/** Those two, as the panel last showed them. */
let shown = "";

async function show() {
  steps = steps.length ? steps : await ask("guide");
  if (shown === String([step, isLesson])) {
    return;
  }
  shown = String([step, isLesson]);
  const [title, markdown] = steps[step];
  const hadFocus = panel.element.contains(document.activeElement);
  const heading = make("h2", { tabIndex: -1 }, make("small", {}, `${step + 1} of ${steps.length}`), title);
  const back = makeButton("Back", () => (step--, show()));
  back.disabled = !step;
  const next =
    step < steps.length - 1
      ? makeButton("Next", () => (step++, show()))
      : makeButton("The manual", () => showEntry(""));
  const prose = make("div", { className: "prose" }, ...fromMarkdown(markdown));
  const typeIt = makeButton("Type it for me, and run", typeAndRun, "button primary");
  const begin = makeButton("Start a new program", () => (beginLesson(), workspace.editor.focus()));
  const buttons = make("div", { className: "buttons" }, typeIt, ...(isLesson ? [] : [begin]));
  panel.element.replaceChildren(make("header", {}, heading, back, next), prose, buttons);
  panel.element.scrollTop = 0;
  if (hadFocus) {
    heading.focus();
  }
}

function beginLesson() {
  workspace.show({ ...EMPTY, name: "first" });
}

/** The lines of the steps so far go in, but for those that the user has typed. */
async function typeAndRun() {
  if (!isLesson) {
    beginLesson();
  }
  workspace.editor.edit(MAIN, await workspace.askWhileOpen("with_lesson", step + 1));
  await workspace.showFile(MAIN);
  await run();
}

panel.onOpen = () => void show().catch(complain);
workspace.on("opened", () => {
  isLesson = !workspace.project.text;
  if (panel.isOpen) {
    panel.onOpen();
  }
});
workspace.on("choice", () => {
  if (!workspace.project.text && !document.body.classList.contains("has-panel")) {
    step = 0;
    panel.open();
  }
});
