// Gamepads, and the pad on the screen. They are the Kempston joystick if there is one, and otherwise five keys.

import { byId, make, settings } from "#page/dom.js";
import { orElse } from "#page/store.js";
import { whileHeld } from "#page/touch-keys.js";

/** @import { Python } from "#page/python.js" */
/** @import { Store } from "#page/store.js" */
/** @import { Direction } from "#page/types.d.ts" */

/** @type {Direction[]} */
const DIRECTIONS = ["up", "down", "left", "right", "fire"];
const DEAD_ZONE = 0.5;
/** In the standard layout of a gamepad. Every other button fires. @type {Record<number, string>} */
const BUTTONS = { 9: "start", 12: "up", 13: "down", 14: "left", 15: "right" };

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

  /** @param {Python} python */
  constructor(python) {
    this.#python = python;
    for (const direction of DIRECTIONS) {
      this.#addChoice(direction);
    }
    for (const button of byId("pad").querySelectorAll("button")) {
      whileHeld(button, (isDown) => {
        button.classList.toggle("down", isDown);
        this.#touched[isDown ? "add" : "delete"](button.value);
        this.#update();
      });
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
    DIRECTIONS.forEach((direction, index) => {
      const choice = this.#choices.get(direction);
      if (choice) {
        choice.value = store.get(direction) ?? keys[index];
      }
    });
  }

  /** @param {Direction} direction */
  #addChoice(direction) {
    const keys = settings.keyboard.flat().map(({ key }) => key);
    keys.sort((first, second) => first.length - second.length || first.localeCompare(second));
    const choice = make("select", {}, ...keys.map((key) => new Option(key.toUpperCase(), key)));
    choice.addEventListener("change", () => this.#store?.set(direction, choice.value));
    byId("pad-keys").append(make("label", {}, direction, choice));
    this.#choices.set(direction, choice);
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
    const [old, pushed] = [this.#pushed, new Set([...this.#touched, ...gamepads().flatMap(pushedOn)])];
    const changed = [...new Set([...old, ...pushed])].filter((name) => old.has(name) !== pushed.has(name));
    this.#pushed = pushed;
    for (const name of changed) {
      const key = this.#choices.get(name)?.value ?? "ENTER";
      if (this.isJoystick && name !== "start") {
        this.#python.tell(
          "push",
          DIRECTIONS.filter((each) => pushed.has(each)),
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
  const stick = { left: x < -DEAD_ZONE, right: x > DEAD_ZONE, up: y < -DEAD_ZONE, down: y > DEAD_ZONE };
  return [
    ...Object.entries(stick).flatMap(([direction, isPushed]) => (isPushed ? [direction] : [])),
    ...buttons.flatMap((button, index) => (button.pressed ? [BUTTONS[index] ?? "fire"] : [])),
  ];
}
