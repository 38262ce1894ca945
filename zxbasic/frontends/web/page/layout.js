// The playground's frame: its message, its toolbar, its panels, and the two views that a phone has.

import { byId, icon, make, messageOf } from "#page/dom.js";

/** @param {string} text The message at the top of the page, or "" for none. */
export function notify(text) {
  byId("message-text").textContent = text;
  byId("message").hidden = !text;
  byId("message").classList.remove("refusal");
}

/** @param {unknown} error */
export function complain(error) {
  notify(messageOf(error));
  byId("message").classList.add("refusal");
}

/**
 * Do what the user has asked, and say in words what goes wrong.
 * @param {() => unknown} job
 */
export async function attempt(job) {
  notify("");
  try {
    await job();
  } catch (error) {
    complain(error);
  }
}

/**
 * A phone has room for one of them at a time.
 * @param {"listing" | "screen"} view
 */
export function showView(view) {
  document.body.dataset.view = view;
  for (const each of ["listing", "screen"]) {
    byId(`show-${each}`).ariaPressed = String(each === view);
  }
  showPanelStates();
}

/**
 * Have a button `attempt` a job. A click or a tap leaves the keyboard where it was, as on the Spectrum.
 * @param {HTMLElement} button
 * @param {() => unknown} job
 */
export function onPress(button, job) {
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => attempt(job));
}

/**
 * A button that does a job, as `onPress` says.
 * @param {string} label
 * @param {() => unknown} job
 */
export function makeButton(label, job, className = "button") {
  const button = make("button", { className }, label);
  onPress(button, job);
  return button;
}

/**
 * Add a button to the toolbar above the screen. On a phone it shows only its icon.
 * @param {string} id
 * @param {string} label
 * @param {string} outline The `d` of an SVG path, 24 units square.
 * @param {() => unknown} job
 */
export function addControl(id, label, outline, job) {
  const properties = { id, className: "button", title: label, ariaLabel: label };
  const button = make("button", properties, icon(outline), make("span", {}, label));
  onPress(button, job);
  byId("running").append(button);
  return button;
}

/** @type {Panel[]} */
const panels = [];

/** A section under the screen, with a button that opens and shuts it. One is open at a time. */
export class Panel {
  /** It has been opened. */
  onOpen = () => {};

  /**
   * @param {string} id Of its element. Its button's is this with "-button" after it.
   * @param {string} title
   * @param {"listing" | "both"} views On a phone, whether it is shown only with the listing.
   */
  constructor(id, title, views = "both") {
    this.element = make("section", { id, className: `panel with-${views}`, ariaLabel: title, hidden: true });
    this.button = make("button", { id: `${id}-button`, ariaExpanded: "false" }, title);
    this.button.setAttribute("aria-controls", id);
    this.button.addEventListener("click", () => (this.isInView ? this.close() : this.open()));
    byId("panel-buttons").append(this.button);
    byId("dock").append(this.element);
    panels.push(this);
  }

  get isOpen() {
    return !this.element.hidden;
  }

  get isInView() {
    return this.element.getClientRects().length > 0;
  }

  open() {
    panels.forEach((panel) => (panel.element.hidden = panel !== this));
    if (!this.isInView) {
      showView("listing");
    }
    showPanelStates();
    this.onOpen();
  }

  close() {
    if (this.element.contains(document.activeElement)) {
      this.button.focus();
    }
    this.element.hidden = true;
    showPanelStates();
  }
}

function showPanelStates() {
  panels.forEach((panel) => (panel.button.ariaExpanded = String(panel.isInView)));
  document.body.classList.toggle(
    "has-panel",
    panels.some((panel) => panel.isInView),
  );
}

addEventListener("resize", showPanelStates);
byId("dock").addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    panels.find((panel) => panel.isOpen)?.close();
  }
});
onPress(byId("dismiss"), () => {});
byId("show-listing").addEventListener("click", () => showView("listing"));
byId("show-screen").addEventListener("click", () => showView("screen"));
