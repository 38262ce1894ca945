// The commands in the palette: run, build a tape, and renumber.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { dirname, format, parse } from "node:path";

import * as vscode from "vscode";

import { allowOptions, findExecutable } from "./executable.js";

/** @import { LanguageServer } from "./language-server.js" */

/**
 * Saves the open listings, and gives the path of the one in the editor, or of the one that includes it.
 * @param {LanguageServer} server
 * @returns {Promise<string | undefined>}
 */
export async function savedProgram(server) {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId !== "zxbasic" || document.isUntitled) {
    void vscode.window.showInformationMessage("First open a listing, or save this one as a .bas file.");
    return undefined;
  }
  const unsaved = vscode.workspace.textDocuments.filter(
    (each) => each.languageId === "zxbasic" && each.isDirty && !each.isUntitled,
  );
  const results = await Promise.all(unsaved.map((each) => each.save()));
  if (results.includes(false)) {
    return undefined;
  }
  const main = await server.execute("zxbasic.findMainFile", document.uri.toString());
  return typeof main === "string" ? vscode.Uri.parse(main).fsPath : undefined;
}

/**
 * It runs as a task, so that it has a terminal for its messages, and no shell sees the file's name.
 * @param {LanguageServer} server
 */
export async function run(server) {
  const program = await savedProgram(server);
  const command = program && findExecutable();
  if (!program || !command) {
    return;
  }
  // With no folder open, VS Code refuses to start a task anywhere but in the home folder.
  const words = ["run", ...allowOptions(), "--save-dir", dirname(program), program];
  const execution = new vscode.ProcessExecution(command, words, { cwd: homedir() });
  const name = `Run ${parse(program).base}`;
  const task = new vscode.Task({ type: "zxbasic" }, vscode.TaskScope.Workspace, name, "zxbasic", execution, []);
  task.presentationOptions = { clear: true, focus: true };
  await vscode.tasks.executeTask(task);
}

/** @param {LanguageServer} server */
export async function buildTape(server) {
  const program = await savedProgram(server);
  const command = program && findExecutable();
  if (!program || !command) {
    return;
  }
  const { dir, base, name } = parse(program);
  const tape = format({ name, ext: ".tap" });
  const words = ["convert", ...allowOptions(), `--output=${tape}`, "--", base];
  execFile(command, words, { cwd: dir }, (error, _, messages) => {
    const first = messages.split("\n")[0];
    if (error) {
      void vscode.window.showErrorMessage(`No tape was built. ${first || error.message}`);
    } else {
      void vscode.window.showInformationMessage(`Built ${tape}. ${first}`);
    }
  });
}

/** @param {LanguageServer} server */
export async function renumber(server) {
  const document = vscode.window.activeTextEditor?.document;
  const pattern = /^\s*(\d+)[\s,]+(\d+)\s*$/;
  const answer = await vscode.window.showInputBox({
    title: "Renumber",
    prompt: "The number of the first line, and the step",
    value: "10, 10",
    validateInput: (text) => (pattern.test(text) ? undefined : "Give two numbers, such as 100, 5"),
  });
  const numbers = answer?.match(pattern)?.slice(1).map(Number);
  if (document && numbers) {
    await server
      .execute("zxbasic.renumberDocument", document.uri.toString(), ...numbers)
      .catch((error) => vscode.window.showErrorMessage(error.message));
  }
}
