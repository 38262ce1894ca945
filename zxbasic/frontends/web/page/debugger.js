// The debugger's panel: the slider, the buttons, the variables and the stack. ../debugged_player.py does the work.

import { byId, icon, make } from "#page/dom.js";
import { attempt, complain, onPress, Panel, showView } from "#page/layout.js";
import { breakpointListeners, breakpointPlaces, showHeat, showNext } from "#page/margin.js";
import { player, run, startOptions, workspace } from "#page/running.js";

/** @import { DebuggerView, Statement, Update, Variable } from "#page/types.d.ts" */

/** How many more of an array's elements are shown at a time. */
const PAGE = 100;
/** Stands for the latest moment, which may be later than the slider knows. */
const LATEST = 2 ** 31 - 1;

/** @type {Record<string, string>} */
const REASONS = { breakpoint: "Breakpoint", crash: "Crashed" };

const panel = new Panel("debugger", "Debugger");
/** @type {DebuggerView | undefined} */
let view;
/** @type {Update["state"]} */
let state = "running";
/** How many elements are on show, of each array that has been opened. @type {Record<string, number>} */
const elementsWanted = {};
/** The moment that the slider has asked for, until Python has gone there. @type {number | undefined} */
let wanted;
/** Whether the next run is to stop before its first statement. */
let startsWithStep = false;
/** Whether the program that is running was compiled. */
let isCompiled = false;

// The controls

/**
 * @param {string} id
 * @param {string} label
 * @param {string} key
 * @param {string} outline
 * @param {() => unknown} job
 */
function control(id, label, key, outline, job) {
  const properties = { id, className: "button", title: `${label} (${key})`, ariaLabel: label };
  const button = make("button", properties, icon(outline), make("span", {}, label));
  button.ariaKeyShortcuts = key;
  onPress(button, () => button.ariaDisabled !== "true" && job());
  return button;
}

/** @param {string} name An `Order`, in ../debugged_player.py. */
function order(name) {
  wanted = undefined;
  player.carryOn();
  player.python.tell("order", name);
}

/** @param {number} moment */
function goTo(moment) {
  wanted = moment < Number(slider.max) ? moment : LATEST;
  player.carryOn();
  player.python.tell("go_to", wanted);
}

function carryOn() {
  order("continue");
  player.focus();
}

/**
 * If no program is under way, a step starts it.
 * @param {string} name
 */
async function step(name) {
  if (state !== "stopped" || view?.canContinue) {
    order(name);
    return;
  }
  startsWithStep = true;
  await run({ takesKeys: false }).finally(() => (startsWithStep = false));
}

const buttons = {
  pause: control("debug-pause", "Pause", "F5", "M9 6v12M15 6v12", () => order("pause")),
  continue: control("debug-continue", "Continue", "F5", "M6 6v12M11 6v12l9-6z", carryOn),
  step: control("debug-step", "Step", "F11", "M12 4v10m-4-4 4 4 4-4m-4 10h0", () => step("step")),
  over: control("debug-over", "Over", "F10", "M4 14a8 8 0 0 1 15.500-2M20 7v5h-5m-3 6h0", () => step("over")),
  out: control("debug-out", "Out", "Shift+F11", "M12 15V4M8 8l4-4 4 4m-4 12h0", () => order("out")),
  back: control("debug-back", "Back", "F7", "m14 6-6 6 6 6", () => order("back")),
  forward: control("debug-forward", "Forward", "Shift+F7", "m10 6 6 6-6 6", () => goTo(slider.valueAsNumber + 1)),
};
const slider = make("input", { id: "moment", type: "range", min: "0", max: "0", ariaLabel: "The moment of the run" });
const heatSwitch = make("input", { id: "heat", type: "checkbox" });
const status = make("p", { id: "debug-status" });
const lists = make("div", { id: "debug-lists", tabIndex: 0, role: "group", ariaLabel: "Variables and calls" });

