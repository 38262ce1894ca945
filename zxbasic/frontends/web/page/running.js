// The playground's Spectrum and its open program, which every other part uses, and the buttons that run it.

import { byId } from "#page/dom.js";
import { read } from "#page/files.js";
import { addControl, attempt, complain, onPress, showView } from "#page/layout.js";
import { Player } from "#page/player.js";
import { EMPTY, Workspace } from "#page/workspace.js";

/** @import { ScreenEdit } from "#page/types.d.ts" */

export const player = new Player(() => attempt(run));
/** Call a method of `Workbench`, in ../workbench.py. */
export const ask = player.python.ask.bind(player.python);
export const workspace = new Workspace(JSON.parse(new TextDecoder().decode(await read("samples"))), ask);

/** Resolves once every line that has been typed on the screen is in the listing. */
let linesTaken = Promise.resolve();

/** Each gives some of the `StartOptions` in ../workbench.py, as a run starts. @type {(() => object)[]} */
export const startOptions = [];

async function start() {
  await linesTaken;
  const options = () => Object.assign({}, ...startOptions.map((give) => give()));
  await workspace.start((key, project) => player.start(key, project, options()));
}

/** Work in progress may have mistakes, which the editor marks. The Spectrum then starts empty. */
export function startOrBeEmpty() {
  return start().catch(() => player.start("", EMPTY));
}

/** Run the program on a new machine. If it has a mistake, go to that instead. Resolves to whether it ran. */
export async function run({ takesKeys = true } = {}) {
  try {
    await start();
  } catch (error) {
    if (await workspace.revealError()) {
      return false;
    }
    throw error;
  }
  if (takesKeys) {
    showView("screen");
    player.focus();
  }
  return true;
}

onPress(byId("run"), run);
addControl("stop", "Stop", "M7 7h10v10H7z", () => player.pressBreak());
const fullSpeed = addControl("full-speed", "Full speed", "m5 6 6 6-6 6m8-12 6 6-6 6", () => {
  fullSpeed.ariaPressed = String(fullSpeed.ariaPressed !== "true");
  player.setFullSpeed(fullSpeed.ariaPressed === "true");
});
fullSpeed.ariaPressed = "false";
byId("show-screen").addEventListener("click", () => player.focus());

// This listens on the way down, so that it comes before the editor's own handling.
addEventListener(
  "keydown",
  (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      event.stopPropagation();
      attempt(run);
    }
  },
  true,
);

workspace.on("choice", () =>
  attempt(() => {
    if (workspace.project.text) {
      return run();
    }
    showView("listing");
    workspace.editor.focus();
    return start();
  }),
);
player.onTyped = (/** @type {ScreenEdit} */ line) => {
  linesTaken = linesTaken.then(() => workspace.takeLine(line)).catch(complain);
};
