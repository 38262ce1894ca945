// The playground: the player beside an editor, and the ways in and out for a program.

import { byId, make, messageOf, settings } from "#page/dom.js";
import { packed, read } from "#page/files.js";
import { linkedProject, linkTo } from "#page/link.js";
import { Player } from "#page/player.js";
import { Workspace } from "#page/workspace.js";

/** @import { Ending, ScreenEdit } from "#page/types.d.ts" */

/** Bytes that may be dropped at once. It allows for a recording of a long tape. */
const LARGEST_DROP = 256 << 20;

const player = new Player(() => attempt(run));
const ask = player.python.ask.bind(player.python);
const samples = JSON.parse(new TextDecoder().decode(await read("samples")));
const workspace = new Workspace(samples, ask, notify);
/** Resolves once every line that has been typed on the screen is in the listing. */
let linesTaken = Promise.resolve();

/** @param {string} text */
function notify(text) {
  byId("message-text").textContent = text;
  byId("message").hidden = !text;
}

/**
 * Do what the user has asked, and say in words what goes wrong.
 * @param {() => unknown} job
 */
async function attempt(job) {
  notify("");
  try {
    await job();
  } catch (error) {
    complain(error);
  }
}

/** @param {unknown} error */
function complain(error) {
  notify(messageOf(error));
}

/**
 * A phone has room for one of them at a time.
 * @param {"listing" | "screen"} view
 */
function showView(view) {
  document.body.dataset.view = view;
  for (const each of ["listing", "screen"]) {
    byId(`show-${each}`).ariaPressed = String(each === view);
  }
}

async function start() {
  await linesTaken;
  await workspace.start((key, project) => player.start(key, project));
}

async function run() {
  await start();
  showView("screen");
  player.focus();
}

function toggleFullSpeed() {
  const isOn = byId("full-speed").ariaPressed !== "true";
  byId("full-speed").ariaPressed = String(isOn);
  player.setFullSpeed(isOn);
}

/** @param {File[]} files */
async function open(files) {
  if (files.reduce((size, file) => size + file.size, 0) > LARGEST_DROP) {
    throw new Error(`That is more than the limit of ${LARGEST_DROP >> 20} MB.`);
  }
  const contents = files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]);
  if (await workspace.takeFiles(Object.fromEntries(await Promise.all(contents)))) {
    await run();
  }
}

/**
 * @param {string} ending
 * @param {{ data: BlobPart, warnings: string[] }} made
 */
function download(ending, { data, warnings }) {
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  make("a", { href, download: workspace.project.name + ending }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  notify(warnings.join("\n"));
}

/** @param {boolean} isOffline */
async function downloadPage(isOffline) {
  const names = isOffline ? [...Object.keys(settings.downloads), "bytecode"].filter(packed) : [];
  download(
    ".html",
    await ask("page", workspace.project, Object.fromEntries(names.map((name) => [name, packed(name)]))),
  );
}

async function share() {
  const link = byId("link", HTMLInputElement);
  link.value = await linkTo(workspace.project);
  byId("link-is-local").hidden = !["127.0.0.1", "localhost", ""].includes(location.hostname);
  byId("copied").textContent = "";
  byId("link-panel", HTMLDialogElement).showModal();
  link.select();
  // Where the clipboard is forbidden, the link is selected for the user to copy.
  await navigator.clipboard?.writeText(link.value).then(
    () => (byId("copied").textContent = "Copied"),
    () => {},
  );
}

/** Returns whether the address held a program. */
async function openLink() {
  const project = await linkedProject();
  if (project) {
    workspace.show(project);
  }
  return Boolean(project);
}

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  run,
  stop: () => player.pressBreak(),
  "full-speed": toggleFullSpeed,
  open: () => byId("chooser").click(),
  share,
  "download-listing": () => download(".bas", { data: workspace.project.text, warnings: [] }),
  "download-tape": async () => download(".tap", await ask("tape", workspace.project)),
  "download-page": () => downloadPage(false),
  "download-offline": () => downloadPage(true),
  "show-listing": () => showView("listing"),
  "show-screen": () => showView("screen"),
  dismiss: () => {},
};

for (const [id, job] of Object.entries(BUTTONS)) {
  byId(id).addEventListener("click", () => attempt(job));
}
byId("downloads").addEventListener("click", () => byId("downloads").hidePopover());

const chooser = byId("chooser", HTMLInputElement);
chooser.addEventListener("change", () => {
  const files = [...(chooser.files ?? [])];
  chooser.value = ""; // so that the same file can be chosen again
  attempt(() => files.length && open(files));
});

// These listen on the way down, so that they come before the editor's own handling.
for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(
    kind,
    (event) => {
      if (event.dataTransfer?.types.includes("Files")) {
        event.preventDefault();
        event.stopPropagation();
        document.body.classList.toggle("dropping", kind === "dragover");
        const files = [...event.dataTransfer.files];
        if (kind === "drop" && files.length) {
          attempt(() => open(files));
        }
      }
    },
    true,
  );
}
addEventListener(
  "keydown",
  (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      event.stopPropagation();
      attempt(run);
    }
  },
  true,
);
addEventListener("hashchange", () => attempt(async () => (await openLink()) && run()));

workspace.onChoice = () =>
  attempt(() => {
    if (workspace.project.text) {
      return run();
    }
    showView("listing");
    return start();
  });
player.onEnding = (/** @type {Ending} */ { failed, span }) => {
  workspace.showFailure(failed ? span : undefined).catch(complain);
};
player.onTyped = (/** @type {ScreenEdit} */ line) => {
  linesTaken = linesTaken.then(() => workspace.takeLine(line)).catch(complain);
};

workspace.openLatest();
await attempt(async () => (await openLink()) && showView("screen"));
if (await player.boot("zxbasic.frontends.web.workbench:Workbench")) {
  // Work in progress may have mistakes, which the editor marks. The Spectrum then starts empty.
  await start().catch(() => player.start("", { name: "", text: "", files: {}, origin: "" }));
}