panel.element.append(
  make("div", { id: "timeline" }, buttons.back, slider, buttons.forward),
  make(
    "div",
    { id: "stepping" },
    ...[buttons.pause, buttons.continue, buttons.step, buttons.over, buttons.out],
    make("label", { title: "Show each row's share of the time, in the margin" }, heatSwitch, "Heat"),
  ),
  status,
  lists,
  make("p", { id: "not-debugged" }, "The debugger follows BASIC as it is interpreted. Switch Compiled off to use it."),
);

slider.addEventListener("pointerdown", () => state === "running" && order("pause"));
slider.addEventListener("input", () => goTo(slider.valueAsNumber));
heatSwitch.addEventListener("change", () => {
  showHeat([]);
  tellWhatIsShown();
});

// This listens on the way down, so that it comes before the Spectrum's keys and the editor's.
addEventListener(
  "keydown",
  (event) => {
    const key = (event.shiftKey ? "Shift+" : "") + event.key;
    const button = Object.values(buttons).find((each) => each.ariaKeyShortcuts === key && !each.hidden);
    if (button && panel.isOpen && !isCompiled && !(event.ctrlKey || event.altKey || event.metaKey)) {
      event.preventDefault();
      event.stopPropagation();
      button.click();
    }
  },
  true,
);

// What Python is told

function whatIsShown() {
  return [panel.isOpen && !isCompiled, heatSwitch.checked && !isCompiled, elementsWanted];
}

function tellWhatIsShown() {
  player.python.tell("watch", ...whatIsShown());
}

new MutationObserver(tellWhatIsShown).observe(panel.element, { attributeFilter: ["hidden"] });
breakpointListeners.push(() => workspace.started && !isCompiled && player.python.tell("set_breakpoints", breakpointPlaces()));
startOptions.push(() => {
  wanted = undefined;
  isCompiled = byId("compiled").ariaPressed === "true";
  panel.element.classList.toggle("compiled", isCompiled);
  showHeat([]);
  return { breakpoints: isCompiled ? [] : breakpointPlaces(), shown: whatIsShown(), steps: startsWithStep };
});

// What it says

player.updateListeners.push((update) => {
  state = update.state ?? state;
  if (update.heat && heatSwitch.checked && workspace.started) {
    showHeat(JSON.parse(update.heat));
  }
  if (update.debugger) {
    view = JSON.parse(update.debugger);
    showLists();
  }
  if (update.debugger || update.state) {
    showControls();
    showNext(state === "held" && workspace.started ? view?.next?.place : null).catch(complain);
  }
  if (update.state === "held" && !panel.isOpen) {
    panel.open();
  }
  if (update.editing && state === "running" && panel.isOpen) {
    makeWayForInput();
  }
});

/** The program has come to an INPUT. On a phone the panel has taken the keys' place, so it shuts until the next stop. */
function makeWayForInput() {
  const hadKeys = panel.element.contains(document.activeElement);
  if (byId("player").dataset.controls === "keys" && !byId("keys").getClientRects().length) {
    panel.close();
    showView("screen");
  }
  if (hadKeys || document.activeElement === document.body) {
    player.focus();
  }
}

function showControls() {
  const { moment = 0, length = 0, isInPast, canContinue, canStepOut } = view ?? {};
  const hadKeys = [buttons.pause, buttons.continue].some((each) => each === document.activeElement);
  const isRunning = state === "running";
  [buttons.pause.hidden, buttons.continue.hidden] = [!isRunning, isRunning];
  if (hadKeys) {
    (isRunning ? buttons.pause : buttons.continue).focus();
  }
  // A button that was really disabled would lose the keyboard.
  buttons.continue.ariaDisabled = String(!canContinue);
  buttons.out.ariaDisabled = String(!canStepOut);
  buttons.back.ariaDisabled = String(!moment);
  buttons.forward.ariaDisabled = String(!isInPast);
  slider.max = String(length);
  if (wanted === undefined || wanted === view?.wanted) {
    slider.value = String(moment);
    wanted = undefined;
  }
  const count = `${moment.toLocaleString("en")} of ${length.toLocaleString("en")}`;
  const next = state === "held" ? view?.next : undefined;
  const words = next ? (isInPast ? "Earlier" : (REASONS[view?.reason ?? ""] ?? "Paused")) : isRunning ? "Running" : "Ended";
  slider.ariaValueText = `${count}. ${next ? `${next.name} ${next.text}` : words}`;
  status.dataset.state = state;
  status.ariaLive = isRunning || document.activeElement === slider ? "off" : "polite";
  status.replaceChildren(
    make("b", {}, words),
    next ? statementButton(next) : make("span", {}, "Click a row's number for a breakpoint."),
    make("small", { title: "Statements run" }, count),
  );
}

