// A square of pixels to draw on, with a pointer or with the arrows and Space.

import { make } from "#page/dom.js";

/** The x, the y and the ink of each pixel that has been changed. @typedef {[number, number, boolean][]} Stroke */

/** @type {Record<string, [number, number]>} */
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class PixelGrid {
  /** @type {(stroke: Stroke) => void} */
  onStroke = () => {};
  element = make("div", { id: "pixels", role: "grid", ariaMultiSelectable: "true" });

  /** @type {HTMLElement[][]} */
  #cells = [];
  #cursor = [0, 0];
  /** While the pointer is down. It draws the opposite of the pixel that it began on. @type {Stroke | undefined} */
  #stroke;

  constructor() {
    this.element.addEventListener("pointerdown", (event) => {
      if (event.button === 0 && event.isPrimary) {
        this.element.setPointerCapture(event.pointerId);
        this.#moveTo(...this.#pixelAt(event));
        this.#stroke = [this.#flip()];
      }
    });
    this.element.addEventListener("pointermove", (event) => event.isPrimary && this.#dragTo(...this.#pixelAt(event)));
    for (const ending of ["pointerup", "pointercancel"]) {
      this.element.addEventListener(ending, () => {
        const stroke = this.#stroke;
        this.#stroke = undefined;
        if (stroke) {
          this.onStroke(stroke);
        }
      });
    }
    this.element.addEventListener("keydown", (event) => {
      const move = MOVES[event.key];
      if (move) {
        this.#moveTo(this.#cursor[0] + move[0], this.#cursor[1] + move[1]);
      } else if (event.key === " " || event.key === "Enter") {
        this.onStroke([this.#flip()]);
      } else {
        return;
      }
      event.preventDefault();
    });
  }

  /**
   * @param {string} title
   * @param {string[]} rows With "1" for ink.
   */
  show(title, rows) {
    this.element.ariaLabel = `${title}. The arrows move, and Space changes a pixel`;
    if (rows.length !== this.#cells.length) {
      this.#cells = rows.map((_, y) => rows.map((_, x) => make("div", { role: "gridcell", tabIndex: x + y ? -1 : 0 })));
      this.element.replaceChildren(...this.#cells.map((row) => make("div", { role: "row" }, ...row)));
      [this.#cursor, this.#stroke] = [[0, 0], undefined];
    }
    rows.forEach((row, y) => [...row].forEach((pixel, x) => this.#paint(x, y, pixel === "1")));
    this.#stroke?.forEach((pixel) => this.#paint(...pixel));
  }

  /**
   * @param {PointerEvent} event
   * @returns {[number, number]}
   */
  #pixelAt({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const size = this.#cells.length;
    return [Math.floor(((clientX - left) / width) * size), Math.floor(((clientY - top) / height) * size)];
  }

  /**
   * A quick pointer skips pixels, so those on the way are drawn too.
   * @param {number} x
   * @param {number} y
   */
  #dragTo(x, y) {
    const [startX, startY] = this.#cursor;
    const steps = Math.max(Math.abs(x - startX), Math.abs(y - startY));
    for (let step = 1; this.#stroke && this.#cells[y]?.[x] && step <= steps; step++) {
      const along = (/** @type {number} */ from, /** @type {number} */ to) => Math.round(from + ((to - from) * step) / steps);
      this.#moveTo(along(startX, x), along(startY, y));
      if (this.#isInk() !== this.#stroke[0][2]) {
        this.#stroke.push(this.#flip());
      }
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #moveTo(x, y) {
    this.#cell().tabIndex = -1;
    this.#cursor = [x, y].map((each) => Math.min(Math.max(each, 0), this.#cells.length - 1));
    this.#cell().tabIndex = 0;
    this.#cell().focus({ preventScroll: true });
  }

  #cell() {
    return this.#cells[this.#cursor[1]][this.#cursor[0]];
  }

  #isInk() {
    return this.#cell().ariaSelected === "true";
  }

  /** @returns {Stroke[number]} */
  #flip() {
    const [[x, y], isInk] = [this.#cursor, !this.#isInk()];
    this.#paint(x, y, isInk);
    return [x, y, isInk];
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {boolean} isInk
   */
  #paint(x, y, isInk) {
    const cell = this.#cells[y][x];
    cell.ariaSelected = String(isInk);
    cell.ariaLabel = `${isInk ? "Ink" : "Paper"}, row ${y + 1}, column ${x + 1}`;
  }
}
