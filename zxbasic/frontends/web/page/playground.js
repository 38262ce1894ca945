// The playground: the player beside an editor. Each part adds itself to the page, and panels go in this order.

import { attempt, showView } from "#page/layout.js";
import { player, startOrBeEmpty, workspace } from "#page/running.js";
import { openLink } from "#page/transfer.js";
import "#page/tabs.js";
import "#page/messages.js";
import "#page/guide.js";
import "#page/manual.js";
import "#page/graphics.js";
import "#page/debugger.js";
import "#page/compiled.js";
import "#page/printer.js";

workspace.openLatest();
await attempt(async () => (await openLink()) && showView("screen"));
if (await player.boot("zxbasic.frontends.web.workbench:Workbench")) {
  await startOrBeEmpty();
}
