// The printer's panel. It is offered once something has been printed.

import { Panel } from "#page/layout.js";
import { player } from "#page/running.js";

const panel = new Panel("printer", "Printer");
const { paper } = player;

panel.button.hidden = true;
panel.element.tabIndex = 0;
panel.element.append(paper.element);
panel.onOpen = () => paper.scrollToEnd();

// It opens by itself only where that hides nothing: no other panel, and no keys on the screen.
paper.onChange = (/** @type {boolean} */ isPrinted) => {
  panel.button.hidden = !isPrinted;
  if (!isPrinted) {
    panel.close();
  } else if (!document.querySelector('.has-panel, #player:not([data-controls="none"])')) {
    panel.open();
  }
};
