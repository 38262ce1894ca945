// A game page: the player, and one game.

import { fromBase64 } from "#page/bytes.js";
import { byId, icon, make, messageOf, settings } from "#page/dom.js";
import { read } from "#page/files.js";
import { Player } from "#page/player.js";
import { screen } from "#page/screen.js";

if (settings.poster) {
  const { display, border, until } = settings.poster;
  screen.showPoster(fromBase64(display), border, until);
}

const player = new Player(start);

async function start() {
  try {
    await player.start(document.title, await read("game"));
  } catch (error) {
    player.fail(messageOf(error));
  }
}

// Once something has been printed, a button shows the paper.
const roll = make("div", { id: "roll", tabIndex: 0 }, player.paper.element);
const closer = make("form", { method: "dialog" }, make("button", { className: "button" }, "Close"));
const printout = make("dialog", { ariaLabel: "Printer" }, make("h2", {}, "Printer"), roll, make("footer", {}, closer));
const opener = make("button", { className: "icon", title: "Printer", ariaLabel: "Printer", hidden: true });
opener.append(icon("M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z"));
opener.onclick = () => {
  printout.showModal();
  player.paper.scrollToEnd();
};
printout.onclose = () => player.focus();
player.paper.onChange = (/** @type {boolean} */ isPrinted) => (opener.hidden = !isPrinted);
byId("pause").before(opener, printout);

// There is nothing else here to type into, so a click on the background does not take the keys away.
document.addEventListener("click", () => document.activeElement === document.body && player.focus());
player.focus();
if (await player.boot("zxbasic.frontends.web.player:GameHost")) {
  await start();
}
