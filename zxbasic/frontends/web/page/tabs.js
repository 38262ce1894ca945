// A tab for each of the program's files, what is shown of one that is not text, and adding, renaming and removing.

import { byId, make, messageOf } from "#page/dom.js";
import { MAIN } from "#page/editor.js";
import { attempt } from "#page/layout.js";
import { run, workspace } from "#page/running.js";
import { chooseFiles } from "#page/transfer.js";

const list = byId("files");
const dialog = byId("name-panel", HTMLDialogElement);
const nameBox = byId("name", HTMLInputElement);

function tabs() {
  return [...list.querySelectorAll("button")];
}

/** @param {string} file */
function newTab(file) {
  const tab = make("button", { role: "tab", value: file });
  tab.addEventListener("click", () => attempt(() => workspace.showFile(file)));
  return tab;
}

function showTabs() {
  const hadFocus = list.contains(document.activeElement);
  const files = [MAIN, ...Object.keys(workspace.project.files)];
  if (String(files) !== String(tabs().map((tab) => tab.value)) || !tabs().length) {
    list.replaceChildren(...files.map(newTab));
  }
  for (const tab of tabs()) {
    const isShown = tab.value === workspace.file;
    Object.assign(tab, { ariaSelected: String(isShown), tabIndex: isShown ? 0 : -1 });
    tab.textContent = workspace.titleOf(tab.value);
    if (hadFocus && isShown) {
      tab.focus();
    }
  }
  const isMain = workspace.file === MAIN;
  byId("delete").hidden = isMain && !workspace.isKept;
  byId("delete").title = byId("delete").ariaLabel = `Delete this ${isMain ? "program" : "file"}`;
  byId("rename").title = byId("rename").ariaLabel = `Rename this ${isMain ? "program" : "file"}`;
  showErrors();
  showCard();
  scrollToTab();
}

function scrollToTab() {
  list.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function showErrors() {
  for (const tab of tabs()) {
    const hasError = workspace.marks.some(({ file, severity }) => file === tab.value && severity === "error");
    tab.classList.toggle("has-error", hasError);
    tab.title = hasError ? "This file has an error" : "";
  }
}

/** A picture, a tape or other bytes are shown in the editor's place. */
function showCard() {
  const { file, project, card } = workspace;
  byId("editor").hidden = Boolean(card);
  byId("card").hidden = !card;
  if (!card) {
    return;
  }
  const picture = make("img", { alt: `The picture ${file}` });
  if (card.isPicture) {
    picture.onload = () => (picture.width = picture.naturalWidth * (picture.naturalWidth > 128 ? 2 : 4));
    picture.src = `data:image/png;base64,${project.files[file]}`; // a browser goes by the bytes, for any kind
  }
  const buttons = card.programs.map(([number, title]) => {
    const disabled = file === project.origin && number === (project.program ?? card.programs[0][0]);
    const button = make("button", { className: "button", disabled }, `${number}: ${disabled ? `${title} is open` : `open ${title}`}`);
    button.addEventListener("click", () =>
      attempt(async () => {
        workspace.add(await workspace.askWhileOpen("program_on_tape", file, number));
        await run();
      }),
    );
    return button;
  });
  const words = [make("pre", {}, card.summary), ...(card.advice ? [make("p", {}, card.advice)] : [])];
  byId("card").replaceChildren(...(card.isPicture ? [picture] : buttons), ...words);
}

/**
 * Ask for a name until `take` accepts it.
 * @param {"Add" | "Rename"} action
 * @param {string} title
 * @param {string} name
 * @param {(name: string) => unknown} take
 */
function askName(action, title, name, take) {
  byId("name-title").textContent = title;
  byId("name-action").textContent = action;
  byId("name-refusal").textContent = "";
  byId("name-advice").hidden = byId("upload").hidden = action !== "Add";
  nameBox.value = name;
  byId("name-form").onsubmit = async (event) => {
    event.preventDefault();
    try {
      await take(nameBox.value);
      dialog.close();
      if (action === "Add") {
        workspace.editor.focus();
      }
    } catch (error) {
      byId("name-refusal").textContent = messageOf(error);
    }
  };
  dialog.showModal();
  nameBox.setSelectionRange(0, name.includes(".") ? name.lastIndexOf(".") : name.length);
}

/** @param {string} name */
async function addFile(name) {
  const { key, directive } = await workspace.askWhileOpen("new_file", name);
  workspace.putFiles({ [key]: "" });
  if (directive) {
    workspace.append(directive);
  }
  await workspace.showFile(key);
}

byId("add-file").addEventListener("click", () => askName("Add", "Add a file", "", addFile));
byId("upload").addEventListener("click", () => {
  dialog.close();
  chooseFiles(async (files) => {
    const attached = await workspace.askWhileOpen("attach", files);
    workspace.putFiles(attached);
    await workspace.showFile(Object.keys(attached)[0]);
  });
});
byId("name-cancel").addEventListener("click", () => dialog.close());
byId("rename").addEventListener("click", () => {
  const { file, project } = workspace;
  if (file === MAIN) {
    askName("Rename", "Rename this program", project.name, (name) => workspace.rename(name));
  } else {
    askName("Rename", `Rename ${file}`, file, (name) => workspace.renameFile(file, name));
  }
});
byId("delete").addEventListener("click", () => {
  const { file, project } = workspace;
  if (file === MAIN && confirm(`Delete ${project.name}, with all its files, from this browser?`)) {
    workspace.delete();
  } else if (file !== MAIN && confirm(`Delete ${file} from ${project.name}? This cannot be undone.`)) {
    workspace.removeFile(file);
  }
});

list.addEventListener("keydown", (event) => {
  const at = tabs().findIndex((tab) => tab === event.target);
  const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs().length, Home: 0, End: -1 }[event.key];
  if (next !== undefined) {
    event.preventDefault();
    tabs().at(next)?.click();
  }
});

addEventListener("resize", scrollToTab);
workspace.on("files", showTabs);
workspace.on("marks", showErrors);
