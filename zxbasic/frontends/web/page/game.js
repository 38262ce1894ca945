// A game page: the player, and one game.

import { messageOf } from "#page/dom.js";
import { read } from "#page/files.js";
import { Player } from "#page/player.js";

const player = new Player(start);

async function start() {
  try {
    await player.start(document.title, await read("game"));
  } catch (error) {
    player.fail(messageOf(error));
  }
}

// There is nothing else here to type into, so a click on the background does not take the keys away.
document.addEventListener("click", () => document.activeElement === document.body && player.focus());
player.focus();
if (await player.boot("zxbasic.frontends.web.player:GameHost")) {
  await start();
}
