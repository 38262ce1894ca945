// The mistakes, the explanation of a report, and the way from any message to its file and row.

import { byId, make } from "#page/dom.js";
import { attempt, complain, notify } from "#page/layout.js";
import { fromMarkdown } from "#page/markdown.js";
import { ask, player, workspace } from "#page/running.js";

/** @import { Ending, Mark, Place } from "#page/types.d.ts" */

/** @param {Place} place */
function describe({ file, row }) {
  return `${workspace.titleOf(file)}, row ${row}`;
}

// Mistakes

let marksVisited = 0;

/** The errors, or if there are none, the warnings. */
function worstMarks() {
  const errors = workspace.marks.filter((mark) => mark.severity === "error");
  return errors.length ? errors : workspace.marks;
}

/** @param {Mark | undefined} mark */
function showMark(mark) {
  byId("problem").replaceChildren(...(mark ? [make("u", {}, describe(mark)), ` ${mark.message}`] : []));
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return count ? `${count} ${noun}${count > 1 ? "s" : ""}` : "";
}

workspace.on("marks", () => {
  const { marks } = workspace;
  const errors = marks.filter((mark) => mark.severity === "error").length;
  const counts = [counted(errors, "error"), counted(marks.length - errors, "warning")];
  byId("problems").hidden = !marks.length;
  byId("problems").className = errors ? "error" : "warning";
  byId("problem-count").textContent = counts.filter(Boolean).join(", ");
  showMark(worstMarks().at(Math.max(marksVisited - 1, 0) % worstMarks().length));
});
byId("problems").addEventListener("click", () => {
  const mark = worstMarks()[marksVisited++ % worstMarks().length];
  showMark(mark);
  attempt(() => workspace.reveal(mark));
});

// Reports

/** Counts the endings, so that a late explanation of one is not shown for the next. */
let endings = 0;

function forgetReport() {
  endings++;
  byId("explanation").hidden = true;
  workspace.editor.showFailure(undefined);
}

/** @param {Ending} ending */
async function explain(ending) {
  const { report } = ending;
  forgetReport();
  byId("report").title = "";
  if (!report) {
    return;
  }
  const count = endings;
  const { markdown, place, isQuiet, isHarmless } = await ask("explain", workspace.started, ending);
  const [words = make("p")] = fromMarkdown(markdown);
  if (isQuiet) {
    byId("report").title = words.textContent;
    return;
  }
  if (place && !workspace.editor.hasFocus && count === endings) {
    await workspace.showFile(place.file);
  }
  if (count !== endings) {
    return;
  }
  const marked = place && workspace.editor.sinceRun(place);
  workspace.editor.showFailure(marked);
  byId("explanation-report").textContent = report;
  byId("explanation-text").replaceChildren(words);
  byId("explanation").classList.toggle("harmless", Boolean(isHarmless));
  byId("explanation-place").textContent = marked ? describe(marked) : "";
  byId("explanation-place").hidden = !marked;
  byId("explanation-place").onclick = () => attempt(() => workspace.reveal(workspace.editor.sinceRun(place)));
  byId("explanation").hidden = false;
  if (marked && !workspace.editor.hasFocus) {
    workspace.editor.select(marked.from, marked.from);
  }
}

player.onEnding = (ending) => void explain(ending).catch(complain);
byId("explanation-close").addEventListener("click", forgetReport);
workspace.on("opened", forgetReport);

// The message at the top, and the Spectrum's own notices

/**
 * End a message with a button that leads to the place that it names, if it names one.
 * @param {HTMLElement} message
 */
async function linkToPlace(message) {
  const [words, text] = [message.firstChild, message.textContent];
  const place = text && (await ask("place_named_in", workspace.project, text).catch(() => null));
  if (place && words === message.lastChild) {
    const button = make("button", { className: "place" }, describe(place));
    button.addEventListener("click", () => workspace.reveal(place).catch(complain));
    message.append(" ", button);
  }
}

for (const message of [byId("message-text"), byId("notice")]) {
  new MutationObserver(() => message.childNodes.length === 1 && linkToPlace(message)).observe(message, {
    childList: true,
  });
}

// An edit may have mended what a message was about.
workspace.on("edit", () => {
  marksVisited = 0;
  if (byId("message").classList.contains("refusal") || byId("message").querySelector(".place")) {
    notify("");
  }
  if (!workspace.editor.hasFailure) {
    forgetReport();
  }
});
