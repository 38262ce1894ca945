// Draws the display file, with pixels that are all the same size, and keeps its text for screen readers.

import { byId } from "#page/dom.js";

/** @import { Update } from "#page/types.d.ts" */

const WIDTH = 256;
const HEIGHT = 192;
const ATTRIBUTES = 6144;
/** The least border that is kept on each side, in the Spectrum's pixels. */
const LEAST_BORDER = 8;
/** Milliseconds for which the text must stay the same before a screen reader is told of it. */
const SETTLING_TIME = 600;

/** Red, green and blue for colours 0 to 7, and then for the same colours with BRIGHT 1. */
const PALETTE = [215, 255].flatMap((level) =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((colour) => [2, 4, 1].map((bit) => (colour & bit ? level : 0))),
);
const PIXELS = new Uint32Array(Uint8Array.from(PALETTE.flatMap((rgb) => [...rgb, 255])).buffer);

class Screen {
  #border = byId("screen");
  #canvas = byId("picture", HTMLCanvasElement);
  #image = new ImageData(WIDTH, HEIGHT);
  /** @type {Uint8Array} */
  #display = new Uint8Array(ATTRIBUTES + 768);
  #flash = false;
  /** The time on the Spectrum's clock until which a poster hides its screen. */
  #posterEnd = -1;
  #borderColour = 0;
  #announced = [""];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #announcing;

  constructor() {
    new ResizeObserver(() => this.#fit()).observe(this.#border);
    addEventListener("resize", () => this.#fit()); // zooming changes the size of a pixel, and maybe nothing else
  }

  /**
   * Show a picture until the Spectrum has run for so many seconds.
   * @param {Uint8Array} display
   * @param {number} border
   * @param {number} seconds
   */
  showPoster(display, border, seconds) {
    [this.#display, this.#borderColour, this.#posterEnd] = [display, border, seconds];
    this.#draw();
    byId("player").dataset.poster = "";
  }

  /** @param {Update} update */
  show({ display, flash, border, text, seconds, state }) {
    this.#display = display ?? this.#display;
    this.#flash = flash ?? this.#flash;
    this.#borderColour = border ?? this.#borderColour;
    const hadPoster = this.#posterEnd >= 0;
    if (state === "stopped" || (seconds ?? 0) >= this.#posterEnd) {
      this.#posterEnd = -1;
      if (hadPoster || display || flash !== undefined || border !== undefined) {
        this.#draw();
      }
    }
    if (text !== undefined) {
      this.#showText(text);
    }
  }

  #draw() {
    const pixels = new Uint32Array(this.#image.data.buffer);
    for (let y = 0, at = 0; y < HEIGHT; y++) {
      // The display file runs by third of the screen, then pixel row within a cell, then row of cells.
      const line = ((y & 0xc0) << 5) | ((y & 7) << 8) | ((y & 0x38) << 2);
      for (let column = 0; column < WIDTH / 8; column++) {
        const attribute = this.#display[ATTRIBUTES + (y >> 3) * 32 + column];
        const paper = (attribute >> 3) & 15;
        const ink = (attribute & 7) | (paper & 8);
        const dots = this.#display[line + column] ^ (this.#flash && attribute & 0x80 ? 255 : 0);
        for (let bit = 128; bit; bit >>= 1) {
          pixels[at++] = PIXELS[dots & bit ? ink : paper];
        }
      }
    }
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    this.#border.style.background = `rgb(${PALETTE[this.#borderColour].join(" ")})`;
  }

  /** Each pixel gets a whole number of the device's, and the border takes the rest. Below two, size matters more. */
  #fit() {
    const { width, height } = this.#border.getBoundingClientRect();
    const room = Math.min(width / (WIDTH + 2 * LEAST_BORDER), height / (HEIGHT + 2 * LEAST_BORDER));
    const dots = room * devicePixelRatio;
    const scale = (dots < 2 ? dots : Math.floor(dots)) / devicePixelRatio;
    const centred = (/** @type {number} */ spare) =>
      Math.round((spare / 2) * devicePixelRatio) / devicePixelRatio;
    Object.assign(this.#canvas.style, {
      width: `${WIDTH * scale}px`,
      height: `${HEIGHT * scale}px`,
      left: `${centred(width - WIDTH * scale)}px`,
      top: `${centred(height - HEIGHT * scale)}px`,
    });
  }

  /** @param {string} text */
  #showText(text) {
    byId("screen-text").textContent = text;
    clearTimeout(this.#announcing);
    this.#announcing = setTimeout(() => {
      const rows = text.split("\n").map((row) => row.replaceAll("▒", " ").trim());
      byId("new-text").textContent = rows.filter((row) => row && !this.#announced.includes(row)).join("\n");
      this.#announced = rows;
    }, SETTLING_TIME);
  }
}

export const screen = new Screen();
