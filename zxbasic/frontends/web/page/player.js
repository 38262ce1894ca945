// The Spectrum in player.html, which both pages have: its screen, sound, keys and buttons.

import { byId, messageOf } from "#page/dom.js";
import { listenToKeyboard } from "#page/keyboard.js";
import { Pad } from "#page/pad.js";
import { Paper } from "#page/paper.js";
import { FETCHING, Python } from "#page/python.js";
import { screen } from "#page/screen.js";
import { Speaker } from "#page/speaker.js";
import { PLACE, Store } from "#page/store.js";
import { TouchKeys } from "#page/touch-keys.js";

/** @import { Ending, ScreenEdit, Update } from "#page/types.d.ts" */

const NOT_KEPT = "The browser would not keep what was saved, so it will last only until the page is closed.";

export class Player {
  python = new Python();
  paper = new Paper();
  /** Each is given every update. @type {((update: Update) => void)[]} */
  updateListeners = [];
  /** @type {(ending: Ending) => void} */
  onEnding = () => {};
  /** @type {(line: ScreenEdit) => void} */
  onTyped = () => {};

  #element = byId("player");
  #speaker = new Speaker();
  #keys = new TouchKeys(byId("keys"), this.python);
  #pad = new Pad(this.python);
  #plainArrows = byId("plain-arrows", HTMLInputElement);
  /** Names the program, for what the browser keeps of it. */
  #name = "";
  #saves = new Store(PLACE, "tapes");
  #isPaused = false;
  #isMuted = false;
  #isFullSpeed = false;

  /** @param {() => void} restart */
  constructor(restart) {
    this.python.onProgress = (fraction) => {
      byId("progress", HTMLProgressElement).value = fraction;
      if (fraction > FETCHING) {
        byId("loading-text").textContent = "Starting the Spectrum…";
      }
    };
    this.python.onUpdate = (update) => this.#show(update);
    this.python.onFailure = (message) => this.fail(message);
    listenToKeyboard(
      byId("screen"),
      this.python,
      () => this.#pad.isJoystick,
      () => this.pressBreak(),
    );
    for (const gesture of ["pointerup", "keydown"]) {
      addEventListener(gesture, () => this.#openSound(), true);
    }
    this.#plainArrows.addEventListener("change", () => this.#configure());
    this.#onClick("pause", () => this.#pause(!this.#isPaused));
    this.#onClick("paused", () => this.#pause(false));
    this.#onClick("go-on", () => this.python.tell("go_on_without_file"));
    this.#onClick("restart", restart);
    this.#onClick("break", () => this.pressBreak());
    this.#onClick("mute", () => this.#mute(!this.#isMuted));
    this.#onClick("controls", () => this.#showNextControls());
    this.#onClick("full-screen", () => this.#toggleFullScreen());
    byId("full-screen").hidden = !document.fullscreenEnabled;
    byId("help").addEventListener("click", () => byId("help-panel", HTMLDialogElement).showModal());
    byId("help-panel").addEventListener("close", () => this.focus());
    byId("retry").addEventListener("click", () => location.reload());
    this.#element.dataset.controls = matchMedia("(pointer: coarse)").matches ? "keys" : "none";
  }

  /**
   * Start Python, showing the progress. Resolves to whether it has started; if not, the page says why.
   * @param {string} host
   */
  async boot(host) {
    try {
      await this.python.boot(host);
      return true;
    } catch (error) {
      this.fail(messageOf(error));
      return false;
    }
  }

  /**
   * Have the host start a program on a new machine. Throws if it refuses.
   * @param {string} name
   * @param {unknown} program What the host's `start` takes.
   * @param {unknown[]} options What it takes after the saved files.
   */
  async start(name, program, ...options) {
    const saves = new Store(PLACE, "tapes", name);
    await this.python.ask("start", program, saves.files(), ...options);
    this.paper.clear();
    [this.#name, this.#saves] = [name, saves];
    this.notify("");
    this.#pause(false);
  }

  focus() {
    byId("screen").focus({ preventScroll: true });
  }

  /** End any pause. */
  carryOn() {
    if (this.#isPaused) {
      this.#pause(false);
    }
  }

  pressBreak() {
    this.carryOn();
    this.python.tell("press_break");
  }

  /** @param {boolean} isOn */
  setFullSpeed(isOn) {
    this.#isFullSpeed = isOn;
    this.#configure();
  }

  /** @param {string} text */
  notify(text) {
    if (byId("notice").textContent !== text) {
      byId("notice").textContent = text;
    }
  }

  /** @param {string} message */
  fail(message) {
    this.#element.dataset.state = "failed";
    byId("failure-text").textContent = message;
  }

  /** @param {Update} update */
  #show(update) {
    const { state, ending, caption, notices, saved } = update;
    screen.show(update);
    this.#speaker.play(update);
    this.#keys.isEditing = update.editing ?? this.#keys.isEditing;
    if (update.seconds !== undefined) {
      this.#element.dataset.seconds = update.seconds.toFixed(2);
    }
    if (update.pad) {
      this.#pad.setUp(Boolean(update.kempston), update.pad, new Store(PLACE, "pad", this.#name));
    }
    if (caption !== undefined) {
      byId("caption").textContent = caption;
    }
    if (state) {
      this.#element.dataset.state = state;
    }
    if (notices) {
      this.notify(notices.join("\n"));
    }
    if (saved && !this.#saves.setFiles(saved)) {
      this.notify(NOT_KEPT);
    }
    if (update.typed) {
      this.onTyped(update.typed);
    }
    if (ending) {
      byId("report").textContent = ending.report ?? "";
      byId("report").classList.toggle("failed", Boolean(ending.failed));
      if (!byId("go-on").hidden && !notices) {
        this.notify(""); // it was about the missing file
      }
      byId("go-on").hidden = !ending.can_go_on;
      this.onEnding(ending);
    }
    this.paper.show(update);
    this.updateListeners.forEach((listener) => listener(update));
  }

  /**
   * After a click, the keys go back to the Spectrum. Someone who came by Tab keeps their place.
   * @param {string} id
   * @param {() => void} action
   */
  #onClick(id, action) {
    byId(id).addEventListener("click", (event) => {
      action();
      if (event.detail > 0) {
        this.focus();
      }
    });
  }

  #configure() {
    const isAudible = this.#speaker.isOpen && !this.#isMuted;
    this.python.tell("configure", this.#isPaused, this.#isFullSpeed, isAudible, this.#plainArrows.checked);
  }

  #openSound() {
    const wasOpen = this.#speaker.isOpen;
    this.#speaker.open();
    if (!wasOpen) {
      this.#configure();
    }
  }

  /** @param {boolean} isOn */
  #pause(isOn) {
    this.#isPaused = isOn;
    byId("pause").ariaPressed = String(isOn);
    byId("paused").hidden = !isOn;
    this.#configure();
  }

  /** @param {boolean} isOn */
  #mute(isOn) {
    this.#isMuted = isOn;
    byId("mute").ariaPressed = String(isOn);
    this.#configure();
  }

  #showNextControls() {
    const { dataset } = this.#element;
    dataset.controls = dataset.controls === "keys" ? "pad" : dataset.controls === "pad" ? "none" : "keys";
  }

  #toggleFullScreen() {
    const change = document.fullscreenElement ? document.exitFullscreen() : this.#element.requestFullscreen();
    change.catch(() => this.notify("The browser would not show this page full screen."));
  }
}
