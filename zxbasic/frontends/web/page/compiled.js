// The switch that runs the program compiled, and the panel that says what the compiler did and gives its files.

import { make, messageOf } from "#page/dom.js";
import { suppliesFor } from "#page/files.js";
import { addControl, attempt, makeButton, Panel } from "#page/layout.js";
import { ask, run, startOptions, workspace } from "#page/running.js";
import { download } from "#page/transfer.js";

/** @import { CompilerRemark } from "#page/types.d.ts" */

const CHIP = "M7 7h10v10H7zM10 4v3m4-3v3m-4 10v3m4-3v3M4 10h3m-3 4h3m10-4h3m-3 4h3";

const panel = new Panel("compiler", "Compiler");
const remarks = make("div", { id: "compiler-remarks", role: "status" });
const dropDelays = make("input", { id: "drop-delays", type: "checkbox", onchange: () => attempt(run) });
const trustCode = make("input", { id: "trust-code", type: "checkbox", onchange: () => attempt(run) });
const compiledSwitch = addControl("compiled", "Compiled", CHIP, () => {
  setSwitch(compiledSwitch.ariaPressed !== "true");
  // On a phone, the panel would take the place of the keys.
  if (!panel.button.hidden && !matchMedia("(pointer: coarse)").matches) {
    panel.open();
  }
  return run();
});

/** @param {boolean} isOn */
function setSwitch(isOn) {
  compiledSwitch.ariaPressed = String(isOn);
  panel.button.hidden = !isOn;
  if (!isOn) {
    panel.close();
  }
}

/** They are `CompilerChoices`, in ../workbench.py. */
function choices() {
  return { drop_delays: dropDelays.checked, trust_code: trustCode.checked };
}

/** Python remembers the latest program that it compiled, so starting it does not compile it again. */
async function showRemarks() {
  remarks.replaceChildren(make("p", {}, "Compiling…"));
  compiledSwitch.ariaBusy = "true";
  /** @type {CompilerRemark[]} */
  const found = await ask("compiler_remarks", workspace.project, choices()).catch((error) => [{ text: messageOf(error) }]);
  compiledSwitch.ariaBusy = "false";
  remarks.replaceChildren(...found.map(paragraphOf));
}

/** @param {CompilerRemark} remark */
function paragraphOf({ text, place }) {
  if (!place) {
    return make("p", {}, text);
  }
  const goThere = () => workspace.reveal(workspace.editor.sinceRun(place));
  return make("p", {}, makeButton(`${workspace.titleOf(place.file)}, row ${place.row}`, goThere, "place"), ` ${text}`);
}

startOptions.push(() => {
  if (compiledSwitch.ariaPressed !== "true") {
    return {};
  }
  void showRemarks();
  return { compiled: choices() };
});

// The switch and the choices are about one program.
workspace.on("opened", () => {
  dropDelays.checked = trustCode.checked = false;
  setSwitch(false);
});

compiledSwitch.title = "Run the program compiled into machine code";
panel.element.append(
  make(
    "div",
    { className: "buttons", role: "group", ariaLabel: "Download it compiled" },
    "Download",
    makeButton("Tape", () => download("-compiled.tap", "tape", choices())),
    makeButton("Game page", () => download("-compiled.html", "page", suppliesFor(false), choices())),
    makeButton("Assembly", () => download("-compiled.asm", "assembly", choices())),
  ),
  make(
    "div",
    { className: "buttons" },
    make("label", { title: "Delay loops run fast too, and #pace is ignored" }, dropDelays, "Drop delays"),
    make("label", { title: "Your machine code does not look at the BASIC" }, trustCode, "Trust my machine code"),
  ),
  remarks,
);
