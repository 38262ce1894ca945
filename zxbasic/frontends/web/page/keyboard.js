// The user's own keyboard. ../events.py decides what each key means.

/** @import { Python } from "#page/python.js" */

/** These would scroll the page, or go back, if they were left to the browser. */
const TAKEN = /^(.|Enter|Backspace|Delete|Home|End|Page(Up|Down)|Arrow\w+)$/u;

/**
 * @param {HTMLElement} screen Keys go to the machine while this has the focus.
 * @param {Python} python
 * @param {() => boolean} isTabFire
 * @param {() => void} pressBreak
 */
export function listenToKeyboard(screen, python, isTabFire, pressBreak) {
  screen.addEventListener("keydown", (event) => {
    const { key, shiftKey, ctrlKey, altKey, metaKey } = event;
    const isShortcut = metaKey || ctrlKey !== altKey; // both together are AltGr
    // A Mac reports no keyup while Cmd is down. Shift+Tab always leaves the screen.
    if (metaKey || (key === "Tab" && (shiftKey || !isTabFire()))) {
      return;
    }
    if (key === "Escape") {
      pressBreak();
    } else {
      python.tell("key_down", { key, code: sourceOf(event), shiftKey, ctrlKey, altKey, metaKey });
    }
    if (!isShortcut && (TAKEN.test(key) || key === "Tab")) {
      event.preventDefault();
    }
  });
  screen.addEventListener("keyup", (event) => python.tell("key_up", sourceOf(event)));
  screen.addEventListener("blur", () => python.tell("release_all"));
  document.addEventListener("paste", (event) => {
    if (document.activeElement === screen) {
      python.tell("paste", event.clipboardData?.getData("text") ?? "");
    }
  });
}

/**
 * Some keyboards on screens, and tools that type for the user, give no code.
 * @param {KeyboardEvent} event
 */
function sourceOf(event) {
  return event.code || event.key.toLowerCase();
}