/** @param {Statement} statement */
function statementButton({ name, text, place }) {
  const button = make("button", { className: "statement", disabled: !place }, make("i", {}, name), ` ${text}`);
  button.onclick = () => attempt(() => place && workspace.reveal(workspace.editor.sinceRun(place)));
  return button;
}

/** What the lists were last made from, so that they are left alone while it stays the same. */
let listed = "";
/** The value that each name had then. @type {Map<string, string>} */
let values = new Map();

function showLists() {
  const { variables = [], stack = [], depth = 0, registers, instructions } = view ?? {};
  const source = JSON.stringify([variables, stack, registers, instructions, state]);
  if (source === listed) {
    return;
  }
  const [before, focused] = [values, lists.contains(document.activeElement) && document.activeElement?.id];
  [listed, values] = [source, new Map()];

  /**
   * @param {Variable} variable
   * @returns {HTMLElement}
   */
  function entry({ name, value, key, elements, hasMore }) {
    const isChanged = state === "held" && (before.get(name) ?? value) !== value;
    const shown = make("dd", { className: isChanged ? "changed" : "", title: value }, value);
    values.set(name, value);
    if (!key) {
      return make("div", { className: /^["a-z]/.test(value) && value.length + name.length > 14 ? "long" : "" }, make("dt", {}, name), shown);
    }
    const isOpen = Boolean(elementsWanted[key]);
    const opener = arrayButton(`array-${key}`, name, key, isOpen ? 0 : PAGE);
    opener.ariaExpanded = String(isOpen);
    const more = hasMore ? [arrayButton(`more-${key}`, "More", key, elementsWanted[key] + PAGE)] : [];
    const opened = () => make("dd", {}, make("dl", {}, ...(elements ?? []).map(entry)), ...more);
    return make("div", { className: isOpen ? "array open" : "array" }, make("dt", {}, opener), isOpen ? opened() : shown);
  }

  /** @type {(title: string, ...children: Node[]) => Node[]} */
  const section = (title, ...children) => (children.length ? [make("h3", {}, title), ...children] : []);
  const rows = (instructions ?? []).map(([name, text, isNext]) =>
    make("div", { className: isNext ? "statement next-statement" : "statement" }, make("i", {}, name), ` ${text}`),
  );
  const tables = [
    ...(registers ? section("Registers", make("dl", {}, ...registers.map(entry))) : []),
    ...section("Variables", variables.length ? make("dl", {}, ...variables.map(entry)) : make("p", {}, "None yet.")),
  ];
  const calls = stack.length ? stack.map(statementButton) : [make("p", {}, "No GO SUB.")];
  const title = depth > stack.length ? `Called from (${depth} deep)` : "Called from";
  const places = [...section("Machine code", ...rows), ...section(title, ...calls)];
  lists.replaceChildren(make("div", {}, ...tables), make("div", {}, ...places));
  if (focused) {
    (document.getElementById(focused) ?? lists).focus({ preventScroll: true });
  }
}

/**
 * A button that changes how many of an array's elements are on show. It acts as the mouse goes down, since
 * while the program runs it may have been replaced before the mouse comes up.
 * @param {string} id
 * @param {string} text
 * @param {string} key
 * @param {number} count
 */
function arrayButton(id, text, key, count) {
  const button = make("button", { id }, text);
  const act = () => {
    elementsWanted[key] = count;
    tellWhatIsShown();
  };
  button.onmousedown = (event) => {
    event.preventDefault();
    act();
  };
  button.onclick = (event) => event.detail || act();
  return button;
}
