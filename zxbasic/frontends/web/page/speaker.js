// Plays the samples that ../../sound/mixer.py makes, one block after another.

/** @import { Update } from "#page/types.d.ts" */

const RATE = 44100;
/** Seconds by which sound is delayed, so that a late frame leaves no gap. */
const RESERVE = 0.08;
/** If more seconds of sound than this are waiting, new blocks are dropped. */
const LONGEST_DELAY = 1;

export class Speaker {
  /** @type {AudioContext | undefined} */
  #context;
  /** When the next block is due, on the context's clock. */
  #next = 0;

  get isOpen() {
    return this.#context !== undefined;
  }

  /** A browser allows sound only from a touch, a click or a key, so call this from each. */
  open() {
    if (navigator.audioSession) {
      navigator.audioSession.type = "playback"; // or else an iPhone whose ringer is silenced plays nothing
    }
    try {
      this.#context ??= new AudioContext({ sampleRate: RATE });
    } catch {
      return; // there is no sound device, and the game goes on without one
    }
    if (this.#context.state !== "running") {
      this.#context.resume().catch(() => {});
    }
  }

  /** @param {Update} update */
  play({ sound, silence = 0 }) {
    const context = this.#context;
    if (context?.state !== "running") {
      return;
    }
    const now = context.currentTime;
    if (!sound) {
      // The two clocks drift apart. Silence is where they are brought together, unheard.
      this.#next = Math.min(this.#next + silence / RATE, Math.max(this.#next, now + 2 * RESERVE));
      return;
    }
    if (this.#next > now + LONGEST_DELAY) {
      return;
    }
    if (this.#next < now + RESERVE / 8) {
      this.#next = now + RESERVE;
    }
    const samples = Float32Array.from(new Int16Array(sound.buffer), (sample) => sample / 32768);
    const buffer = context.createBuffer(1, samples.length, RATE);
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    const first = Math.round(this.#next * RATE); // a block that starts between two samples would click
    source.start(first / RATE);
    this.#next = (first + samples.length) / RATE;
  }
}
