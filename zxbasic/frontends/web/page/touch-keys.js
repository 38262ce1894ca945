// The Spectrum's forty keys on the screen. Each is down for as long as a finger is on it.

import { make, settings } from "#page/dom.js";

/** @import { Python } from "#page/python.js" */

const SHIFTS = ["CAPS", "SYMBOL"];
/** @type {Record<string, string>} */
const LABELS = { CAPS: "CAPS", SYMBOL: "SYM", ENTER: "ENTER", SPACE: "SPACE" };

/**
 * Follow each finger that comes down on an element, wherever it then goes.
 * @param {HTMLElement} element
 * @param {(fingers: PointerEvent[]) => void} onChange Is given the latest event of each finger that is down.
 */
export function followFingers(element, onChange) {
  /** @type {Map<number, PointerEvent>} */
  const fingers = new Map();
  const note = (/** @type {PointerEvent} */ event) => onChange([...fingers.set(event.pointerId, event).values()]);
  element.addEventListener("pointerdown", (event) => {
    event.preventDefault(); // the screen keeps the focus
    element.setPointerCapture(event.pointerId);
    note(event);
  });
  element.addEventListener("pointermove", (event) => fingers.has(event.pointerId) && note(event));
  for (const lifting of /** @type {const} */ (["pointerup", "pointercancel"])) {
    element.addEventListener(lifting, (event) => fingers.delete(event.pointerId) && onChange([...fingers.values()]));
  }
  for (const unwanted of ["contextmenu", "mousedown"]) {
    element.addEventListener(unwanted, (event) => event.preventDefault());
  }
}

/**
 * A screen reader presses a button with a click alone, and no finger.
 * @param {HTMLButtonElement} button
 * @param {(isDown: boolean) => void} onChange
 */
export function followScreenReader(button, onChange) {
  button.addEventListener("click", (event) => {
    if (event.detail === 0) {
      onChange(true);
      onChange(false);
    }
  });
}

export class TouchKeys {
  #isEditing = false;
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

  /** While a line is being edited, a tap on a shift holds it for the next key, so that one finger can type. */
  get isEditing() {
    return this.#isEditing;
  }

  set isEditing(isEditing) {
    this.#isEditing = isEditing;
    if (!isEditing) {
      this.#release(...this.#latched);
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
    let wasDown = false;
    const change = (/** @type {boolean} */ isDown) => {
      if (isDown && !wasDown) {
        this.#press(key);
      } else if (wasDown && !isDown) {
        this.#lift(key);
      }
      wasDown = isDown;
    };
    followFingers(button, (fingers) => change(fingers.length > 0));
    followScreenReader(button, change);
    return button;
  }

  /** @param {string} key */
  #press(key) {
    if (key === "SPACE") {
      this.#release(...this.#latched); // it is BREAK only with a finger on CAPS SHIFT
    }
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
    this.#release(key, ...this.#latched);
  }

  /** @param {string[]} keys */
  #release(...keys) {
    for (const key of keys) {
      this.#python.tell("key_up", `touch ${key}`);
      this.#down.delete(key);
      this.#latched.delete(key);
      this.#buttons.get(key)?.classList.remove("down");
    }
  }
}
