// The printer's paper, which both pages show: the ZX Printer's dots, or the text of the 128K's serial printer.

import { make } from "#page/dom.js";

/** @import { Printed, Update } from "#page/types.d.ts" */

const WIDTH = 256;
/** The most pieces that are kept. A piece is a line of text, or a COPY. */
const MOST_PIECES = 1500;

export class Paper {
  element = make("div", { className: "paper", role: "log", ariaLabel: "The printer's paper" });
  /**
   * The paper has gone from blank to printed, or back.
   * @type {(isPrinted: boolean) => void}
   */
  onChange = () => {};

  /** Each piece, with the Spectrum's time when it was printed. @type {[number, HTMLElement][]} */
  #pieces = [];
  /** How many of them are on show. Going back in time hides the rest. */
  #shown = 0;

  /** @param {Update} update */
  show({ printed = [], seconds, state }) {
    const wasPrinted = this.#pieces.length > 0;
    if (state === "running") {
      this.#pieces.splice(this.#shown).forEach(([, piece]) => piece.remove());
    }
    for (const piece of printed) {
      this.#pieces.push([piece.seconds, this.element.appendChild(elementOf(piece))]);
    }
    this.#pieces.splice(0, this.#pieces.length - MOST_PIECES).forEach(([, piece]) => piece.remove());
    const shown = this.#pieces.findLastIndex(([time]) => time <= (seconds ?? Infinity)) + 1;
    if (seconds !== undefined && (shown !== this.#shown || printed.length)) {
      this.#shown = shown;
      this.#pieces.forEach(([, piece], at) => piece.toggleAttribute("hidden", at >= shown));
      this.scrollToEnd();
    }
    if (wasPrinted !== this.#pieces.length > 0) {
      this.onChange(!wasPrinted);
    }
  }

  clear() {
    [this.#pieces, this.#shown] = [[], 0];
    this.element.replaceChildren();
    this.onChange(false);
  }

  scrollToEnd() {
    this.element.parentElement?.scrollTo(0, this.element.offsetHeight);
  }
}

/** @param {Printed} piece */
function elementOf({ dots, text }) {
  if (!dots.length) {
    return make("pre", {}, `${text}\n`);
  }
  const image = new ImageData(WIDTH, (8 * dots.length) / WIDTH);
  for (let dot = 0; dot < 8 * dots.length; dot++) {
    image.data[4 * dot + 3] = (dots[dot >> 3] << (dot & 7)) & 128 ? 255 : 0;
  }
  const canvas = make("canvas", { width: WIDTH, height: image.height }, `${text}\n`);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
