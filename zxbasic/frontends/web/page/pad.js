// Gamepads, and the pad on the screen. They are the Kempston joystick if there is one, and otherwise keys.

import { byId, make, settings } from "#page/dom.js";
import { orElse } from "#page/store.js";
import { followFingers, followScreenReader } from "#page/touch-keys.js";

/** @import { Python } from "#page/python.js" */
/** @import { Store } from "#page/store.js" */

const JOYSTICK = ["up", "down", "left", "right", "fire"];
/** Only a game that needs a sixth key has the second button. */
const SECOND = "fire 2";
const CONTROLS = [...JOYSTICK, SECOND];
/** In the standard layout of a gamepad. Every other button fires. @type {Record<number, string>} */
const BUTTONS = { 1: SECOND, 9: "start", 12: "up", 13: "down", 14: "left", 15: "right" };
const DEAD_ZONE = 0.5;
/** How far a thumb may be from the middle of the arrows and still steer, if their tips are at 1. */
const [NEAREST, FURTHEST] = [0.15, 1.5];

export class Pad {
  isJoystick = false;

  #python;
  /** Where the user's choice of keys is kept. @type {Store | undefined} */
  #store;
  /** @type {Map<string, HTMLSelectElement>} */
  #choices = new Map();
  /** @type {Set<string>} */
  #touched = new Set();
  /** @type {Set<string>} */
  #pushed = new Set();
  #isPolling = false;
  #hasSecond = false;
  #buttons = byId("pad").querySelectorAll("button");

  /** @param {Python} python */
  constructor(python) {
    this.#python = python;
    for (const control of CONTROLS) {
      this.#addChoice(control);
    }
    followFingers(byId("pad"), (fingers) => this.#touch(fingers.flatMap((finger) => this.#under(finger))));
    for (const button of this.#buttons) {
      followScreenReader(button, (isDown) => this.#touch(isDown ? [button.value] : []));
    }
    addEventListener("gamepadconnected", () => this.#isPolling || this.#poll());
  }

  /**
   * @param {boolean} isJoystick
   * @param {string[]} keys The game's own keys, which the user may have changed.
   * @param {Store} store
   */
  setUp(isJoystick, keys, store) {
    [this.isJoystick, this.#store, this.#pushed] = [isJoystick, store, new Set()];
    byId("pad-keys").hidden = isJoystick;
    byId("pad-is-joystick").hidden = !isJoystick;
    this.#hasSecond = keys.length === CONTROLS.length;
    byId("pad").classList.toggle("has-second", this.#hasSecond);
    [...this.#choices].forEach(([control, choice], index) => {
      choice.value = store.get(control) ?? keys[index];
      choice.disabled = index >= keys.length;
    });
  }

  /** @param {string} control */
  #addChoice(control) {
    const keys = settings.keyboard.flat().map(({ key }) => key);
    keys.sort((first, second) => first.length - second.length || first.localeCompare(second));
    const choice = make("select", {}, ...keys.map((key) => new Option(key.toUpperCase(), key)));
    choice.addEventListener("change", () => this.#store?.set(control, choice.value));
    byId("pad-keys").append(make("label", {}, control, choice));
    this.#choices.set(control, choice);
  }

  /**
   * What a finger presses. Only the joystick has diagonals, since INKEY$ gives nothing for two keys at once.
   * @param {PointerEvent} finger
   */
  #under({ clientX, clientY }) {
    const button = document.elementFromPoint(clientX, clientY)?.closest("#pad > button");
    if (button instanceof HTMLButtonElement) {
      return [button.value];
    }
    const { left, top, width, height } = byId("arrows").getBoundingClientRect();
    const [x, y] = [(2 * (clientX - left)) / width - 1, (2 * (clientY - top)) / height - 1];
    const reach = Math.max(Math.abs(x), Math.abs(y));
    if (reach < NEAREST || reach > FURTHEST) {
      return [];
    }
    return directionsOf(x, y, this.isJoystick ? reach / 2 : reach).slice(0, this.isJoystick ? 2 : 1);
  }

  /** @param {string[]} names All that fingers are on. */
  #touch(names) {
    this.#touched = new Set(names);
    for (const button of this.#buttons) {
      button.classList.toggle("down", this.#touched.has(button.value));
    }
    this.#update();
  }

  /** A gamepad sends no events, so it is looked at each frame while there is one. */
  #poll() {
    this.#update();
    this.#isPolling = gamepads().length > 0;
    if (this.#isPolling) {
      requestAnimationFrame(() => this.#poll());
    }
  }

  #update() {
    const names = [...this.#touched, ...gamepads().flatMap(pushedOn)];
    const pushed = new Set(names.map((name) => (name === SECOND && !this.#hasSecond ? "fire" : name)));
    const old = this.#pushed;
    const changed = [...new Set([...old, ...pushed])].filter((name) => old.has(name) !== pushed.has(name));
    this.#pushed = pushed;
    for (const name of changed) {
      const key = this.#choices.get(name)?.value ?? "ENTER";
      if (this.isJoystick && JOYSTICK.includes(name)) {
        this.#python.tell(
          "push",
          JOYSTICK.filter((each) => pushed.has(each)),
        );
      } else if (pushed.has(name)) {
        this.#python.tell("spectrum_key_down", `pad ${name}`, key, []);
      } else {
        this.#python.tell("key_up", `pad ${name}`);
      }
    }
  }
}

/** A page that is framed, or not secure, may be refused them. */
function gamepads() {
  return orElse(() => navigator.getGamepads(), []).filter((gamepad) => gamepad !== null);
}

/** @param {Gamepad} gamepad */
function pushedOn({ axes: [x, y], buttons }) {
  return [
    ...directionsOf(x, y, DEAD_ZONE),
    ...buttons.flatMap((button, index) => (button.pressed ? [BUTTONS[index] ?? "fire"] : [])),
  ];
}

/**
 * The directions in which a stick has gone at least as far as `least`.
 * @param {number} x
 * @param {number} y
 * @param {number} least
 */
function directionsOf(x, y, least) {
  const distances = Object.entries({ left: -x, right: x, up: -y, down: y });
  return distances.filter(([, distance]) => distance >= least).map(([direction]) => direction);
}
