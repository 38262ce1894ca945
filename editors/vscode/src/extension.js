// What VS Code calls when a listing is first opened.

import * as vscode from "vscode";

import { buildTape, renumber, run } from "./commands.js";
import { adapterFactory, configurationProvider } from "./debugging.js";
import { LanguageServer } from "./language-server.js";

const server = new LanguageServer();

/** @param {vscode.ExtensionContext} context */
export function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("zxbasic.run", () => run(server)),
    vscode.commands.registerCommand("zxbasic.buildTape", () => buildTape(server)),
    vscode.commands.registerCommand("zxbasic.renumber", () => renumber(server)),
    vscode.commands.registerCommand("zxbasic.restart", () => server.restart()),
    vscode.debug.registerDebugConfigurationProvider("zxbasic", configurationProvider(server)),
    vscode.debug.registerDebugAdapterDescriptorFactory("zxbasic", adapterFactory),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("zxbasic") && server.restart()),
  );
  return server.restart();
}

export function deactivate() {
  return server.stop();
}
