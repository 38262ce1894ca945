// The ways in and out for a program: files that are chosen or dropped, downloads, and links.

import { byId, make } from "#page/dom.js";
import { suppliesFor } from "#page/files.js";
import { attempt, notify } from "#page/layout.js";
import { linkedProject, linkTo } from "#page/link.js";
import { ask, run, workspace } from "#page/running.js";

/** @import { Files } from "#page/types.d.ts" */

/** Bytes that may be dropped at once. It allows for a recording of a long tape. */
const LARGEST_DROP = 256 << 20;

const chooser = byId("chooser", HTMLInputElement);

/**
 * Let the user choose files on their computer.
 * @param {(files: Files) => unknown} take
 */
export function chooseFiles(take) {
  chooser.onchange = () => {
    const files = [...(chooser.files ?? [])];
    chooser.value = ""; // so that the same file can be chosen again
    attempt(async () => files.length && take(await contentsOf(files)));
  };
  chooser.click();
}

/**
 * @param {File[]} files
 * @returns {Promise<Files>}
 */
async function contentsOf(files) {
  if (files.reduce((size, file) => size + file.size, 0) > LARGEST_DROP) {
    throw new Error(`That is more than the limit of ${LARGEST_DROP >> 20} MB.`);
  }
  const contents = files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]);
  return Object.fromEntries(await Promise.all(contents));
}

/**
 * Add files to the program if it names them, and otherwise open them as another.
 * @param {Files} files
 */
async function open(files) {
  const { attached, opened, remarks } = await workspace.askWhileOpen("open", files);
  if (attached) {
    workspace.putFiles(attached);
    return;
  }
  if (remarks.length) {
    notify(remarks.join("\n"));
  }
  workspace.add(opened);
  await run();
}

/**
 * @param {string} ending
 * @param {string} method The one that makes the file.
 * @param {unknown[]} parameters
 */
export async function download(ending, method, ...parameters) {
  const { project } = workspace;
  // The main listing by itself needs no Python, so work can be rescued even if that has stopped.
  const { data, warnings } =
    method === "listing" && !Object.keys(project.files).length
      ? { data: project.text, warnings: [] }
      : await ask(method, project, ...parameters);
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  make("a", { href, download: project.name + ending }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  notify(warnings.join("\n"));
}

/** @param {boolean} isOffline */
function downloadPage(isOffline) {
  return download(".html", "page", suppliesFor(isOffline));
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
export async function openLink() {
  const project = await linkedProject();
  if (project) {
    workspace.show(project);
  }
  return Boolean(project);
}

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  open: () => chooseFiles(open),
  share,
  "download-zip": () => download(".zip", "zip"),
  "download-listing": () => download(".bas", "listing"),
  "download-tape": () => download(".tap", "tape"),
  "download-page": () => downloadPage(false),
  "download-offline": () => downloadPage(true),
};

for (const [id, job] of Object.entries(BUTTONS)) {
  byId(id).addEventListener("click", () => attempt(job));
}
byId("downloads").addEventListener("click", () => byId("downloads").hidePopover());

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
          attempt(async () => open(await contentsOf(files)));
        }
      }
    },
    true,
  );
}
addEventListener("hashchange", () => attempt(async () => (await openLink()) && run()));
