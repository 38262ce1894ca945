// Finds the zxbasic command, or says how to install it; and gives the options that every use of it takes.

import { accessSync, constants, existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, sep } from "node:path";

import * as vscode from "vscode";

const IS_WINDOWS = process.platform === "win32";
const INSTALL = 'To install it, run pip install ".[rom]" in a clone of the project, with Python 3.11 or later.';
const TRUST = "This folder's .venv and settings count only once you trust it.";

/**
 * Its full path. A bare name is never run, since Windows would look for that in the open folder first.
 * @returns {string | undefined}
 */
export function findExecutable() {
  const chosen = vscode.workspace.getConfiguration("zxbasic").get("path", "").trim();
  const found = candidates(chosen).find(isExecutable);
  if (found === undefined) {
    void explain(chosen ? `There is no zxbasic command at ${chosen}.` : "The zxbasic command was not found.");
  }
  return found;
}

/**
 * An `--allow` for each folder in the user's own settings. A relative path would mean whatever the open folder has
 * under that name, and a missing folder would stop the command, so those are left out.
 * @returns {string[]}
 */
export function allowOptions() {
  /** @type {string[]} */
  const folders = vscode.workspace.getConfiguration("zxbasic").get("allow", []);
  return folders
    .map(withHome)
    .filter((folder) => isAbsolute(folder) && existsSync(join(folder, sep)))
    .map((folder) => `--allow=${folder}`);
}

/** @param {string} path */
function withHome(path) {
  return path.replace(/^~(?=[/\\])/, homedir);
}

/** @param {string} chosen The user's setting: a path, a name to look for, or nothing. */
function candidates(chosen) {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const roots = folders.map((folder) => folder.uri.fsPath);
  const path = withHome(chosen) || "zxbasic";
  const places = /[/\\]/.test(path)
    ? roots
    : [
        ...roots.map((root) => join(root, ".venv", IS_WINDOWS ? "Scripts" : "bin")),
        ...(process.env.PATH ?? "").split(delimiter).filter(isAbsolute),
        join(homedir(), ".local", "bin"),
      ];
  const paths = isAbsolute(path) ? [path] : places.map((place) => join(place, path));
  return IS_WINDOWS ? paths.flatMap((each) => [`${each}.exe`, each]) : paths;
}

/** @param {string} path */
function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** @param {string} problem */
async function explain(problem) {
  const [setPath, tryAgain] = ["Set Its Path", "Try Again"];
  const advice = vscode.workspace.isTrusted ? INSTALL : `${INSTALL} ${TRUST}`;
  const choice = await vscode.window.showErrorMessage(`${problem} ${advice}`, setPath, tryAgain);
  if (choice === setPath) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "zxbasic.path");
  } else if (choice === tryAgain) {
    await vscode.commands.executeCommand("zxbasic.restart");
  }
}
