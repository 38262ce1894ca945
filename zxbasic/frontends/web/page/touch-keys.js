// The Spectrum's forty keys on the screen. Each is down for as long as a finger is on it.

import { make, settings } from "#page/dom.js";

/** @import { Python } from "#page/python.js" */

const SHIFTS = ["CAPS", "SYMBOL"];
/** @type {Record<string, string>} */
const LABELS = { CAPS: "CAPS", SYMBOL: "SYM", ENTER: "ENTER", SPACE: "SPACE" };

/**
 * Have a button act while it is held, by any number of fingers or by the keyboard.
 * @param {HTMLButtonElement} button
 * @param {(isDown: boolean) => void} onChange
 */
export function whileHeld(button, onChange) {
  const fingers = new Set();
  button.addEventListener("pointerdown", (event) => {
    event.preventDefault(); // the screen keeps the focus
    button.setPointerCapture(event.pointerId);
    if (fingers.add(event.pointerId).size === 1) {
      onChange(true);
    }
  });
  button.addEventListener("lostpointercapture", (event) => {
    if (fingers.delete(event.pointerId) && !fingers.size) {
      onChange(false);
    }
  });
  button.addEventListener("click", (event) => {
    if (event.detail === 0) {
      [true, false].forEach((isDown) => onChange(isDown));
    } // no pointer: a screen reader
  });
  for (const unwanted of ["contextmenu", "mousedown"]) {
    button.addEventListener(unwanted, (event) => event.preventDefault());
  }
}

export class TouchKeys {
  /** While a line is being edited, a tap on a shift holds it for the next key, so that one finger can type. */
  isEditing = false;

  #python;
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  /** @type {Set<string>} */
  #down = new Set();
  /** Shifts that no finger is on. @type {Set<string>} */
  #latched = new Set();
  /** The shift that was pressed last, until another key is. */
  #unusedShift = "";

  /**
   * @param {HTMLElement} container
   * @param {Python} python
   */
  constructor(container, python) {
    this.#python = python;
    for (const row of settings.keyboard) {
      container.append(make("div", { className: "row" }, ...row.map((legends) => this.#button(legends))));
    }
  }

  /** @param {{ key: string, symbol: string, caps: string }} legends */
  #button({ key, symbol, caps }) {
    const button = make(
      "button",
      { type: "button", className: key in LABELS ? "key named" : "key", ariaLabel: key, tabIndex: -1 },
      make("span", { className: "caps" }, caps),
      make("span", { className: "symbol" }, symbol),
      make("span", { className: "main" }, LABELS[key] ?? key.toUpperCase()),
    );
    button.dataset.key = key;
    this.#buttons.set(key, button);
    whileHeld(button, (isDown) => (isDown ? this.#press(key) : this.#lift(key)));
    return button;
  }

  /** @param {string} key */
  #press(key) {
    const wasLatched = this.#latched.delete(key);
    this.#unusedShift = SHIFTS.includes(key) && !wasLatched ? key : "";
    const shifts = SHIFTS.filter((shift) => this.#down.has(shift));
    this.#python.tell("spectrum_key_down", `touch ${key}`, key, shifts);
    this.#down.add(key);
    this.#buttons.get(key)?.classList.add("down");
  }

  /** @param {string} key */
  #lift(key) {
    if (this.isEditing && key === this.#unusedShift) {
      this.#latched.add(key);
      return;
    }
    for (const each of [key, ...this.#latched]) {
      this.#python.tell("key_up", `touch ${each}`);
      this.#down.delete(each);
      this.#buttons.get(each)?.classList.remove("down");
    }
    this.#latched.clear();
  }
}
